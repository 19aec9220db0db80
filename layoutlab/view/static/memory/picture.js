// One tensor's elements, linked to the strip of memory that holds them.

import { html } from "../shared/dom.js";
import { addressOf, cellCount, indicesOf, isCut, levelsOf, miniatureOf, productOf } from "./addresses.js";
import { arithmeticOf, axisName } from "./memory-words.js";
import { tileMap } from "./tile-map.js";

const HUES = 8;
const HOVER_HINT = "Point at an element or a cell.";
const LONGEST_DRAWN_RUN = 24;

/** The channels if it has any, and else the axis that tells its planes or its rows apart. */
function colouredAxis({ shape, names }) {
  const candidates = [names?.indexOf("C") ?? -1, Math.max(shape.length - 3, 0), ...shape.keys()];
  return candidates.find((axis) => shape[axis] > 1) ?? 0;
}

function cellElement(index, small, axis, text) {
  const cell = html("span", { class: `cell order-${(index[axis] ?? 0) % HUES}` }, text);
  const rest = index.reduce((flat, value, own) => (own === axis ? flat : flat * small.shape[own] + value), 0);
  cell.style.setProperty("--tint", `${14 + (46 * rest * (small.shape[axis] ?? 1)) / productOf(small.shape)}%`);
  return cell;
}

/** A grid for each index of the leading axes. */
function planesOf(small, cells) {
  const [rows, columns] = [small.shape.at(-2) ?? 1, small.shape.at(-1) ?? 1];
  return [...indicesOf(small.shape.slice(0, -2))].map((lead, number) => {
    const grid = html("div", { class: "grid" }, cells.slice(number * rows * columns, (number + 1) * rows * columns));
    grid.style.setProperty("--columns", columns);
    const parts = lead.map((value, axis) => small.shape[axis] > 1 && `${axisName(small, axis)}=${value}`);
    return html("figure", {}, html("figcaption", {}, parts.filter(Boolean).join(" ")), grid);
  });
}

/**
 * Memory as a strip of cells.
 * `own` has the tensor's cells by address. A long run of other cells is drawn as one, with its length.
 */
function stripOf(small, own) {
  const kind = isCut(small) ? "pad" : "gap";
  const run = (length) =>
    length > LONGEST_DRAWN_RUN
      ? html("span", { class: `cell ${kind} run` }, html("b", {}, `${length.toLocaleString("en")} cells`))
      : Array.from({ length }, () => html("span", { class: `cell ${kind}` }));
  const stops = [...own.keys(), cellCount(small)].sort((a, b) => a - b);
  return stops.map((address, place) => [run(address - (stops[place - 1] ?? -1) - 1), own.get(address)?.[0]]);
}

/** Memory as a box for each cache line that holds an element, by the line's number. */
function linesOf(small, own, length) {
  const [kind, end] = [isCut(small) ? "pad" : "gap", cellCount(small)];
  const numbers = new Set([...own.keys()].sort((a, b) => a - b).map((address) => Math.floor(address / length)));
  const box = (number) => {
    const addresses = Array.from({ length: Math.min(length, end - number * length) }, (_, at) => number * length + at);
    const cells = addresses.map((address) => own.get(address)?.[0] ?? html("span", { class: `cell ${kind}` }));
    return html("figure", { class: "cache-line" }, html("figcaption", {}, `line ${number}`), html("div", {}, cells));
  };
  return new Map([...numbers].map((number) => [number, box(number)]));
}

/** Marks each element that was read as a hit or a miss, and the lines that the cache then holds. */
function markReads(reads, elements, linked, lines) {
  const last = reads.at(-1);
  for (const cell of [...linked.values()].flat()) cell.classList.remove("hit", "miss", "now");
  for (const read of reads) {
    for (const cell of [elements.get(String(read.index)), linked.get(read.address)[0]]) {
      cell.classList.add(read.isMiss ? "miss" : "hit");
      cell.classList.toggle("now", read === last);
    }
  }
  for (const [number, box] of lines) box.classList.toggle("held", Boolean(last?.held.includes(number)));
}

function linkedPicture(spec, small, lineLength) {
  const [levels, axis] = [levelsOf(small), colouredAxis(small)];
  const arithmetic = html("code", { class: "arithmetic" }, HOVER_HINT);
  // A miniature's tiles are not the real ones, so its offsets are its own. Any other miniature has real indices.
  const isScaled = small !== spec && isCut(spec);
  const isNumbered = small === spec || isScaled;
  const linked = new Map();
  let lit = [];
  const elements = new Map();
  for (const index of indicesOf(small.shape)) {
    const address = addressOf(small, levels, index);
    const [element, cell] = [0, 1].map(() => cellElement(index, small, axis, isNumbered ? address : ""));
    linked.set(address, [...(linked.get(address) ?? [cell]), element]);
    for (const each of [element, cell]) {
      each.addEventListener("pointerenter", () => {
        for (const old of lit) old.classList.remove("lit");
        lit = linked.get(address);
        for (const one of lit) one.classList.add("lit");
        arithmetic.textContent = (isScaled ? "In the miniature, " : "") + arithmeticOf(isScaled ? small : spec, index);
      });
    }
    elements.set(String(index), element);
  }
  const title = [
    "Elements",
    small !== spec && `, in miniature as ${small.shape.join("×")}`,
    isScaled && small.tiles && ` with tiles of ${small.tiles[0].join("×")}`,
    isNumbered && `, each with its offset${isScaled ? " there" : ""}`,
    lineLength
      ? "; red was a miss, and green a hit"
      : small.shape.length > 1 && `; coloured by ${axisName(small, axis)}`,
  ];
  const lines = lineLength && linesOf(small, linked, lineLength);
  const content = [
    html("h4", {}, title),
    html("div", { class: lines ? "planes walked" : "planes" }, planesOf(small, [...elements.values()])),
    html("h4", {}, lines ? "Memory, in cache lines; the blue ones are in the cache" : "Memory, in reading order"),
    html(
      "div",
      { class: lines ? "cache-lines walked" : "strip" },
      lines ? [...lines.values()] : stripOf(small, linked),
    ),
    arithmetic,
  ];
  return { content, mark: (reads) => markReads(reads, elements, linked, lines) };
}

/** The picture's `content`. Given the elements in a cache line, it has those lines, and `mark` shows a walk's reads. */
export function pictureOf(spec, lineLength) {
  if (productOf(spec.shape) === 0) return { content: html("p", {}, "It has no elements.") };
  const small = miniatureOf(spec);
  const { content, mark } = small
    ? linkedPicture(spec, small, lineLength)
    : { content: html("p", {}, "It has too many axes to draw its elements.") };
  return { content: [spec.tiles && tileMap(spec), content], mark };
}
