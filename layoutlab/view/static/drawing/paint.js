// What the drawing needs of a state, looked up by tensor and by box.

import { formatBytes } from "../shared/format.js";

export const FLAGS = { error: "⚠ ", unmodelled: "⚠ ", unsure: "⚠ ", check: "? " };
const UNDECIDED = { key: "", letters: "", digits: "" };

// What a mark's area follows, what a badge says of several copies, and what a mark says of one.
const BY_BYTES = {
  of: (copy) => copy.bytes ?? 0,
  sum: (copies) =>
    copies.some((copy) => copy.bytes === null)
      ? "size ?"
      : formatBytes(copies.reduce((sum, copy) => sum + copy.bytes, 0)),
  about: (copy) => `${copy.from} → ${copy.to}, ${copy.size}`,
};

/** While the stepper is open, `settled` has the tensors and copies that it has reached. */
export function paintFor(state, palette, { changes, editedBox, settled }) {
  function orderOf(tensor) {
    const order = state.orders[state.tensorOrders[tensor]];
    return settled && order.key && !settled.tensors.has(tensor) ? UNDECIDED : order;
  }
  const copiesAt = new Map();
  for (const [index, copy] of state.copies.entries()) {
    if (!settled || settled.copies.has(index)) copiesAt.set(copy.box, [...(copiesAt.get(copy.box) ?? []), copy]);
  }
  // Reversed, so that where a node has several notices the first, which is the gravest, wins.
  const flagged = state.notices.filter(({ kind }) => kind in FLAGS).reverse();
  return {
    orderOf,
    classOf: (tensor) => palette.classOf(orderOf(tensor).key),
    copiesAt,
    scale: BY_BYTES,
    largestCopy: state.copies.reduce((most, copy) => Math.max(most, copy.bytes ?? 0), 1),
    flags: new Map(flagged.map(({ box, kind }) => [box, kind])),
    padded: new Map(state.padded.map((entry) => [entry.tensor, entry])),
    pruned: new Set(state.pruned),
    ambiguous: new Set(state.ambiguous),
    pinned: new Set(state.pins.map((pin) => pin.tensor)),
    changed: settled ? new Map([...settled.fresh].map((tensor) => [tensor, ""])) : (changes?.tensors ?? new Map()),
    flashes: true,
    editedBox: settled?.box ?? editedBox ?? 0,
  };
}
