// Which box writes each tensor, which read it, and the walks along those links.

export function createLinks(scene) {
  const writers = [];
  const readers = scene.tensors.map(() => []);
  const reads = scene.boxes.map((box) => (box.reads.length > 1 ? [...new Set(box.reads)] : box.reads));
  scene.boxes.forEach((box, index) => {
    for (const tensor of box.writes) writers[tensor] = index;
    for (const tensor of reads[index]) readers[tensor].push(index);
  });
  const producers = (box) => reads[box].map((tensor) => writers[tensor]);
  const consumers = (box) => scene.boxes[box].writes.flatMap((tensor) => readers[tensor]);

  function reach(box, next) {
    const found = new Set([box]);
    for (const each of found) for (const other of next(each)) found.add(other);
    return found;
  }

  return { writers, readers, reads, producers, consumers, reach };
}
