// Times and shares, written as the Python side writes them.

import { fixed } from "../shared/format.js";

export function formatSeconds(seconds) {
  if (seconds < 0.9995e-3) return `${fixed(seconds * 1e6, 0)} µs`;
  const milliseconds = seconds * 1e3;
  if (seconds < 0.9995) return `${fixed(milliseconds, milliseconds < 9.995 ? 2 : milliseconds < 99.95 ? 1 : 0)} ms`;
  return `${fixed(seconds, seconds < 9.995 ? 2 : 1).replace(/\B(?=(\d{3})+\.)/g, ",")} s`;
}

export const formatShare = (share) => `${fixed(100 * share, share < 0.095 ? 1 : 0)}%`;

export const secondsOf = (rows) => rows.reduce((sum, row) => sum + (row.seconds ?? 0), 0);

export const slowestFirst = (rows) => rows.filter((row) => row.seconds).toSorted((a, b) => b.seconds - a.seconds);
