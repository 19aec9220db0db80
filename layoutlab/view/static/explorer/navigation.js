// Where the user is: what is folded, selected, traced and found, and the commands that change those.

import { createCondenser } from "../drawing/condense.js";
import { createDrawing } from "../drawing/drawing.js";
import { createFolding } from "../drawing/folding.js";

export function createNavigation(scene, links, onSelect) {
  let [folding, condense] = [createFolding(scene, links), createCondenser(scene, links)];
  const drawing = createDrawing(scene, links, { groupOf, onSelect: select, onJump: goTo, onOpen: open, onFold: fold });
  let [state, selected, traced, chains, matches] = [null, null, null, [], []];

  let [isSearching, marked] = [false, null];

  /** The smallest group that holds all of a segment. */
  function groupOf({ items }) {
    const boxes = items.flatMap(({ kind, box, bundle }) =>
      kind === "box" ? [box] : bundle ? [bundle.boxes[0], bundle.boxes.at(-1)] : [],
    );
    const inner = boxes.filter((box) => !["input", "output"].includes(scene.boxes[box].kind));
    const isFolded = ({ id }) => items.some(({ bundle }) => bundle?.id === id);
    return inner.length && !folding.isNearCopies()
      ? folding.around(inner[0]).findLast((g) => g.last >= inner.at(-1) && !isFolded(g))
      : undefined;
  }

  const redraw = (anchor, was) => drawing.show(condense(folding.bundles()), anchor, was);

  function highlight() {
    const reached = traced && selected !== null ? links.reach(selected, links[traced]) : [];
    const layers = [
      ["found", matches],
      ["traced", reached],
      ["has", chains[0] ?? []],
      ["needs", chains[1] ?? []],
      ["selected", [selected]],
    ];
    const marks = new Map(layers.flatMap(([mark, boxes]) => [...boxes].map((box) => [box, mark])));
    drawing.highlight({ marks, dims: (traced && selected !== null) || isSearching });
  }

  function select(box) {
    [selected, chains, traced] = [box, [], box === null ? null : traced];
    isSearching = false;
    highlight();
    onSelect(box);
  }

  function reveal(box, onlyIfOutside = false) {
    if (drawing.isFolded(box)) {
      folding.reveal(box);
      redraw(box);
    }
    drawing.reveal(box, onlyIfOutside);
  }

  function goTo(box) {
    if (box === undefined || box === null) return;
    reveal(box);
    select(box);
  }

  function open(bundle) {
    folding.open(bundle);
    redraw(bundle.boxes[0]);
  }

  /** The folded box takes the place of `anchor`. */
  function fold(group, anchor = selected) {
    folding.fold(group);
    redraw(anchor);
    drawing.reveal(anchor, true);
  }

  /**
   * Carries the view over to another scene.
   * `change` replaces the scene, and gives the new number of each old box that is still drawn.
   */
  function changeScene(change) {
    const [memento, middle] = [folding.memento(), drawing.middleBox()];
    const renumbered = change();
    [folding, condense] = [createFolding(scene, links), createCondenser(scene, links)];
    folding.resume(memento, renumbered);
    [selected, chains, matches] = [renumbered(selected) ?? null, [], []];
    marked = null;
    drawing.paint(null);
    redraw(renumbered(middle), middle);
    highlight();
  }

  /** The copies that the drawing marks: the plan's, or by time those that ran. */
  const copies = () => [...(marked?.copiesAt.values() ?? [])].flat();

  function paint(next) {
    const hasOtherUnit = marked && !next.isStep && next.scale !== marked.scale;
    if (!next.isStep) marked = next;
    drawing.paint(next);
    if (hasOtherUnit) keepNearCopies();
  }

  function keepNearCopies() {
    if (!folding.isNearCopies()) return;
    folding.keepNear([...notable(), ...(selected === null ? [] : [selected])]);
    redraw(selected ?? drawing.middleBox());
  }

  const notable = () =>
    [...copies(), ...state.notices.filter(({ kind }) => kind === "error")]
      .map(({ box }) => box)
      .filter((box) => box !== null);

  function stepThroughCopies(step) {
    const largestFirst = copies().toSorted((a, b) => marked.scale.of(b) - marked.scale.of(a));
    const boxes = [...new Set(largestFirst.map(({ box }) => box))];
    const place = boxes.indexOf(selected);
    goTo(boxes.at(place < 0 ? Math.min(step, 0) : (place + step) % boxes.length));
  }

  function refold(change) {
    change();
    redraw(selected ?? undefined);
    if (selected !== null) drawing.reveal(selected, true);
  }

  function trace(way) {
    traced = traced === way ? null : way;
    highlight();
  }

  const [hasCopies, hasSelection] = [() => marked?.copiesAt.size > 0, () => selected !== null];
  const tracing = (key, way) => ({
    key,
    title: `Trace all its ${way}`,
    run: () => trace(way),
    isEnabled: hasSelection,
  });
  const depth = (key, label, title, step) => ({
    key,
    label,
    title,
    joins: step > 0,
    run: () => refold(() => folding.changeDepth(step)),
    isEnabled: () => folding.canFold,
  });
  const commands = [
    { key: "p", label: "‹", title: "Previous copy", run: () => stepThroughCopies(-1), isEnabled: hasCopies },
    {
      key: "n",
      label: "Copy ›",
      title: "Next copy, largest first",
      joins: true,
      run: () => stepThroughCopies(1),
      isEnabled: hasCopies,
    },
    {
      key: "c",
      label: "Only copies",
      title: "Show only the copies and their neighbours",
      run: () => refold(() => folding.keepNear(folding.isNearCopies() ? null : notable())),
      isOn: () => folding.isNearCopies(),
    },
    depth("[", "Fold", "Fold one level", -1),
    depth("]", "Unfold", "Unfold one level", 1),
    {
      key: "f",
      title: "Fold the node's module",
      run: () => fold(folding.around(selected).at(-1)),
      isEnabled: () => hasSelection() && folding.around(selected).length > 0,
    },
    { key: "k", title: "Go to its producer", run: () => goTo(links.producers(selected)[0]), isEnabled: hasSelection },
    { key: "j", title: "Go to its consumer", run: () => goTo(selected === null ? 0 : links.consumers(selected)[0]) },
    tracing("u", "producers"),
    tracing("d", "consumers"),
    { key: "Escape", title: "Select nothing, and leave", run: () => select(null) },
  ];

  redraw();
  return {
    drawing: { ...drawing, paint },
    commands,
    goTo,
    select,
    reveal,
    fold,
    trace,
    changeScene,
    around: (box) => folding.around(box),
    selected: () => selected,
    traced: () => traced,
    update(next) {
      state = next;
      keepNearCopies();
    },
    /** The boxes of what the tensor has, and of what is needed. */
    light(both) {
      chains = both;
      highlight();
    },
    mark(found, isTyped) {
      [matches, isSearching] = [found, isTyped && found.length > 0];
      highlight();
    },
  };
}
