// What each table lists. A column has a title, a `value` to sort and export by, and perhaps a `cell` to show.
// A cell follows from its row's values alone. A column of bars has the `scale` of its longest.

import { markSample } from "../drawing/legend.js";
import { html, sizeBar } from "../shared/dom.js";
import { changeOf, formatBytes } from "../shared/format.js";
import { copiesByLine, lineLabel } from "../shared/lines.js";

const WIDEST_CHANGE = 30; // in characters; a longer one wraps

const tensorRows = new WeakMap(); // no edit changes them

export const NOTICE_TITLES = {
  error: ["predicted failure", "predicted failures"],
  unmodelled: ["unmodelled op", "unmodelled ops"],
  unsure: ["unsure node", "unsure nodes"],
  open: ["open size", "open sizes"],
  check: ["run-time check", "run-time checks"],
  note: ["note", "notes"],
};

// Long names differ at their ends, so it is their beginnings that are cut off.
const nameColumn = (title, value) => ({ title, value, class: "tail", cell: (row) => html("bdi", {}, value(row)) });

function bytesColumn(rows, value) {
  const scale = () => rows.reduce((most, row) => Math.max(most, value(row) ?? 0), 1);
  const cell = (row) => [
    html("span", {}, value(row) === null ? "unknown" : formatBytes(value(row))),
    sizeBar(value(row) ?? 0),
  ];
  return { title: "Bytes", value, cell, scale, class: "size", width: "124px" };
}

const lineColumn = {
  title: "Line",
  value: ({ line }) => line?.source ?? "",
  class: "tail",
  cell: ({ line }) => html("bdi", {}, line?.source ? lineLabel(line) : ""),
};

function linesTable(rows) {
  const modulesOf = ({ copies }) => [...new Set(copies.map(({ line }) => line.module).filter(Boolean))];
  const modules = (row) => {
    const [first = "", ...others] = modulesOf(row);
    return others.length ? `${first} and ${others.length} more` : first;
  };
  return {
    rows,
    empty: "No copy has a known line.",
    sorted: 0,
    columns: [
      bytesColumn(rows, (row) => row.bytes),
      { title: "Copies", value: (row) => row.copies.length, width: "64px" },
      lineColumn,
      { title: "Code", value: (row) => row.line.source_text ?? "", class: "orders" },
      nameColumn("Module", modules),
    ],
  };
}

function trafficTable(rows, hasLines) {
  return {
    rows,
    sorted: 0,
    columns: [
      { ...bytesColumn(rows, (row) => row.bytes), class: "size traffic" },
      nameColumn("At", (row) => row.at),
      nameColumn("Tensor", (row) => row.name),
      { title: "Kind", value: (row) => row.kind, width: "104px" },
      ...(hasLines ? [lineColumn] : []),
    ],
  };
}

export function tablesFor(scene, links, state) {
  const kindOf = (copy) => (copy.fusion ? "fused" : copy.kind);
  const orderOf = ({ tensor }) => state.orders[state.tensorOrders[tensor]];
  if (!tensorRows.has(scene.tensors)) {
    const row = ({ name, type, bytes }, tensor) => ({ name, type, bytes, tensor, box: links.writers[tensor] });
    tensorRows.set(scene.tensors, scene.tensors.map(row));
  }
  const tensors = tensorRows.get(scene.tensors);
  const hasLines = Boolean(scene.code);
  const longest = state.copies.reduce((most, copy) => Math.max(most, changeOf(copy).length), 10);
  return {
    Copies: {
      rows: state.copies,
      empty: "Nothing is copied.",
      sorted: 0,
      columns: [
        bytesColumn(state.copies, (copy) => copy.bytes),
        nameColumn("At", (copy) => scene.boxes[copy.box].name),
        nameColumn("Tensor", (copy) => copy.name),
        {
          title: "From → to",
          value: changeOf,
          class: "orders whole",
          width: `${Math.min(longest, WIDEST_CHANGE) * 7 + 20}px`,
        },
        {
          title: "Kind",
          value: kindOf,
          cell: (copy) => [markSample(copy.kind), kindOf(copy)],
          class: "kind",
          width: "104px",
        },
        ...(hasLines ? [lineColumn] : []),
      ],
    },
    ...(hasLines && { Lines: linesTable(copiesByLine(state.copies)) }),
    ...(state.traffic.length > 0 && { Traffic: trafficTable(state.traffic, hasLines) }),
    Tensors: {
      rows: tensors,
      empty: "There are no tensors.",
      columns: [
        { ...bytesColumn(tensors, (row) => row.bytes), class: "size plain" },
        nameColumn("Tensor", (row) => row.name),
        { title: "Op", value: (row) => scene.boxes[row.box].title },
        { title: "Type", value: (row) => row.type, class: "orders" },
        {
          title: "Layout",
          value: (row) => `${orderOf(row).letters} ${orderOf(row).digits}`.trim(),
          class: "orders",
          width: "104px",
        },
      ],
    },
    Notices: {
      rows: state.notices,
      empty: "Nothing fails, nothing is left to check at run time, and every op is modelled.",
      columns: [
        { title: "Kind", value: ({ kind }) => NOTICE_TITLES[kind][0], width: "140px" },
        { title: "What", value: ({ text }) => text },
      ],
    },
  };
}
