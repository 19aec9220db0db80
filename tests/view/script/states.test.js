// Patching a state, comparing two, and what is derived from one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { patchedState } from "../../../layoutlab/view/static/hosts/patches.js";
import { changeSummary, changesBetween } from "../../../layoutlab/view/static/panel/changes.js";
import { copiesByLine } from "../../../layoutlab/view/static/shared/lines.js";
import { createPalette } from "../../../layoutlab/view/static/shared/palette.js";

const order = (letters) => ({ key: letters, letters, digits: letters.toLowerCase() });
const copy = (box, bytes, source) => ({ box, bytes, name: `t${box}`, where: "before", line: source && { source } });
const totals = (bytes, fails = false) => [{ strategy: "current", bytes, fails }];
const whole = {
  strategy: "current",
  orders: [order("NCHW")],
  tensorOrders: [0, 0, 0],
  padded: [{ tensor: 0 }, { tensor: 1 }],
  copies: [copy(1, 10), copy(3, 30), copy(5, 50)],
  notices: [],
  totals: totals(90),
};
const patch = {
  head: { totals: totals(160) },
  orders: [[1, order("NHWC")]],
  removed: [1],
  added: [
    [0, copy(0, 40)],
    [3, copy(6, 60)],
  ],
};

test("a patch puts copies at their places, and leaves the whole state as it was", () => {
  const before = structuredClone(whole);
  const state = patchedState(whole, patch);
  assert.deepEqual(
    state.copies.map(({ box }) => box),
    [0, 1, 5, 6],
  );
  assert.equal(state.copies[1], whole.copies[0]);
  assert.deepEqual(
    state.tensorOrders.map((index) => state.orders[index].key),
    ["NCHW", "NHWC", "NCHW"],
  );
  assert.deepEqual(state.padded, [{ tensor: 0 }]);
  assert.deepEqual(whole, before);
});

test("an edit's changes are listed largest first, with their signs", () => {
  const changes = changesBetween(whole, patchedState(whole, patch));
  assert.deepEqual(
    changes.copies.map(({ change }) => change),
    [60, 40, -30],
  );
  assert.deepEqual([...changes.tensors], [[1, "NCHW → NHWC"]]);
  assert.equal(changeSummary(changes), "1 tensor changed layout; the cost changed by +70 B.");
});

test("an edit is blamed only for an error that makes the plan fail", () => {
  const notices = [{ kind: "error", text: "No." }];
  const summary = (fails) => changeSummary(changesBetween(whole, { ...whole, notices, totals: totals(90, fails) }));
  assert.match(summary(true), /^This breaks the model: No\./);
  assert.match(summary(false), /^0 tensors changed/);
});

test("copies are summed by line, and a line leads to its largest", () => {
  const lines = copiesByLine([copy(1, 10, "a.py:1"), copy(2, 25, "b.py:1"), copy(3, 20, "a.py:1"), copy(4, 99)]);
  assert.deepEqual(
    lines.map(({ line, bytes, box }) => [line.source, bytes, box]),
    [
      ["a.py:1", 30, 3],
      ["b.py:1", 25, 2],
    ],
  );
});

test("an order keeps its colour until it is gone and another needs it", () => {
  globalThis.ORDER_SLOTS = { count: 2, first: ["NCHW"], plain: "row-major" };
  const palette = createPalette();
  function classesOf(...keys) {
    palette.update({ orders: keys.map(order), tensorOrders: [...keys.keys()] });
    return keys.map(palette.classOf);
  }
  assert.deepEqual(classesOf("NHWC", "NCHW", "row-major"), ["order-1", "order-0", "order-plain"]);
  assert.deepEqual(classesOf("CHWN", "NHWC", "NCHW"), ["order-other", "order-1", "order-0"]);
  assert.deepEqual(classesOf("CHWN", "NCHW"), ["order-1", "order-0"]);
});
