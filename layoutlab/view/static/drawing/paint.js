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

/** What a reader has asked of a tensor that is still undecided. */
const askedOrder = ({ letters, digits }) => ({ key: "", letters: "", digits: `${letters || digits}?` });

/** How a state is painted. While the stepper is open, `settled` has how things stand at its step. */
export function paintFor(state, palette, { changes, editedBox, settled }) {
  const finalOrder = (tensor) => state.orders[state.tensorOrders[tensor]];
  function orderOf(tensor) {
    if (!settled || !finalOrder(tensor).key) return finalOrder(tensor);
    if (settled.orders.has(tensor)) return settled.orders.get(tensor);
    return settled.wanted.has(tensor) ? askedOrder(settled.wanted.get(tensor)) : UNDECIDED;
  }
  const isFinal = (tensor) => orderOf(tensor).digits === finalOrder(tensor).digits;
  const copiesAt = new Map();
  for (const [index, copy] of state.copies.entries()) {
    if (!settled || settled.copies.has(index)) copiesAt.set(copy.box, [...(copiesAt.get(copy.box) ?? []), copy]);
  }
  // Reversed, so that where a node has several notices the first, which is the gravest, wins.
  const flagged = state.notices
    .filter(({ kind, box }) => kind in FLAGS && (!settled || kind !== "error" || settled.boxes.has(box)))
    .reverse();
  return {
    orderOf,
    classOf: (tensor) => palette.classOf(orderOf(tensor).key),
    copiesAt,
    scale: BY_BYTES,
    largestCopy: state.copies.reduce((most, copy) => Math.max(most, copy.bytes ?? 0), 1),
    flags: new Map(flagged.map(({ box, kind }) => [box, kind])),
    padded: new Map(state.padded.filter(({ tensor }) => isFinal(tensor)).map((entry) => [entry.tensor, entry])),
    pruned: new Set(state.pruned),
    ambiguous: new Set(state.ambiguous.filter(isFinal)),
    pinned: new Set(state.pins.map((pin) => pin.tensor)),
    changed: settled ? new Map([...settled.fresh].map((tensor) => [tensor, ""])) : (changes?.tensors ?? new Map()),
    flashes: true,
    isStep: Boolean(settled),
    editedBox: settled?.box ?? editedBox ?? 0,
  };
}
