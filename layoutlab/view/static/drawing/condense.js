// The segments as they are once some boxes are folded. Those that hold none keep their places: those that Graphviz
// gave them, or in a large graph those that they get here when they are first shown.

import { placeInLayers } from "./layers.js";
import { nameOnBox } from "./scene.js";

export const COMFORTABLE_UNITS = 7;
const MOST_BUNDLE_LINKS = 4;
const MOST_WIRED_USES = 8;
const BUNDLE_SIZE = [184, 44];
const STUB = { character: 6.4, height: 18 };

export function createCondenser(scene, links) {
  /** A box or a bundle, with the tensors that cross its edge. */
  function unitOf(box, bundle, owners) {
    if (!bundle)
      return { item: { kind: "box", box, size: scene.boxes[box].size }, boxes: [box], reads: links.reads[box] };
    const reads = new Set();
    for (const each of bundle.boxes) {
      for (const tensor of links.reads[each]) if (owners[links.writers[tensor]] !== bundle) reads.add(tensor);
    }
    return { item: { kind: "bundle", bundle, size: BUNDLE_SIZE }, boxes: bundle.boxes, reads: [...reads] };
  }

  function packed(units, run, owners) {
    const [items, edges, sources] = [[], [], new Map()];
    const add = (item) => items.push(item) - 1;
    const stub = (label, item) => add({ ...item, label, size: [label.length * STUB.character + 14, STUB.height] });
    const [enters, leaves] = [run[0].enters, run.at(-1).leaves];
    const wired = new Set([leaves, ...units.flatMap(({ reads }) => reads)]);
    const isHere = (box) => run[0].boxes[0] <= box && box <= run.at(-1).boxes.at(-1);
    const isFar = (tensor) => tensor !== enters && tensor !== leaves && links.readers[tensor].length > MOST_WIRED_USES;
    if (enters !== null) sources.set(enters, add({ kind: "enter", tensor: enters, size: [1, 1] }));
    for (const { item, boxes, reads } of units) {
      const head = add(item);
      let [stubs, loose] = [0, 0];
      for (const tensor of reads) {
        if (isFar(tensor)) sources.delete(tensor);
        if (!sources.has(tensor) && (stubs++ < MOST_BUNDLE_LINKS || !item.bundle)) {
          sources.set(tensor, stub(`↑ ${nameOnBox(scene.tensors[tensor].name)}`, { kind: "stub", tensor }));
        }
        if (sources.has(tensor)) edges.push({ tail: sources.get(tensor), head, tensor, to: item.box ?? -1 });
      }
      for (const tensor of boxes.flatMap((box) => scene.boxes[box].writes)) {
        const outside = links.readers[tensor].filter((box) => !item.bundle || owners[box] !== item.bundle);
        if (item.bundle && (!outside.length || (!wired.has(tensor) && loose++ >= MOST_BUNDLE_LINKS))) continue;
        sources.set(tensor, add({ kind: "tensor", tensor, size: scene.tensors[tensor].size }));
        edges.push({ tail: head, head: sources.get(tensor), tensor });
        const later = tensor === leaves ? [] : outside.filter((box) => isFar(tensor) || !isHere(box));
        if (!later.length) continue;
        const label = `↓ ${later.length} later ${later.length === 1 ? "use" : "uses"}`;
        edges.push({ tail: sources.get(tensor), head: stub(label, { kind: "onward", tensor, box: later[0] }), tensor });
      }
    }
    if (sources.has(leaves)) {
      edges.push({
        tail: sources.get(leaves),
        head: add({ kind: "leave", tensor: leaves, size: [1, 1] }),
        tensor: leaves,
      });
    }
    return {
      title: run.length === 1 && !units.some(({ item }) => item.bundle) ? run[0].title : "",
      backward: run[0].backward,
      ...placeInLayers(items, edges),
    };
  }

  return (bundles) => {
    const owners = new Array(scene.boxes.length).fill(null);
    for (const bundle of bundles) for (const box of bundle.boxes) owners[box] = bundle;
    const segments = [];
    let [run, units, outputs, open] = [[], [], [], null];
    const flush = () => {
      if (units.length) segments.push(packed(units, run, owners));
      [run, units] = [[], []];
    };
    for (const segment of scene.segments) {
      const { boxes } = segment;
      if (!open && !boxes.some((box) => owners[box])) {
        flush();
        if (!segment.items)
          Object.assign(
            segment,
            packed(
              boxes.map((box) => unitOf(box)),
              [segment],
              owners,
            ),
          );
        segments.push(segment);
        continue;
      }
      if (!open && run.length && run[0].backward !== segment.backward) flush();
      run.push(segment);
      for (const box of boxes) {
        open = owners[box] ?? open;
        if (open && scene.boxes[box].kind === "output") outputs.push(unitOf(box));
        else if (!owners[box]) units.push(unitOf(box));
        else if (box === open.boxes.at(-1)) {
          units.push(unitOf(box, open, owners), ...outputs);
          [outputs, open] = [[], null];
        }
      }
      if (!open && units.length >= COMFORTABLE_UNITS) flush();
    }
    flush();
    return segments;
  };
}
