// The side panel for a selected node: its copies and their reasons, its layouts, and the pickers.

import { markSample } from "../drawing/legend.js";
import { createMemoryView } from "../memory/memory.js";
import { html, replaceContent } from "../shared/dom.js";
import { changeOf, formatBytes } from "../shared/format.js";
import { copiesByLine, lineLabel } from "../shared/lines.js";
import { nameCode, nameLink, QUOTED, quotedText } from "../shared/names.js";
import { offerTimes } from "../time/offers.js";
import { timeOfNode } from "../time/time-panel.js";
import { changeSection } from "./changes.js";
import { layoutPicker } from "./picker.js";
import { factList, firstFew, section, sentence } from "./sections.js";

const CAUSE_LABELS = ["has", "needs", "and"];
const MOST_CONSUMERS = 8;
const NO_DETAILS = { copies: [], results: [], operands: [] };
const SAID_BY_MEMORY_VIEW = ["axes", "dim order", "strides"];

function causeText({ text, origin }, { goTo, beside }) {
  return quotedText(sentence(text), beside, origin !== null && (() => goTo(origin)));
}

/** It may take solving, so it follows the rest of the card. */
function mendOf(copy, { request, act, goTo, beside }) {
  const element = html("span", {}, "…");
  setTimeout(async () => {
    const { text, action, boxes = {} } = element.isConnected ? await request({ action: "mend", copy }) : {};
    const named = (part, index) => {
      if (index % 2 === 0) return part;
      return Object.hasOwn(boxes, part) ? nameLink(part, () => goTo(boxes[part]), beside) : nameCode(part, beside);
    };
    const apply = action && html("button", { class: "apply", onclick: () => act(action) }, "Apply");
    if (text) replaceContent(element, sentence(text).split(QUOTED).map(named), " ", apply);
  });
  return element;
}

function copyCard(copy, causes, context) {
  const trips = copy.trips === 1 ? "" : copy.trips === null ? " on each trip" : ` over ${copy.trips} trips`;
  const where = {
    in: "This node moves data",
    inside: `The kernel copies ${copy.name} inside itself`,
    before: "Inserted before this node",
    after: "Inserted after this node",
  };
  const { source, source_text: code, module } = copy.line ?? {};
  const siblings = copiesByLine(context.state.copies).find(({ copies }) => copies.includes(copy));
  const cause = (label, text) => html("p", { class: `cause ${label}` }, html("span", { class: "tag" }, label), text);
  return html(
    "div",
    { class: "copy-card" },
    html("div", { class: "head" }, markSample(copy.kind), html("b", {}, copy.size, trips), changeOf(copy)),
    html("div", { class: "muted" }, copy.fusion ? `Fused into ${copy.fusion}` : where[copy.where]),
    causes.map((each, index) => cause(CAUSE_LABELS[index], causeText(each, context))),
    (source || code) &&
      cause("line", [
        source && html("code", { title: source }, lineLabel(copy.line)),
        code && html("code", { class: "source-text" }, code),
        siblings?.copies.length > 1 &&
          html(
            "span",
            { class: "muted" },
            `This line makes ${siblings.copies.length} copies, ${formatBytes(siblings.bytes)} in all.`,
          ),
      ]),
    module && cause("in", nameCode(module)),
    context.editable && cause("mend", mendOf(context.state.copies.indexOf(copy), context)),
  );
}

const timedPicker = (picker, context) => html("div", {}, layoutPicker(picker, context), offerTimes(picker, context));

function resultSection({ tensor, picker, causes, facts, memory }, isFirst, context) {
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
    causes.map((cause) => html("p", { class: "reason" }, causeText(cause, context))),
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
  const picker = read?.picker && lazily("Pin this use", () => timedPicker(read.picker, context), read.picker.pinned);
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

/** A large model's report has `details` only where it copies. */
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
    !details && html("p", { class: "muted" }, "To stay small, this report has reasons only for the nodes that copy."),
    timeOfNode(number, context),
    known.copies.map(({ copy, causes }) => copyCard(state.copies[copy], causes, context)),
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
