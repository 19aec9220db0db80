// A layout in words: its spellings, what is special about it, and the arithmetic of one element.

import { addressOf, cellCount, digitOf, isCut, levelsOf, productOf } from "./addresses.js";
import { stridesOf, tilesText } from "./variations.js";

export const axisName = (spec, axis) => spec.names?.[axis] || `axis ${axis}`;
const tuple = (values) => `(${values.join(", ")})`;
export const grouped = (count) => count.toLocaleString("en");

export function spellingsOf(spec) {
  const { order, tiles, blocks } = spec;
  const letter = (axis) => (spec.names?.every(Boolean) ? spec.names[axis] : String.fromCharCode(97 + axis));
  const isBlocked = (axis) => blocks.some(([own]) => own === axis);
  const tag = blocks && [
    ...order.map((axis) => (isBlocked(axis) ? letter(axis).toUpperCase() : letter(axis).toLowerCase())),
    ...blocks.map(([axis, size]) => `${size}${letter(axis).toLowerCase()}`),
  ];
  const strides = isCut(spec) ? null : stridesOf(spec);
  const isNamed = order.length > 0 && spec.names?.every(Boolean);
  return [
    ["shape", tuple(spec.shape)],
    ["dim order", tuple(order)],
    ["strides", strides ? `${tuple(strides)} in elements` : "none can describe it"],
    strides && spec.bits % 8 === 0 && ["in bytes", tuple(strides.map((stride) => (stride * spec.bits) / 8))],
    spec.offset > 0 && ["offset", spec.offset],
    (isNamed || tag) && ["letters", (tag ?? order.map(letter)).join("")],
    !spec.strides && !blocks && ["XLA", `{${order.toReversed()}${tiles ? `:T${tilesText(spec)}` : ""}}`],
  ].filter(Boolean);
}

export function remarksOn(spec) {
  const [count, cells] = [productOf(spec.shape), cellCount(spec)];
  const ones = spec.order.filter((axis) => spec.shape[axis] === 1);
  const orders = productOf(ones.map((_, index) => spec.shape.length - index));
  const repeats = spec.strides?.some((stride, axis) => stride === 0 && spec.shape[axis] > 1);
  return [
    isCut(spec) && cells > count && `Padding fills ${grouped(cells - count)} of its ${grouped(cells)} cells.`,
    spec.strides &&
      !repeats &&
      count > 0 &&
      cells > count &&
      `It is a view of ${grouped(count)} of ${grouped(cells)} cells. The hollow ones are not its own.`,
    repeats && "A stride of 0 puts several elements in one cell.",
    !isCut(spec) &&
      count > 0 &&
      orders > 1 &&
      `${ones.map((axis) => axisName(spec, axis)).join(" and ")} ${ones.length > 1 ? "have" : "has"} size 1, so ${orders} dim orders describe these same bytes.`,
  ].filter(Boolean);
}

export function arithmeticOf(spec, index) {
  const levels = isCut(spec) ? levelsOf(spec) : levelsOf(spec).toSorted((a, b) => a.axis - b.axis);
  const terms = levels
    .filter(({ extent }) => extent > 1 || !isCut(spec))
    .map((level) => `${digitOf(level, index)}×${level.stride}`);
  const address = addressOf(spec, levels, index);
  const bytes = spec.bits ? `, byte ${Math.floor((address * spec.bits) / 8)}` : "";
  return `[${index.join(", ")}] → ${[...(spec.offset ? [spec.offset] : []), ...terms].join(" + ") || 0} = ${address}${bytes}`;
}
