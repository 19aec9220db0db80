// What the drawing needs of a state, looked up by tensor and by box.

export const FLAGS = ["error", "unmodelled", "unsure"];

const spelling = (state, tensor) => state.orders[state.tensorOrders[tensor]].digits;

export function paintFor(state, previous, palette, editedBox) {
  const orderOf = (tensor) => state.orders[state.tensorOrders[tensor]];
  const copiesAt = new Map();
  for (const copy of state.copies) copiesAt.set(copy.box, [...(copiesAt.get(copy.box) ?? []), copy]);
  // Reversed, so that where a node has several notices the first, which is the gravest, wins.
  const flagged = state.notices.filter(({ kind }) => FLAGS.includes(kind)).reverse();
  const tensors = [...state.tensorOrders.keys()];
  return {
    orderOf,
    classOf: (tensor) => palette.classOf(orderOf(tensor).key),
    copiesAt,
    largestCopy: state.copies.reduce((most, copy) => Math.max(most, copy.bytes ?? 0), 1),
    flags: new Map(flagged.map(({ box, kind }) => [box, kind])),
    padded: new Map(state.padded.map((entry) => [entry.tensor, entry])),
    pruned: new Set(state.pruned),
    ambiguous: new Set(state.ambiguous),
    pinned: new Set(state.pins.map((pin) => pin.tensor)),
    changed: new Set(
      previous ? tensors.filter((tensor) => spelling(state, tensor) !== spelling(previous, tensor)) : [],
    ),
    editedBox: editedBox ?? 0,
  };
}
