// What the side panel says of time: for the whole run, and for one node.

import { firstFew, section } from "../panel/sections.js";
import { block } from "../shared/document.js";
import { html } from "../shared/dom.js";
import { nameLink } from "../shared/names.js";
import { formatSeconds, formatShare, slowestFirst } from "./durations.js";

const MOST_SLOW_NODES = 4;

const timeAndShare = (seconds, total) => [html("b", {}, formatSeconds(seconds)), ` (${formatShare(seconds / total)})`];

export function timeOverview({ state, goTo }) {
  const { nodes = [], total } = state.time?.measured ?? {};
  const row = ({ name, box, kernel, seconds }) =>
    html("li", {}, timeAndShare(seconds, total), ` ${kernel} `, box === null ? name : nameLink(name, () => goTo(box)));
  const slowest = slowestFirst(nodes).slice(0, MOST_SLOW_NODES);
  return slowest.length > 0 && section("Slowest nodes", firstFew(slowest, MOST_SLOW_NODES, row));
}

function kernelText(row, total, { scene, goTo, beside }) {
  if (!row) return "No kernel ran for this node.";
  if (row.seconds === null) {
    const host =
      row.host === null ? "another node" : nameLink(scene.boxes[row.host].name, () => goTo(row.host), beside);
    return ["Fused into the kernel of ", host, "."];
  }
  const count = `${row.reorders} ${row.reorders === 1 ? "reorder" : "reorders"}`;
  const reorders = row.reorders > 0 && ` oneDNN made ${count} inside it, in ${formatSeconds(row.reorderSeconds)}.`;
  return [timeAndShare(row.seconds, total), ` in ${row.kernel}.`, reorders];
}

function timedCopy({ seconds, size, change, isPredicted, card }, total, context) {
  if (seconds === null) return html("p", {}, `The plan's copy of ${size} was not made.`);
  const whose = isPredicted ? `the copy of ${size}, ${change}.` : `a copy of ${size} that the plan does not have.`;
  return [html("p", {}, timeAndShare(seconds, total), ` for ${whose}`), card && block(card, context)];
}

export function timeOfNode(box, context) {
  const { nodes, copies, total } = context.state.time?.measured ?? {};
  if (!total) return null;
  const [row, own] = [nodes.find((each) => each.box === box), copies.filter((copy) => copy.box === box)];
  const isNode = context.scene.boxes[box].kind === "node";
  return (
    (isNode || own.length > 0) &&
    html(
      "section",
      { class: "node-time" },
      html("h3", {}, "Time, measured"),
      isNode && html("p", {}, kernelText(row, total, context)),
      own.map((copy) => timedCopy(copy, total, context)),
    )
  );
}
