// The side panel for a selected node: its copies and their reasons, its layouts, and the pickers.

import { html } from "./dom.js";
import { markSample } from "./legend.js";
import { nameCode, nameLink } from "./names.js";
import { layoutPicker } from "./picker.js";

const CAUSE_LABELS = ["has", "needs", "and"];

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;

export function section(title, ...children) {
  return html("section", {}, html("h3", {}, title), children);
}

function factList(facts) {
  return html(
    "dl",
    {},
    facts.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}

/** Quoted names are set as code, and the first leads to the node that the chain starts from. */
function causeText(cause, { goTo, beside }) {
  const parts = sentence(cause.text).split(/(?<!\w)'([^']+)'(?!\w)/);
  return parts.map((part, index) => {
    if (index % 2 === 0) return part;
    const leads = index === 1 && cause.origin !== null;
    return leads ? nameLink(part, () => goTo(cause.origin), beside) : nameCode(part, beside);
  });
}

function copyCard(copy, causes, context) {
  const trips = copy.trips === 1 ? "" : copy.trips === null ? " on each trip" : ` over ${copy.trips} trips`;
  const where = {
    in: "This node moves data",
    inside: `The kernel copies ${copy.name} inside itself`,
    before: "Inserted before this node",
    after: "Inserted after this node",
  };
  return html(
    "div",
    { class: "copy-card" },
    html("div", { class: "head" }, markSample(copy.kind), html("b", {}, copy.size, trips), `${copy.from} → ${copy.to}`),
    html("div", { class: "muted" }, copy.fusion ? `Fused into ${copy.fusion}` : where[copy.where]),
    causes.map((cause, index) =>
      html("p", { class: "cause" }, html("span", { class: "tag" }, CAUSE_LABELS[index]), causeText(cause, context)),
    ),
  );
}

function resultSection(result, context) {
  const { scene, paint, act, beside } = context;
  const order = paint.orderOf(result.tensor);
  const chip = html("span", { class: `chip ${paint.classOf(result.tensor)}` }, order.letters || order.digits);
  return html(
    "section",
    { class: "result" },
    html("h3", {}, "Layout of ", nameCode(scene.tensors[result.tensor].name, beside), order.digits && chip),
    result.picker && layoutPicker(result.picker, act),
    result.causes.map((cause) => html("p", { class: "reason" }, causeText(cause, context))),
    factList(result.facts),
  );
}

function operandRow(operand, details, { scene, writers, act, goTo, beside }) {
  const read = details.operands.find(({ slot }) => slot === operand.slot);
  const tensor = scene.tensors[operand.tensor];
  const name = tensor
    ? nameLink(tensor.name, () => goTo(writers[operand.tensor]), beside)
    : nameCode(operand.name, beside);
  const about = html("span", { class: "muted" }, tensor?.type ?? operand.type, read && `, read as ${read.order}`);
  const picker =
    read?.picker &&
    html("details", { open: read.picker.pinned }, html("summary", {}, "Pin this use"), layoutPicker(read.picker, act));
  return html("li", { value: operand.slot }, name, " ", about, picker);
}

export function nodePanel(number, details, explorer) {
  const { scene, state, close } = explorer;
  const box = scene.boxes[number];
  const context = { ...explorer, beside: box.name };
  const notices = state.notices.filter((notice) => notice.box === number);
  return [
    html(
      "div",
      { class: "panel-head" },
      html("div", {}, html("h2", {}, box.title), nameCode(box.name)),
      html("button", { class: "close", "aria-label": "Close", onclick: close }, "×"),
    ),
    notices.map(({ kind, text }) => html("p", { class: `notice ${kind}` }, text)),
    details.copies.map(({ copy, causes }) => copyCard(state.copies[copy], causes, context)),
    details.results.map((result) => resultSection(result, context)),
    box.operands.length > 0 &&
      section(
        "Operands",
        html(
          "ol",
          { start: 0 },
          box.operands.map((operand) => operandRow(operand, details, context)),
        ),
      ),
    box.facts?.length > 0 && section("From the file", factList(box.facts)),
  ];
}
