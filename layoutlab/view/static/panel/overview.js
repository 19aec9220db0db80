// The side panel while nothing is selected: the findings, the pins, and what limits the figures.

import { NOTICE_TITLES } from "../explorer/columns.js";
import { block, inline } from "../shared/document.js";
import { html } from "../shared/dom.js";
import { formatBytes, totalOf } from "../shared/format.js";
import { copiesByLine, lineLabel } from "../shared/lines.js";
import { nameLink } from "../shared/names.js";
import { timeOverview } from "../time/time-panel.js";
import { changeSection } from "./changes.js";
import { delegateSection } from "./delegates.js";
import { pinSection } from "./pins.js";
import { capitalized, firstFew, section } from "./sections.js";

const MOST_NOTICES = 4;
const MOST_CHANGES = 8;
const MOST_PADDED = 5;
const MOST_LINES = 3;

function findings(context) {
  const { state, editable, act } = context;
  const lift = editable ? { action: "unpin" } : { action: "pinned", name: false };
  const showPlan = (plan) => act(plan === "unpinned" ? lift : { action: "strategy", name: plan });
  const remarks = state.remarks.map((remark) => block(remark, context));
  return [html("p", {}, inline(totalOf(state).lead, { showPlan })), remarks];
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
  return notices.length > 0 && section(capitalized(NOTICE_TITLES[kind][1]), firstFew(notices, MOST_NOTICES, row));
}

export function overviewPanel(context) {
  const { state, editable } = context;
  const settingRow = (change) => html("li", {}, inline(change, context));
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
    state.targetAbout && section(`Target ${state.target}`, html("p", {}, state.targetAbout)),
    section(
      "Try",
      html("p", {}, `Click a node to read why it has its layout${editable ? ", and to change it" : ""}.`),
      html("p", { class: "muted" }, "Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."),
    ),
  ];
}
