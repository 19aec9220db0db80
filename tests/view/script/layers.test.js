// Placing a folded segment without Graphviz.

import "./node18.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { placeInLayers } from "../../../layoutlab/view/static/drawing/layers.js";

test("every edge points down, and no two items overlap", () => {
  const kinds = ["box", "tensor", "box", "tensor", "box", "tensor", "box"];
  const pairs = [
    [0, 1],
    [1, 2],
    [2, 3],
    [1, 4],
    [4, 5],
    [1, 6],
    [3, 6],
    [5, 6],
  ];
  const edges = pairs.map(([tail, head]) => ({ tail, head }));
  const { items, size } = placeInLayers(
    kinds.map((kind) => ({ kind, size: [80, 20] })),
    edges,
  );
  for (const [tail, head] of pairs) assert.ok(items[tail].at[1] < items[head].at[1]);
  for (const [
    index,
    {
      at: [x, y],
    },
  ] of items.entries()) {
    assert.ok(x >= 40 && x + 40 <= size[0] && y + 10 <= size[1]);
    for (const { at } of items.slice(0, index)) assert.ok(Math.abs(at[0] - x) >= 80 || Math.abs(at[1] - y) >= 20);
  }
});
