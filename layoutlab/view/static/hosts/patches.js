// A state, from another and the patch that `overlay.py` makes. What does not change stays the same object.

function patchedCopies(copies, removed, added) {
  if (removed.length + added.length === 0) return copies;
  const [gone, result] = [new Set(removed), []];
  let next = 0;
  const addDue = () => {
    while (added[next]?.[0] === result.length) result.push(added[next++][1]);
  };
  copies.forEach((copy, place) => {
    addDue();
    if (!gone.has(place)) result.push(copy);
  });
  addDue();
  return result;
}

export function patchedState(whole, patch) {
  const { head, orders = [], padded = [], removed = [], added = [] } = patch ?? {};
  const state = { ...whole, orders: [...whole.orders], tensorOrders: whole.tensorOrders.slice() };
  for (const [tensor, order] of orders) state.tensorOrders[tensor] = state.orders.push(order) - 1;
  const changed = new Set(orders.map(([tensor]) => tensor));
  const stillPadded = whole.padded.filter(({ tensor }) => !changed.has(tensor));
  state.padded = [...stillPadded, ...padded].sort((a, b) => a.tensor - b.tensor);
  return { ...state, copies: patchedCopies(whole.copies, removed, added), ...head };
}
