// Each order's colour and dash pattern. An order keeps them from edit to edit.

export function createPalette() {
  const slots = new Map(ORDER_SLOTS.first.map((key, slot) => [key, slot]));
  let [entries, inUse] = [[], []];

  function freeSlot(counts) {
    const all = [...Array(ORDER_SLOTS.count).keys()];
    const unused = all.find((slot) => ![...slots.values()].includes(slot));
    if (unused !== undefined) return unused;
    const gone = [...slots.keys()].find((key) => !counts.has(key));
    const slot = slots.get(gone);
    slots.delete(gone);
    return slot;
  }

  function classOf(key) {
    if (!key) return "order-none";
    if (key === ORDER_SLOTS.plain) return "order-plain";
    return slots.has(key) ? `order-${slots.get(key)}` : "order-other";
  }

  return {
    classOf,
    /** The orders in use, most frequent first. */
    entries: () => entries,
    inUse: () => inUse,
    update(state) {
      const [uses, counts] = [new Uint32Array(state.orders.length), new Map()];
      for (let tensor = 0; tensor < state.tensorOrders.length; tensor++) uses[state.tensorOrders[tensor]]++;
      state.orders.forEach(({ key }, index) => {
        if (key && uses[index]) counts.set(key, (counts.get(key) ?? 0) + uses[index]);
      });
      inUse = state.orders.filter((_, index) => uses[index]);
      entries = [...counts].map(([key, count]) => ({ key, count })).sort((a, b) => b.count - a.count);
      for (const { key } of entries) {
        const slot = key === ORDER_SLOTS.plain || slots.has(key) ? undefined : freeSlot(counts);
        if (slot !== undefined) slots.set(key, slot);
      }
    },
  };
}
