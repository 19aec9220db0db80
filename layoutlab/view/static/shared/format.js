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

/** A strategy's total, or undefined while the kernel is still solving it. */
export const totalOf = (state, strategy = state.strategy) => state.totals.find((total) => total.strategy === strategy);

/** A copy's two orders, or what moves if they read alike. */
export const changeOf = (copy) => (copy.same ? `${copy.from}, ${copy.same}` : `${copy.from} → ${copy.to}`);
