// @ts-check
// A model of a processor's cache, and what it loads on a walk over a tensor. `tensor/cache.py` counts the same.

import { addressOf, indicesOf, levelsOf } from "./addresses.js";

export const LINE_BYTES = 64;
export const USUAL_BITS = 32; // of an element whose type is not known

/**
 * @typedef {{shape: number[], order: number[], bits?: number}} Spec
 * @typedef {"rows" | "columns"} Way
 * @typedef {object} Read
 * @property {number[]} index
 * @property {number} address
 * @property {number} line
 * @property {boolean} isMiss
 * @property {number | undefined} evicted the line that made room for this one
 * @property {number[]} held the lines in the cache afterwards, the least recently used first
 * @property {number} loads the lines loaded up to and including this read
 */

/**
 * How many elements one cache line holds.
 * @param {Spec} spec
 */
export const lineLength = (spec) => Math.floor((8 * LINE_BYTES) / (spec.bits ?? USUAL_BITS));

/**
 * Every read of a walk. By rows the last index runs fastest, and by columns the first.
 * The cache starts empty, and when it is full it drops the line that was used longest ago.
 * @param {Spec} spec
 * @param {Way} way
 * @param {number} capacity in lines
 * @returns {Read[]}
 */
export function readsOf(spec, way, capacity) {
  const levels = levelsOf(/** @type {any} */ (spec));
  const turned = (/** @type {number[]} */ values) => (way === "rows" ? values : values.toReversed());
  /** @type {Set<number>} */
  const held = new Set();
  let loads = 0;
  return [...indicesOf(turned(spec.shape))].map(turned).map((index) => {
    const address = addressOf(spec, levels, index);
    const line = Math.floor(address / lineLength(spec));
    const isMiss = !held.delete(line);
    held.add(line);
    const [evicted] = held.size > capacity ? held : [];
    if (evicted !== undefined) held.delete(evicted);
    loads += Number(isMiss);
    return { index, address, line, isMiss, evicted, held: [...held], loads };
  });
}
