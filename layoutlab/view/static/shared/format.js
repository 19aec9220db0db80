// Byte counts, written as the Python side writes them.

export function formatBytes(count) {
  if (count < 1024) return `${count} B`;
  const units = ["KiB", "MiB", "GiB", "TiB"];
  let value = count / 1024;
  while (value >= 1023.5 && units.length > 1) {
    value /= 1024;
    units.shift();
  }
  return `${value.toFixed(value >= 99.95 ? 0 : 1)} ${units[0]}`;
}

export const signedBytes = (count) => (count ? `${count > 0 ? "+" : "−"}${formatBytes(Math.abs(count))}` : "±0");

/** Undefined while the kernel is still solving that strategy. */
export const totalOf = (state, strategy = state.strategy) => state.totals.find((total) => total.strategy === strategy);

/** Where both orders read alike, it says what moves. */
export const changeOf = (copy) => (copy.same ? `${copy.from}, ${copy.same}` : `${copy.from} → ${copy.to}`);
