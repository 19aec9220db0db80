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

function linkedPicture(spec, small) {
  const [levels, axis] = [levelsOf(small), colouredAxis(small)];
  const arithmetic = html("code", { class: "arithmetic" }, HOVER_HINT);
  // A miniature's tiles are not the real ones, so its offsets are its own. Any other miniature has real indices.
  const isScaled = small !== spec && isCut(spec);
  const isNumbered = small === spec || isScaled;
  const linked = new Map();
  let lit = [];
  const elements = [...indicesOf(small.shape)].map((index) => {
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
    return element;
  });
  const title = [
    "Elements",
    small !== spec && `, in miniature as ${small.shape.join("×")}`,
    isScaled && small.tiles && ` with tiles of ${small.tiles[0].join("×")}`,
    isNumbered && `, each with its offset${isScaled ? " there" : ""}`,
    small.shape.length > 1 && `; a colour for each ${axisName(small, axis)}`,
  ];
  return [
    html("h4", {}, title),
    html("div", { class: "planes" }, planesOf(small, elements)),
    html("h4", {}, "Memory, in reading order"),
    html("div", { class: "strip" }, stripOf(small, linked)),
    arithmetic,
  ];
}

export function pictureOf(spec) {
  if (productOf(spec.shape) === 0) return html("p", {}, "It has no elements.");
  const small = miniatureOf(spec);
  return [
    spec.tiles && tileMap(spec),
    small ? linkedPicture(spec, small) : html("p", {}, "It has too many axes to draw its elements."),
  ];
}
