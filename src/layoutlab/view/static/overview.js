// The side panel while nothing is selected: the findings, the pins, and what limits the figures.

import { html } from "./dom.js";
import { formatBytes } from "./format.js";
import { nameCode, nameLink } from "./names.js";
import { section, sentence } from "./panel.js";
import { sizeFields } from "./sizes.js";

const MOST_NOTICES = 40;
const MOST_CHANGES = 8;
const MOST_PADDED = 5;
const NOTICE_TITLES = {
  error: "Predicted failures",
  note: "Notes",
  unmodelled: "Unmodelled",
  unsure: "Unsure",
  open: "Sizes that only a run can tell",
  check: "Run-time checks",
};

function findings(state) {
  const shown = state.totals.find((total) => total.strategy === state.strategy);
  const best = state.totals.find((total) => total.strategy === "optimal");
  const avoidable = shown.bytes - best.bytes;
  const outlook = shown.fails
    ? `It does not run correctly.${best.fails ? "" : ` Strategy optimal mends it, and copies ${best.text}.`}`
    : avoidable > 0
      ? [
          html("b", {}, formatBytes(avoidable)),
          ` can be avoided. The rest, ${formatBytes(best.bytes)}, is ${best.verdict}.`,
        ]
      : `Nothing ${best.proven ? "can be saved" : "better is known"}: this is ${best.verdict}.`;
  return [
    html(
      "p",
      {},
      `On target ${state.target}, the ${state.strategy === "propagate" ? "propagated" : state.strategy} plan `,
      state.copies.length
        ? ["copies ", html("b", {}, shown.text), ` on each run, in ${shown.count}.`]
        : "copies nothing.",
    ),
    state.weightBytes > 0 &&
      html("p", {}, `${formatBytes(state.weightBytes)} of that is weights, copied on every call.`),
    shown.padding > 0 &&
      html(
        "p",
        {},
        "Tiles and blocks add ",
        html("b", {}, formatBytes(shown.padding)),
        ` of padding, which this target ${shown.bytes > shown.moved ? "counts" : "does not count"} as a cost.`,
      ),
    (shown.bytes > 0 || shown.fails) && html("p", {}, outlook),
    state.measured && html("p", {}, `Configuration ${state.measured}.`),
    html("p", { class: "muted" }, "Bytes are modelled from the target's rules; nothing was run."),
  ];
}

function pinRow(pin, { writers, editable, act, goTo }) {
  const box = pin.box ?? writers[pin.tensor];
  const unpin = () => act({ action: "pin", key: pin.key, layout: null });
  return html(
    "li",
    { class: "pin" },
    box === undefined ? nameCode(pin.text) : nameLink(pin.text, () => goTo(box)),
    editable && html("button", { class: "close", "aria-label": `Unpin ${pin.text}`, onclick: unpin }, "×"),
  );
}

function paddingSection({ scene, state, writers, goTo }) {
  const worst = [...state.padded].sort((a, b) => b.bytes - a.bytes).slice(0, MOST_PADDED);
  const rows = worst.map(({ tensor, bytes, why }) =>
    html(
      "li",
      {},
      html("b", {}, formatBytes(bytes)),
      " in ",
      nameLink(scene.tensors[tensor].name, () => goTo(writers[tensor])),
      html("div", { class: "muted" }, why),
    ),
  );
  return section("Most padding", html("ul", {}, rows));
}

function changeSection(changes) {
  const rows = changes.slice(0, MOST_CHANGES).map((change) => html("li", { class: "pin" }, nameCode(change)));
  const rest =
    changes.length > MOST_CHANGES && html("p", { class: "muted" }, `and ${changes.length - MOST_CHANGES} more`);
  return section("This strategy sets", html("ul", {}, rows), rest);
}

function noticeSection(kind, notices, goTo) {
  const rows = notices.slice(0, MOST_NOTICES).map(({ box, text }) => {
    const link = box !== null && html("button", { class: "link", onclick: () => goTo(box) }, "show");
    return html("p", { class: `notice ${kind}` }, text, " ", link);
  });
  const rest =
    notices.length > MOST_NOTICES && html("p", { class: "muted" }, `and ${notices.length - MOST_NOTICES} more`);
  return notices.length > 0 && section(NOTICE_TITLES[kind], rows, rest);
}

export function overviewPanel(context) {
  const { scene, state, editable, act, goTo } = context;
  const pins = state.pins.map((pin) => pinRow(pin, context));
  return [
    section("Findings", findings(state)),
    editable && scene.inputs.shapes.length > 0 && section("Input sizes", sizeFields(scene.inputs, act)),
    state.padded.length > 0 && paddingSection(context),
    pins.length > 0 && section("Pins", html("ul", {}, pins)),
    state.changes.length > 0 && changeSection(state.changes),
    Object.keys(NOTICE_TITLES).map((kind) =>
      noticeSection(
        kind,
        state.notices.filter((notice) => notice.kind === kind),
        goTo,
      ),
    ),
    state.targetAbout && section(`Target ${state.target}`, html("p", {}, sentence(state.targetAbout))),
    section(
      "Try",
      html("p", {}, `Click a node to read why it has its layout${editable ? ", and to change it" : ""}.`),
      html("p", { class: "muted" }, "Drag to pan. Hold Ctrl and scroll, or pinch, to zoom."),
    ),
  ];
}
