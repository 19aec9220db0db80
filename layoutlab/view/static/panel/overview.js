// The side panel while nothing is selected: the findings, the pins, and what limits the figures.

import { NOTICE_TITLES } from "../explorer/columns.js";
import { html } from "../shared/dom.js";
import { formatBytes, totalOf } from "../shared/format.js";
import { copiesByLine, lineLabel } from "../shared/lines.js";
import { nameCode, nameLink } from "../shared/names.js";
import { timeOverview } from "../time/time-panel.js";
import { changeSection } from "./changes.js";
import { delegateSection } from "./delegates.js";
import { pinSection } from "./pins.js";
import { firstFew, section, sentence } from "./sections.js";

const MOST_NOTICES = 4;
const MOST_CHANGES = 8;
const MOST_PADDED = 5;
const MOST_LINES = 3;

function outlook(shown, best, act) {
  if (!best) return "The optimum is not known yet.";
  const show = html("button", { onclick: () => act({ action: "strategy", name: "optimal" }) }, "Show that plan");
  if (shown.fails) {
    return [
      "It does not run correctly.",
      !best.fails && [` Strategy optimal mends it, and costs ${best.cost}. `, show],
    ];
  }
  if (shown.bytes <= best.bytes) {
    return `Nothing ${best.proven ? "more can be saved" : "better is known"}: this is ${best.verdict}.`;
  }
  const rest = best.bytes > 0 ? `The rest, ${formatBytes(best.bytes)}, is ${best.verdict}. ` : "";
  return [html("b", {}, formatBytes(shown.bytes - best.bytes)), ` can be avoided. ${rest}`, show];
}

function harmfulPins(best, { state, editable, act }) {
  const lift = () => act(editable ? { action: "unpin" } : { action: "pinned", name: false });
  const [subject, them] = state.pins.length > 1 ? ["Your pins add", "them"] : ["Your pin adds", "it"];
  const cost = html("b", { class: "worse" }, formatBytes(best.costOfPins));
  return html("p", {}, `${subject} `, cost, " to the optimum. ", html("button", { onclick: lift }, `Lift ${them}`));
}

function findings(context) {
  const { state, act } = context;
  const [shown, best] = [totalOf(state), totalOf(state, "optimal")];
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
    (shown.bytes > 0 || shown.fails) && html("p", {}, outlook(shown, best, act)),
    best?.costOfPins > 0 && harmfulPins(best, context),
    state.rewriteOutlook && html("p", {}, state.rewriteOutlook),
    state.measured && html("p", {}, `Configuration ${state.measured}.`),
    html("p", { class: "muted" }, state.basis),
  ];
}

function lineSection({ state, goTo }) {
  const lines = copiesByLine(state.copies);
  const row = ({ line, copies, bytes, box }) =>
    html(
      "li",
      {},
      html("b", {}, formatBytes(bytes)),
      ` in ${copies.length} ${copies.length === 1 ? "copy" : "copies"} from `,
      nameLink(lineLabel(line), () => goTo(box)),
      line.source_text && html("code", { class: "source-text" }, line.source_text),
    );
  return lines.length > 0 && section("Lines that copy most", firstFew(lines, MOST_LINES, row));
}

function paddingSection({ scene, state, links, goTo }) {
  const worst = [...state.padded].sort((a, b) => b.bytes - a.bytes).slice(0, MOST_PADDED);
  const rows = worst.map(({ tensor, bytes, why }) =>
    html(
      "li",
      {},
      html("b", {}, formatBytes(bytes)),
      " in ",
      nameLink(scene.tensors[tensor].name, () => goTo(links.writers[tensor])),
      html("div", { class: "muted" }, why),
    ),
  );
  return section("Most padding", html("ul", {}, rows));
}

function noticeSection(kind, { state, goTo }) {
  const notices = state.notices.filter((notice) => notice.kind === kind);
  const row = ({ box, text }) => {
    const link = box !== null && html("button", { class: "link", onclick: () => goTo(box) }, "show");
    return html("li", { class: `notice ${kind}` }, text, " ", link);
  };
  return (
    notices.length > 0 && section(sentence(NOTICE_TITLES[kind][1]).slice(0, -1), firstFew(notices, MOST_NOTICES, row))
  );
}

export function overviewPanel(context) {
  const { state, editable } = context;
  const settingRow = (change) => html("li", { class: "pin" }, nameCode(change));
  return [
    timeOverview(context),
    section("Findings", findings(context)),
    noticeSection("error", context),
    pinSection(context),
    changeSection(context),
    lineSection(context),
    state.padded.length > 0 && paddingSection(context),
    state.changes.length > 0 && section("This strategy sets", firstFew(state.changes, MOST_CHANGES, settingRow)),
    state.removals.length > 0 && section("This strategy removes", firstFew(state.removals, MOST_CHANGES, settingRow)),
    Object.keys(NOTICE_TITLES).map((kind) => kind !== "error" && noticeSection(kind, context)),
    delegateSection(context),
    state.targetAbout && section(`Target ${state.target}`, html("p", {}, sentence(state.targetAbout))),
    section(
      "Try",
      html("p", {}, `Click a node to read why it has its layout${editable ? ", and to change it" : ""}.`),
      html("p", { class: "muted" }, "Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."),
    ),
  ];
}
