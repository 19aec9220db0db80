// The scene, from the outline that `scene.py` sends.

const LONGEST_NAME = 21;

/** The end of a long name tells the most. */
export const nameOnBox = (name) => (name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name);

export function numbersFrom(first, stop) {
  const numbers = [];
  for (let number = first; number < stop; number++) numbers.push(number);
  return numbers;
}

/** A segment that Graphviz has placed also has its `size`, `items` and `edges`. */
export function sceneFrom({ boxes, looks, tensors, types, typeOf, groups, segments, placed, ...facts }) {
  let written = 0;
  function boxFrom(row) {
    const [kind, title, label, size] = looks[row[0]];
    const writes = numbersFrom(written, written + row[2]);
    written += writes.length;
    return { kind, title, label, size, name: row[1], writes, reads: row.slice(3) };
  }
  function tensorFrom(name, number) {
    const [type, bytes, shape, size] = types[typeOf[number]];
    return { name, type, bytes, shape, size };
  }
  const segmentFrom = ([title, stop, backward, enters, leaves], number) => ({
    title,
    backward,
    enters,
    leaves,
    boxes: numbersFrom(segments[number - 1]?.[1] ?? 0, stop),
    ...placed[number],
  });
  return {
    ...facts,
    boxes: boxes.map(boxFrom),
    tensors: tensors.map(tensorFrom),
    groups: groups.map(([title, first, last, parent, isFusion], id) => ({ id, title, first, last, parent, isFusion })),
    segments: segments.map(segmentFrom),
  };
}
