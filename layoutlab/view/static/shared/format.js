// Byte counts, written as the Python side writes them.

/**
 * `toFixed`, but with Python's rule for a value halfway between two results: the even one.
 * In binary, a value is halfway exactly if it is an odd multiple of 2^-(digits + 1).
 * @param {number} value
 * @param {number} digits
 */
export function fixed(value, digits) {
  const below = Math.floor(value * 10 ** digits);
  const roundsDown = (value * 2 ** (digits + 1)) % 2 === 1 && below % 2 === 0;
  return (roundsDown ? below / 10 ** digits : value).toFixed(digits);
}

export function formatBytes(count) {
  if (count < 1024) return `${count} B`;
  const units = ["KiB", "MiB", "GiB", "TiB"];
  let value = count / 1024;
  while (value >= 1023.5 && units.length > 1) {
    value /= 1024;
    units.shift();
  }
  return `${fixed(value, value >= 99.95 ? 0 : 1)} ${units[0]}`;
}

export const signedBytes = (count) => (count ? `${count > 0 ? "+" : "−"}${formatBytes(Math.abs(count))}` : "±0");

/** A strategy's total, or undefined while the kernel is still solving it. */
export const totalOf = (state, strategy = state.strategy) => state.totals.find((total) => total.strategy === strategy);

/** A copy's two orders, or what moves if they read alike. */
export const changeOf = (copy) => (copy.same ? `${copy.from}, ${copy.same}` : `${copy.from} → ${copy.to}`);
