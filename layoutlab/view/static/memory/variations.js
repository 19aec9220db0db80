// What a student may do to a tensor in the memory view. Each function gives a new spec, or throws a RangeError in words.

import { cellCount, isCut, levelsOf } from "./addresses.js";

const WHOLE_NUMBER = /^[+-]?\d+$/;
const LARGEST_TILE_SIDE = 4096;

const swapped = (values, a, b) => values?.with(a, values[b]).with(b, values[a]);

export function stridesOf(spec) {
  const levels = levelsOf(spec);
  return spec.shape.map((_, axis) => levels.find((level) => level.axis === axis).stride);
}

/** The same elements, stored with two neighbouring axes the other way round. */
export const restored = (spec, place) => ({ ...spec, order: swapped(spec.order, place - 1, place) });

/** The same memory, indexed with two neighbouring axes the other way round. */
export function transposed(spec, axis) {
  const [shape, names, strides] = [spec.shape, spec.names, spec.strides].map((each) => swapped(each, axis - 1, axis));
  const order = spec.order.map((own) => (own === axis ? axis - 1 : own === axis - 1 ? axis : own));
  return { ...spec, shape, names, strides, order };
}

export const denseCopy = ({ shape, order, names, bits }) => ({ shape, order, names, bits });

export const tilesText = ({ tiles = [] }) => tiles.map((tile) => `(${tile})`).join("");

/** An `example` of a tile that the spec takes, or else the `refusal` of any. */
export function tileHint(spec) {
  if (spec.strides) return { refusal: "A view has no memory of its own to tile. Press Copy it first." };
  if (spec.blocks) return { refusal: "It is stored in blocks already." };
  return { example: spec.shape.length > 1 ? "2,4" : "4" };
}

/** An `example` of a subscript that keeps some elements and, where it can, drops some; or else the `refusal` of any. */
export function sliceHint(spec) {
  if (isCut(spec)) return { refusal: "A slice is made with strides, and tiles or blocks have none." };
  if (spec.shape.includes(0)) return { refusal: "It has no elements to slice." };
  const long = [...spec.shape.keys()].filter((axis) => spec.shape[axis] > 1);
  if (spec.shape.length > 2 && spec.shape.at(-1) > 1) return { example: "..., 1::2" };
  const parts = spec.shape.map((_, axis) => (axis === long.at(-1) ? "::2" : axis === long[0] ? "1:" : ":"));
  return { example: parts.join(", ") || "..." };
}

/** The spec with the tiles that the user typed: `2,4`, or as XLA writes them, `T(8,128)(2,1)`. */
export function withTiles(spec, text) {
  if (!text.trim()) return { ...spec, tiles: undefined };
  const { refusal } = tileHint(spec);
  if (refusal) throw new RangeError(refusal);
  const groups = text.replace(/^\s*T?\s*\(|\)\s*$/g, "").split(/\)\s*\(/);
  const tiles = groups.map((group) => group.split(/[,x×]/).map(Number));
  if (!tiles.flat().every((side) => Number.isInteger(side) && side > 0 && side <= LARGEST_TILE_SIDE)) {
    throw new RangeError(`A tile is a list of sizes from 1 to ${LARGEST_TILE_SIDE}, such as 2,4.`);
  }
  return { ...spec, tiles };
}

/** One part of a subscript, on an axis of this size, as Python reads it. A single index has no `count`. */
function rangeOf(part, size, axis) {
  const fields = part.split(":").map((field) => field.trim());
  if (!part || fields.length > 3 || fields.some((field) => field && !WHOLE_NUMBER.test(field))) {
    throw new RangeError(`“${part}” is no index or slice. Write a number, or start:stop:step, as in NumPy.`);
  }
  const [start, stop, step = 1] = fields.map((field) => (field ? Number(field) : undefined));
  if (fields.length === 1) {
    if (start < -size || start >= size) throw new RangeError(`Axis ${axis} has size ${size}, so it has no ${start}.`);
    return { start: start < 0 ? start + size : start };
  }
  if (step === 0) throw new RangeError("A slice's step cannot be 0.");
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const bounded = (end) => Math.min(Math.max(end < 0 ? end + size : end, low), high);
  const first = start === undefined ? (step > 0 ? low : high) : bounded(start);
  const last = stop === undefined ? (step > 0 ? high : low) : bounded(stop);
  return { start: first, step, count: Math.max(Math.ceil((last - first) / step), 0) };
}

/** The view that a NumPy subscript gives, such as `1:3, ::2` or `..., 0`. */
export function sliced(spec, text) {
  const inner = text.replace(/^\s*\w*\[|\]\s*$/g, "").replace(/,\s*$/, "");
  if (!inner.trim()) return spec;
  if (isCut(spec)) throw new RangeError(sliceHint(spec).refusal);
  const given = inner.split(",").map((part) => part.trim());
  const dots = given.includes("...") ? given.indexOf("...") : given.length;
  const missing = spec.shape.length - given.length + (dots < given.length ? 1 : 0);
  if (missing < 0) throw new RangeError(`That is too many indices: the shape is (${spec.shape.join(", ")}).`);
  const parts = given.toSpliced(dots, 1, ...Array(missing).fill(":"));
  const [ranges, strides] = [parts.map((part, axis) => rangeOf(part, spec.shape[axis], axis)), stridesOf(spec)];
  const kept = [...ranges.keys()].filter((axis) => ranges[axis].count !== undefined);
  return {
    bits: spec.bits,
    names: spec.names && kept.map((axis) => spec.names[axis]),
    shape: kept.map((axis) => ranges[axis].count),
    strides: kept.map((axis) => strides[axis] * ranges[axis].step),
    order: spec.order.filter((axis) => kept.includes(axis)).map((axis) => kept.indexOf(axis)),
    offset: ranges.reduce((sum, { start }, axis) => sum + start * strides[axis], spec.offset ?? 0),
    extent: cellCount(spec),
  };
}
