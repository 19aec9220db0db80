// The tables by time. Each opens with its slowest row.

import { markSample } from "../drawing/legend.js";
import { html, sizeBar } from "../shared/dom.js";
import { formatSeconds, formatShare, secondsOf, slowestFirst } from "./durations.js";

const tailColumn = (title, value) => ({
  title,
  value: (row) => value(row) ?? "",
  class: "tail",
  cell: (row) => html("bdi", {}, value(row) ?? ""),
});

const sourceColumn = tailColumn("Line", (row) => row.source);

function timedTable(rows, total, empty, columns) {
  const longest = rows.reduce((most, row) => Math.max(most, row.seconds ?? 0), 1e-9);
  function cell({ seconds }) {
    if (seconds === null) return html("span", { class: "muted" }, "not run");
    return [html("span", {}, formatSeconds(seconds)), sizeBar(seconds)];
  }
  const value = (row) => row.seconds;
  const share = ({ seconds }) => (seconds === null ? null : seconds / total);
  return {
    rows,
    empty,
    sorted: 0,
    columns: [
      { title: "Time", value, cell, scale: () => longest, class: "size timed", width: "124px", falls: true },
      {
        title: "Share",
        value: share,
        cell: (row) => row.seconds !== null && formatShare(share(row)),
        width: "62px",
        falls: true,
      },
      ...columns.filter(Boolean),
    ],
  };
}

/** One row for all that share a value of `key`. It leads to the slowest of them. */
function summedBy(rows, key) {
  const groups = Map.groupBy(
    slowestFirst(rows).filter((row) => row[key]),
    (row) => row[key],
  );
  return [...groups.values()].map((own) => ({ ...own[0], seconds: secondsOf(own), count: own.length }));
}

export function tablesByTime(scene, { nodes, copies, total }, byBytes) {
  const kernels = nodes.filter((row) => row.seconds !== null);
  const [lines, modules] = [summedBy(kernels, "source"), summedBy(kernels, "module")];
  const count = { title: "Nodes", value: (row) => row.count, width: "64px", falls: true };
  const moduleColumn = tailColumn("Module", (row) => row.module);
  const slowest = tailColumn("Slowest", (row) => row.name);
  const seen = ({ seconds, isPredicted }) =>
    seconds === null ? "plan only" : isPredicted ? "plan and run" : "run only";
  return {
    Copies: timedTable(copies, total, "The plan has no copies, and the run made none.", [
      { title: "Bytes", value: (copy) => copy.bytes, cell: (copy) => copy.size, width: "84px", falls: true },
      tailColumn("At", (copy) => scene.boxes[copy.box]?.name),
      { title: "Change", value: (copy) => copy.change, class: "orders" },
      { title: "In", value: seen, cell: (copy) => [markSample(copy.kind), seen(copy)], class: "kind", width: "120px" },
      lines.length > 0 && sourceColumn,
    ]),
    Nodes: timedTable(kernels, total, "No kernel ran.", [
      tailColumn("Node", (row) => row.name),
      { title: "Kernel", value: (row) => row.kernel },
      modules.length > 0 && moduleColumn,
      lines.length > 0 && sourceColumn,
    ]),
    ...(modules.length > 0 && { Modules: timedTable(modules, total, "", [count, moduleColumn, slowest]) }),
    ...(lines.length > 0 && { Lines: timedTable(lines, total, "", [count, sourceColumn, slowest]) }),
    ...(byBytes.Traffic && { Traffic: byBytes.Traffic }),
    Tensors: byBytes.Tensors,
    Notices: byBytes.Notices,
  };
}
