// The side panel while nothing is selected: all but the findings, which stand above it or above the code.

import { NOTICE_TITLES } from "../explorer/columns.js";
import { block, inline } from "../shared/document.js";
import { html } from "../shared/dom.js";
import { timeOverview } from "../time/time-panel.js";
import { changeSection } from "./changes.js";
import { delegateSection } from "./delegates.js";
import { pinSection } from "./pins.js";
import { capitalized, firstFew, section } from "./sections.js";

const MOST_NOTICES = 4;
const MOST_CHANGES = 8;

function noticeSection(kind, { state, goTo }) {
  const notices = state.notices.filter((notice) => notice.kind === kind);
  const row = ({ box, text }) => {
    const link = box !== null && html("button", { class: "link", onclick: () => goTo(box) }, "show");
    return html("li", { class: `notice ${kind}` }, text, " ", link);
  };
  return notices.length > 0 && section(capitalized(NOTICE_TITLES[kind][1]), firstFew(notices, MOST_NOTICES, row));
}

export function overviewPanel(context) {
  const { scene, state, editable } = context;
  const settingRow = (change) => html("li", {}, inline(change, context));
  return [
    pinSection(context),
    changeSection(context),
    timeOverview(context),
    state.changes.length > 0 && section("This strategy sets", firstFew(state.changes, MOST_CHANGES, settingRow)),
    state.removals.length > 0 && section("This strategy removes", firstFew(state.removals, MOST_CHANGES, settingRow)),
    Object.keys(NOTICE_TITLES).map((kind) => kind !== "error" && noticeSection(kind, context)),
    delegateSection(context),
    section(
      "Model",
      html("p", {}, `${scene.about}.`),
      state.remarks.map((remark) => block(remark, context)),
    ),
    state.targetAbout && section(`Target ${state.target}`, html("p", {}, state.targetAbout)),
    section(
      "Try",
      html(
        "p",
        {},
        `Click a ${scene.code ? "line or a " : ""}node to read why it has its layout${editable ? ", and to change it" : ""}.`,
      ),
      html("p", { class: "muted" }, "Drag to pan. Hold Ctrl and scroll, or pinch, to zoom. Press ? for the keys."),
    ),
  ];
}
