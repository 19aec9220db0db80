// The lines of the model's source that copies come from.

const keyOf = ({ line }) => line?.source && JSON.stringify([line.source, line.library_line]);

/** For each line that copies: its copies, their bytes, and the box of the largest. The costliest line is first. */
export function copiesByLine(copies) {
  const groups = new Map();
  for (const copy of copies.filter(keyOf)) {
    const key = keyOf(copy);
    if (!groups.has(key)) groups.set(key, { line: copy.line, copies: [], bytes: 0, largest: copy });
    const group = groups.get(key);
    group.copies.push(copy);
    group.bytes += copy.bytes ?? 0;
    if (copy.bytes > group.largest.bytes) group.largest = copy;
  }
  return [...groups.values()].map((group) => ({ ...group, box: group.largest.box })).sort((a, b) => b.bytes - a.bytes);
}

export function lineLabel({ source, library_line: inner }) {
  return inner ? `${source} → ${inner}` : source;
}
