// Which boxes are hidden inside a folded one: by module, function and fusion, or because they are far from any copy.

import { COMFORTABLE_UNITS } from "./condense.js";
import { nameOnBox, numbersFrom } from "./scene.js";

const MOST_SHOWN_AT_FIRST = 1500;
const FEW_ENOUGH = 300;
const SHORTEST_HIDDEN_RUN = 2;

export function createFolding(scene, links) {
  const groups = scene.groups.map((group) => ({ ...group, label: nameOnBox(group.title) }));
  for (const group of groups) group.depth = group.parent === null ? 0 : groups[group.parent].depth + 1;
  const keys = groups.map(({ title, first, depth }) => [depth, title, scene.boxes[first].name].join());
  const deepest = groups.reduce((most, group) => Math.max(most, group.depth + 1), 0);
  const isInner = (box) => scene.boxes[box].kind !== "input" && scene.boxes[box].kind !== "output";
  const membersOf = ({ first, last }) => numbersFrom(first, last + 1).filter(isInner);
  const around = (box) => (isInner(box) ? groups.filter(({ first, last }) => first <= box && box <= last) : []);
  let [folded, depth, nearCopies] = [new Set(), deepest, null];

  function foldedGroups() {
    const isHidden = [];
    for (const { id, parent } of groups) isHidden[id] = parent !== null && (isHidden[parent] || folded.has(parent));
    return groups
      .filter(({ id }) => folded.has(id) && !isHidden[id])
      .map((g) => ({ ...g, within: groups[g.parent]?.label, boxes: membersOf(g) }));
  }

  function runsFarFromCopies() {
    const runs = [[]];
    let shown = 0;
    for (const { boxes } of scene.segments) {
      // A run that ends with its segment lets the drawing be cut there.
      if (shown >= COMFORTABLE_UNITS) {
        runs.push([]);
        shown = 0;
      }
      for (const box of boxes) {
        if (nearCopies.has(box)) {
          runs.push([]);
          shown++;
        } else if (isInner(box)) runs.at(-1).push(box);
      }
    }
    const title = "no copies";
    return runs.filter((boxes) => boxes.length >= SHORTEST_HIDDEN_RUN).map((boxes) => ({ title, label: title, boxes }));
  }

  const bundles = () => (nearCopies ? runsFarFromCopies() : foldedGroups());
  const shownCount = () => bundles().reduce((count, { boxes }) => count - boxes.length + 1, scene.boxes.length);

  function setDepth(wanted) {
    [depth, nearCopies] = [Math.min(Math.max(wanted, 0), deepest), null];
    const keepsFusions = wanted <= deepest;
    folded = new Set(groups.filter((g) => g.depth >= depth || (g.isFusion && keepsFusions)).map(({ id }) => id));
  }

  setDepth(deepest);
  if (shownCount() > MOST_SHOWN_AT_FIRST) while (depth > 0 && shownCount() > FEW_ENOUGH) setDepth(depth - 1);

  return {
    /** The folded groups. Each has a `title`, a `label`, and the `boxes` that it stands for. */
    bundles,
    /** The groups that a box is in, outermost first. */
    around,
    canFold: groups.length > 0,
    isNearCopies: () => nearCopies !== null,
    /** Folds one level more or less, passing over those that change nothing. */
    changeDepth(step) {
      const before = shownCount();
      do setDepth(depth + step);
      while (shownCount() === before && depth > 0 && depth < deepest);
      if (step > 0 && shownCount() === before) setDepth(deepest + 1);
    },
    /** What `resume` needs to fold another scene of this model alike. */
    memento: () => ({ depth, folded: new Set([...folded].map((id) => keys[id])), nearCopies }),
    resume(old, renumbered) {
      depth = Math.min(old.depth, deepest + 1);
      folded = new Set(groups.filter(({ id }) => old.folded.has(keys[id])).map(({ id }) => id));
      nearCopies = old.nearCopies && new Set([...old.nearCopies].map(renumbered));
    },
    fold(group) {
      nearCopies = null;
      folded.add(group.id);
    },
    open(bundle) {
      if (nearCopies) for (const box of bundle.boxes) nearCopies.add(box);
      else folded.delete(bundle.id);
    },
    reveal(box) {
      if (nearCopies) nearCopies.add(box);
      else for (const { id } of around(box)) folded.delete(id);
    },
    /** Shows only what is near these boxes; or with null, the groups again. */
    keepNear(boxes) {
      nearCopies = boxes && new Set(boxes.flatMap((box) => [box, ...links.producers(box), ...links.consumers(box)]));
    },
  };
}
