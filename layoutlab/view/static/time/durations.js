// Times and shares, written as the Python side writes them.

export function formatSeconds(seconds) {
  if (seconds < 0.9995e-3) return `${(seconds * 1e6).toFixed(0)} µs`;
  if (seconds < 0.9995) return `${(seconds * 1e3).toPrecision(3)} ms`;
  return `${seconds.toFixed(seconds < 9.995 ? 2 : 1)} s`;
}

export const formatShare = (share) => `${(100 * share).toFixed(share < 0.095 ? 1 : 0)}%`;

export const secondsOf = (rows) => rows.reduce((sum, row) => sum + (row.seconds ?? 0), 0);

export const slowestFirst = (rows) => rows.filter((row) => row.seconds).toSorted((a, b) => b.seconds - a.seconds);
