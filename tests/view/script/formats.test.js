// Numbers and sentences as the script writes them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { plainText } from "../../../layoutlab/view/static/shared/document.js";
import { formatBytes, signedBytes } from "../../../layoutlab/view/static/shared/format.js";
import { shortName } from "../../../layoutlab/view/static/shared/names.js";
import { formatSeconds, formatShare } from "../../../layoutlab/view/static/time/durations.js";

test("bytes move to the next unit before they would round to 1024", () => {
  const counts = [1023, 1024, 100 * 1024 - 1, 2 ** 20 - 1, 23783424, 2 ** 50];
  assert.deepEqual(counts.map(formatBytes), ["1023 B", "1.0 KiB", "100 KiB", "1.0 MiB", "22.7 MiB", "1024 TiB"]);
  assert.deepEqual([-2048, 0, 5].map(signedBytes), ["−2.0 KiB", "±0", "+5 B"]);
});

test("times have three figures, in the unit that suits them", () => {
  assert.deepEqual([12e-6, 0.0009996, 0.01234, 0.9996, 12.34].map(formatSeconds), [
    "12 µs",
    "1.00 ms",
    "12.3 ms",
    "1.00 s",
    "12.3 s",
  ]);
  assert.deepEqual([0.012, 0.5].map(formatShare), ["1.2%", "50%"]);
});

test("a name drops only the whole folders that it shares with its neighbour", () => {
  assert.equal(shortName("/encoder/layer.0/MatMul", "/encoder/layer.0/Mul"), "…/MatMul");
  assert.equal(shortName("/a/MatMul", "/a/Mul"), "/a/MatMul");
  assert.equal(shortName("/encoder/layer.0/MatMul"), "/encoder/layer.0/MatMul");
});

test("a tooltip keeps a sentence's names and leaves out its links", () => {
  const [name, link] = [
    { type: "name", text: "x" },
    { type: "link", text: "Show it" },
  ];
  assert.equal(plainText(["feed ", name, link]), "feed x");
});
