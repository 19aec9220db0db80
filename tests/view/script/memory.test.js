// Where the memory view puts a tensor's elements. The slices' numbers are NumPy's.

import "./node18.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressOf,
  cellCount,
  indicesOf,
  levelsOf,
  miniatureOf,
} from "../../../layoutlab/view/static/memory/addresses.js";
import { sliced, withTiles } from "../../../layoutlab/view/static/memory/variations.js";

const addresses = (spec) => [...indicesOf(spec.shape)].map((index) => addressOf(spec, levelsOf(spec), index));
const matrix = { shape: [3, 5], order: [0, 1] };

test("the last axis of the order is the innermost", () => {
  assert.deepEqual(addresses({ shape: [2, 3], order: [1, 0] }), [0, 2, 4, 1, 3, 5]);
});

test("tiles lie one after another, and the last ones are padded", () => {
  const tiled = withTiles(matrix, "T(2,2)");
  assert.deepEqual(addresses(tiled), [0, 1, 4, 5, 8, 2, 3, 6, 7, 10, 12, 13, 16, 17, 20]);
  assert.equal(cellCount(tiled), 24);
});

test("a subscript selects what NumPy selects", () => {
  assert.deepEqual(addresses(sliced(matrix, "1:, ::2")), [5, 7, 9, 10, 12, 14]);
  assert.deepEqual(addresses(sliced(matrix, "x[..., -1]")), [4, 9, 14]);
  assert.deepEqual(addresses(sliced(matrix, "0, 3:0:-2")), [3, 1]);
});

test("a bad subscript or tile is refused in words", () => {
  assert.throws(() => sliced(matrix, "3"), /Axis 0 has size 3/);
  assert.throws(() => sliced(matrix, "0, 0, 0"), /too many indices/);
  assert.throws(() => sliced(matrix, "::0"), /step cannot be 0/);
  assert.throws(() => withTiles(matrix, "2,0"), /A tile is a list of sizes/);
});

test("a miniature is padded only if the real tensor is", () => {
  const isPadded = (spec) => cellCount(spec) > addresses(spec).length;
  const small = (shape) => miniatureOf({ shape, order: [0, 1], tiles: [[8, 128]] });
  assert.deepEqual([small([64, 1024]), small([64, 1000])].map(isPadded), [false, true]);
});
