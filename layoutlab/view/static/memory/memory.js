// The memory view: a tensor's picture and spellings, and the controls that reorder, slice and tile it.

import { html, replaceContent } from "../shared/dom.js";
import { miniatureOf, productOf } from "./addresses.js";
import { lineLength } from "./cache.js";
import { axisName, remarksOn, spellingsOf } from "./memory-words.js";
import { pictureOf } from "./picture.js";
import { denseCopy, restored, sliced, sliceHint, tileHint, tilesText, transposed, withTiles } from "./variations.js";
import { createWalker } from "./walk.js";

const DENSE_AXES = "Axes in memory, outermost first. ⇄ stores two the other way round.";
const VIEW_AXES = "Axes as they are indexed. It is a view, so ⇄ transposes it and moves nothing.";
const NO_WALK =
  "Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.";
const USUAL_CAPACITY = 4;

/** A view cannot be stored otherwise, since its memory is another's. */
function axisRow(whole, onSwap) {
  const axes = whole.strides ? [...whole.shape.keys()] : whole.order;
  const swapper = (place) => {
    const title = `Swap ${axisName(whole, axes[place - 1])} and ${axisName(whole, axes[place])}`;
    const onclick = () => onSwap(whole.strides ? transposed(whole, place) : restored(whole, place), place);
    return html("button", { class: "swap", title, "aria-label": title, onclick }, "⇄");
  };
  return axes.map((axis, place) => [
    place > 0 && swapper(place),
    html("span", { class: "axis" }, html("b", {}, axisName(whole, axis)), `: ${whole.shape[axis]}`),
  ]);
}

/** A field's example is one that works on what is shown. Where none would, the field is off, and says why. */
function offer(input, { example, refusal }) {
  input.placeholder = example ?? "not here";
  input.title = refusal ?? "";
  input.disabled = example === undefined && !input.value;
}

/**
 * The view of one tensor's memory. `onPin`, if given, is offered an order that the user has made by swapping axes.
 * With `kept` it can also walk the cache lines. It then starts from `kept.state`, writes the user's changes into that,
 * and calls `kept.onChange` after each.
 */
export function createMemoryView(first, onPin, kept) {
  const state = kept?.state ?? {};
  // The fields are kept while all else is redrawn, so that typing goes on.
  const [picture, heading, axes] = [html("div", { class: "picture" }), html("h4"), html("div", { class: "axes" })];
  const [facts, buttons, walking] = [html("div"), html("div", { class: "buttons" }), html("div")];
  const refusal = html("p", { class: "worse", role: "status" });
  const [slice, tile] = [0, 1].map(() => html("input", { spellcheck: "false", oninput: change }));
  const fields = html("div", { class: "fields" }, html("label", {}, "Slice", slice), html("label", {}, "Tile", tile));
  const cache = html("button", { onclick: toggleWalk }, "Cache lines");
  let [whole, shown] = [state.whole ?? first, state.shown ?? first];
  let walker = state.walk && createWalker(state.walk, kept.onChange);

  function change() {
    show();
    Object.assign(state, { whole: whole === first ? null : whole, shown, slice: slice.value, tile: tile.value });
    kept?.onChange();
  }

  function toggleWalk() {
    state.walk = state.walk ? null : { way: "rows", capacity: USUAL_CAPACITY, done: 0 };
    walker = state.walk && createWalker(state.walk, kept.onChange);
    change();
    cache.focus({ preventScroll: true });
  }

  function onSwap(spec, place) {
    whole = spec;
    change();
    axes.querySelectorAll(".swap")[place - 1].focus({ preventScroll: true });
  }

  function button(label, spec) {
    const onclick = () => {
      [whole, slice.value, tile.value] = [spec, "", tilesText(spec)];
      change();
      (slice.disabled ? tile : slice).focus({ preventScroll: true });
    };
    return html("button", { onclick }, label);
  }

  function showPicture() {
    // A miniature's cells are not the real ones, so it has no true lines.
    const canWalk = productOf(shown.shape) > 0 && miniatureOf(shown) === shown;
    const { content, mark } = pictureOf(shown, walker && canWalk ? lineLength(shown) : undefined);
    replaceContent(picture, content);
    cache.setAttribute("aria-pressed", String(Boolean(walker)));
    replaceContent(walking, walker && (canWalk ? walker.element : html("p", { class: "muted" }, NO_WALK)));
    if (walker && canWalk) walker.follow(shown, mark);
  }

  /** Text that cannot be read leaves the last picture in place. */
  function show() {
    let tiled = whole;
    try {
      tiled = withTiles(whole, tile.value);
      shown = sliced(tiled, slice.value);
      refusal.textContent = "";
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      refusal.textContent = error.message;
    }
    offer(slice, sliceHint(tiled));
    offer(tile, tileHint(shown));
    const isUntyped = !slice.value && tile.value === tilesText(first);
    const isReordered = !whole.strides && String(whole.order) !== String(first.order);
    const canPin = onPin && isUntyped && isReordered && whole.shape === first.shape;
    heading.textContent = whole.strides ? VIEW_AXES : DENSE_AXES;
    heading.hidden = whole.shape.length < 2;
    showPicture();
    replaceContent(axes, axisRow(whole, onSwap));
    replaceContent(
      buttons,
      kept && cache,
      canPin && html("button", { onclick: () => onPin(whole.order) }, "Pin this order"),
      shown.strides && button("Copy it", denseCopy(shown)),
      (whole !== first || !isUntyped) && button("Start again", first),
    );
    replaceContent(
      facts,
      html(
        "dl",
        {},
        spellingsOf(shown).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
      ),
      remarksOn(shown).map((remark) => html("p", { class: "muted" }, remark)),
    );
  }

  [slice.value, tile.value] = [state.slice ?? "", state.tile ?? tilesText(first)];
  show();
  const words = html("div", { class: "words" }, walking, heading, axes, fields, refusal, buttons, facts);
  return html("div", { class: "memory" }, picture, words);
}
