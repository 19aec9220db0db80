// The side panel for a selected node: its copies and their reasons, its layouts, and the pickers.

import { markSample } from "../drawing/legend.js";
import { createMemoryView } from "../memory/memory.js";
import { block, inline } from "../shared/document.js";
import { html, replaceContent } from "../shared/dom.js";
import { nameCode, nameLink } from "../shared/names.js";
import { offerTimes } from "../time/offers.js";
import { timeOfNode } from "../time/time-panel.js";
import { changeSection } from "./changes.js";
import { layoutPicker } from "./picker.js";
import { factList, firstFew, section } from "./sections.js";

const MOST_CONSUMERS = 8;
const NO_DETAILS = { copies: [], results: [], operands: [] };
const SAID_BY_MEMORY_VIEW = ["axes", "dim order", "strides"];

/** The last fact on a copy's card. Finding a fix may take a solve, so it is filled in after the rest. */
function fixRow(copy, context) {
  const [term, fact] = [html("dt", {}, "fix"), html("dd", { "data-label": "fix" }, "…")];
  setTimeout(async () => {
    const { label, text, action, code } = fact.isConnected ? await context.request({ action: "fix", copy }) : {};
    if (!text) return;
    const apply = action && html("button", { class: "apply", onclick: () => context.act(action) }, "Apply");
    term.textContent = fact.dataset.label = label;
    replaceContent(fact, inline(text, context), " ", apply, code && block({ type: "code", code }));
  });
  return [term, fact];
}

function copyCard({ copy, card }, context) {
  const element = block(card, context);
  element.prepend(markSample(context.state.copies[copy].kind));
  if (context.editable) element.querySelector("dl").append(...fixRow(copy, context));
  return element;
}

const timedPicker = (picker, context) => html("div", {}, layoutPicker(picker, context), offerTimes(picker, context));

function resultSection({ tensor, picker, reasons, facts, memory }, isFirst, context) {
  const { scene, paint, changes, act, beside } = context;
  const order = paint.orderOf(tensor);
  const chip = html("span", { class: `chip ${paint.classOf(tensor)}` }, order.letters || order.digits);
  const onPin = picker && ((layout) => act({ action: "pin", key: picker.key, layout }));
  const shown = facts.filter(([name]) => !memory || !isFirst || !SAID_BY_MEMORY_VIEW.includes(name));
  return html(
    "section",
    { class: "result" },
    html("h3", {}, "Layout of ", nameCode(scene.tensors[tensor].name, beside), order.digits && chip),
    picker && timedPicker(picker, context),
    reasons.map((reason) => html("p", { class: "reason" }, inline(reason, context))),
    factList([...shown, ...(changes?.tensors.has(tensor) ? [["changed", changes.tensors.get(tensor)]] : [])]),
    memory && (isFirst ? createMemoryView(memory, onPin) : lazily("In memory", () => createMemoryView(memory, onPin))),
  );
}

function lazily(title, make, open = false) {
  const ontoggle = () => details.open && details.children.length === 1 && details.append(make());
  const details = html("details", { open, ontoggle }, html("summary", {}, title));
  return details;
}

function operandRow(operand, details, context) {
  const { scene, links, goTo, beside } = context;
  const read = details.operands.find(({ slot }) => slot === operand.slot);
  const tensor = scene.tensors[operand.tensor];
  const name = tensor
    ? nameLink(tensor.name, () => goTo(links.writers[operand.tensor]), beside)
    : nameCode(operand.name, beside);
  const about = html("span", { class: "muted" }, tensor?.type ?? operand.type, read && `, read as ${read.order}`);
  const title = typeof read?.picker?.key === "string" ? "Pin this weight" : "Pin this use";
  const picker = read?.picker && lazily(title, () => timedPicker(read.picker, context), read.picker.pinned);
  return html("li", { value: operand.slot }, name, " ", about, picker);
}

function whereabouts(number, { navigation }) {
  const tracer = (way) => {
    const onclick = () => {
      navigation.trace(way);
      for (const [own, button] of tracers) button.setAttribute("aria-pressed", navigation.traced() === own);
    };
    return [way, html("button", { "aria-pressed": String(navigation.traced() === way), onclick }, `Trace ${way}`)];
  };
  const tracers = ["producers", "consumers"].map(tracer);
  const crumbs = navigation
    .around(number)
    .map((group, index) => [
      index > 0 && " › ",
      html(
        "button",
        { class: "link", title: `Fold ${group.title}`, onclick: () => navigation.fold(group) },
        group.label,
      ),
    ]);
  return [
    crumbs.length > 0 && html("p", { class: "crumbs" }, html("span", { class: "muted" }, "Fold "), crumbs),
    html(
      "div",
      { class: "buttons" },
      tracers.map(([, button]) => button),
    ),
  ];
}

/** The panel for one box. A large model's report has `details` only where it copies. */
export function nodePanel(number, { operands, facts }, details, explorer) {
  const { scene, state, links, navigation, goTo } = explorer;
  const [box, known] = [scene.boxes[number], details ?? NO_DETAILS];
  const context = { ...explorer, beside: box.name };
  const notices = state.notices.filter((notice) => notice.box === number);
  const consumers = [...new Set(links.consumers(number))];
  const consumerRow = (each) =>
    html(
      "li",
      {},
      nameLink(scene.boxes[each].name, () => goTo(each), box.name),
      ` ${scene.boxes[each].title}`,
    );
  return [
    html(
      "div",
      { class: "panel-head" },
      html("div", {}, html("h2", {}, box.title), nameCode(box.name)),
      html("button", { class: "close", "aria-label": "Close", onclick: () => navigation.select(null) }, "×"),
    ),
    notices.map(({ kind, text }) => html("p", { class: `notice ${kind}` }, text)),
    !details &&
      html(
        "p",
        { class: "muted" },
        "To stay small, this report leaves out this node's reasons. The explorer in a notebook has them.",
      ),
    timeOfNode(number, context),
    known.copies.map((copy) => copyCard(copy, context)),
    known.results.map((result, index) => resultSection(result, index === 0, context)),
    operands.length > 0 &&
      section(
        "Operands",
        html(
          "ol",
          { start: 0 },
          operands.map((operand) => operandRow(operand, known, context)),
        ),
      ),
    consumers.length > 0 && section("Read by", firstFew(consumers, MOST_CONSUMERS, consumerRow)),
    whereabouts(number, context),
    changeSection(context),
    facts.length > 0 && section("From the file", factList(facts)),
  ];
}
