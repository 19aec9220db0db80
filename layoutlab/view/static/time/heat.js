// The drawing by time: each box takes the colour of its share, and the copies are those that ran.

import { html } from "../shared/dom.js";
import { formatSeconds, formatShare, secondsOf } from "./durations.js";

// The scale is fixed, so that a colour means the same in every model, folded or not.
const HEAT_SHARES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3];

const heatOf = (share) => HEAT_SHARES.filter((least) => share >= least).length;

const BY_SECONDS = {
  of: (copy) => copy.seconds,
  sum: (copies) => formatSeconds(secondsOf(copies)),
  about: (copy) => `${copy.change}, ${copy.size}, ${formatSeconds(copy.seconds)}`,
};

export function paintByTime(paint, { nodes, copies, total }) {
  const ran = copies.filter((copy) => copy.seconds !== null && copy.box !== null);
  const rows = new Map(nodes.map((row) => [row.box, row]));
  function timeOf(boxes) {
    const own = boxes.map((box) => rows.get(box)).filter(Boolean);
    if (own.every((row) => row.seconds === null)) return own.length ? { heat: 0, text: "fused" } : null;
    const seconds = secondsOf(own);
    return { heat: heatOf(seconds / total), text: `${formatSeconds(seconds)} · ${formatShare(seconds / total)}` };
  }
  return {
    ...paint,
    timeOf,
    scale: BY_SECONDS,
    copiesAt: Map.groupBy(ran, (copy) => copy.box),
    largestCopy: ran.reduce((most, copy) => Math.max(most, copy.seconds), 1e-9),
  };
}

export function heatLegend() {
  return html(
    "div",
    { class: "legend heat-legend", hidden: true },
    html("span", { class: "muted" }, "Share of the kernels' time, at least"),
    HEAT_SHARES.map((share) => html("span", {}, html("i", { "data-heat": heatOf(share) }), `${100 * share}%`)),
    html("span", { class: "spacer" }),
    html("span", { class: "muted" }, "Marks are the copies that ran"),
  );
}
