// The explorer on paper, where nothing scrolls: every row of the tables, and the whole drawing at a legible size.

import { html, svg, withBarScale } from "../shared/dom.js";

const PAPER_SCALE = 0.7;
// In the drawing's units. A frame that is taller goes on in another piece, which repeats a little of it.
const TALLEST_PIECE = 1200;
const PIECE_OVERLAP = 40;
const TOO_LARGE_TO_PRINT = "The drawing is too large to print. Fold it, or show only the copies.";

function paperTable(name, { rows, columns, sorted }) {
  const size = (row) => columns[sorted].value(row) ?? 0;
  const line = (row) =>
    html(
      "tr",
      {},
      columns.map((column) => html("td", { class: column.class }, (column.cell ?? column.value)(row))),
    );
  const listed = sorted === undefined ? rows : rows.toSorted((a, b) => size(b) - size(a));
  const heading = columns.map(({ title }) => html("th", {}, title));
  return [
    html("h2", {}, `${name}: ${rows.length.toLocaleString("en")}`),
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, heading)),
      withBarScale(html("tbody", {}, listed.map(line)), columns),
    ),
  ];
}

function* piecesOf({ frame, elements }) {
  for (let top = 0; top === 0 || top + PIECE_OVERLAP < frame.height; top += TALLEST_PIECE - PIECE_OVERLAP) {
    const [width, height] = [frame.width + 4, Math.min(frame.height - top, TALLEST_PIECE) + 4];
    const viewBox = `${frame.x - 2} ${frame.y + top - 2} ${width} ${height}`;
    const copies = elements.map((element) => element.cloneNode(true));
    yield svg("svg", { viewBox, width: width * PAPER_SCALE }, copies);
  }
}

function paperDrawing(frames) {
  const pieces = frames.flatMap((each) => [...piecesOf(each)]);
  const sheet = html("div", { class: "canvas" }, pieces);
  const widest = frames.reduce((most, { frame }) => Math.max(most, frame.width), 0);
  sheet.style.columnWidth = `${widest * PAPER_SCALE * 0.85}px`;
  return sheet;
}

/** The pages are made when printing begins, for the plan then shown. Gives the function that stops that. */
export function followPrinting(root, { drawing, legend, tables, codeNow, stateNow }) {
  let [pages, wasDark] = [null, false];

  function before() {
    after();
    const state = stateNow();
    const shown = Object.entries(tables.all()).filter(([name, { rows }]) => name !== "Tensors" && rows.length > 0);
    pages = html(
      "div",
      { class: "paper" },
      html("p", {}, `Below is strategy ${state.strategy} on target ${state.target}.`),
      codeNow(),
      shown.map(([name, table]) => paperTable(name, table)),
      html("h2", {}, "The graph, down each column and on to the next"),
      legend.element.cloneNode(true),
      drawing.inFrames(paperDrawing) ?? html("p", {}, TOO_LARGE_TO_PRINT),
    );
    root.append(pages);
    wasDark = root.classList.contains("dark");
    root.classList.remove("dark");
  }

  function after() {
    if (!pages) return;
    pages.remove();
    pages = null;
    root.classList.toggle("dark", wasDark);
  }

  const listening = new AbortController();
  addEventListener("beforeprint", before, { signal: listening.signal });
  addEventListener("afterprint", after, { signal: listening.signal });
  return () => listening.abort();
}
