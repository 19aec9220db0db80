// The memory view: a tensor's picture and spellings, and the controls that reorder, slice and tile it.

import { html, replaceContent } from "../shared/dom.js";
import { axisName, remarksOn, spellingsOf } from "./memory-words.js";
import { pictureOf } from "./picture.js";
import { denseCopy, restored, sliced, tilesText, transposed, withTiles } from "./variations.js";

const DENSE_AXES = "Axes in memory, outermost first. ⇄ stores two the other way round.";
const VIEW_AXES = "Axes as they are indexed. It is a view, so ⇄ transposes it and moves nothing.";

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
    html("span", { class: "axis" }, html("b", {}, axisName(whole, axis)), ` ${whole.shape[axis]}`),
  ]);
}

/** The view of one tensor's memory. `onPin`, if given, is offered an order that the user has made by swapping axes. */
export function createMemoryView(first, onPin) {
  // The fields are kept while all else is redrawn, so that typing goes on.
  const [picture, heading, axes] = [html("div", { class: "picture" }), html("h4"), html("div", { class: "axes" })];
  const [facts, buttons] = [html("div"), html("div", { class: "buttons" })];
  const refusal = html("p", { class: "worse", role: "status" });
  const entry = (placeholder) => html("input", { placeholder, spellcheck: "false", oninput: () => show() });
  const [slice, tile] = [entry("1:3, ::2"), entry("2,4")];
  const fields = html("div", { class: "fields" }, html("label", {}, "Slice", slice), html("label", {}, "Tile", tile));
  let [whole, shown] = [first, first];

  function startFrom(spec) {
    [whole, slice.value, tile.value] = [spec, "", tilesText(spec)];
    show();
  }

  function onSwap(spec, place) {
    whole = spec;
    show();
    axes.querySelectorAll(".swap")[place - 1].focus({ preventScroll: true });
  }

  function button(label, spec) {
    const onclick = () => {
      startFrom(spec);
      slice.focus({ preventScroll: true });
    };
    return html("button", { onclick }, label);
  }

  /** Text that cannot be read leaves the last picture in place. */
  function show() {
    try {
      shown = sliced(withTiles(whole, tile.value), slice.value);
      refusal.textContent = "";
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      refusal.textContent = error.message;
    }
    const isUntyped = !slice.value && tile.value === tilesText(first);
    const isReordered = !whole.strides && String(whole.order) !== String(first.order);
    const canPin = onPin && isUntyped && isReordered && whole.shape === first.shape;
    heading.textContent = whole.strides ? VIEW_AXES : DENSE_AXES;
    heading.hidden = whole.shape.length < 2;
    replaceContent(picture, pictureOf(shown));
    replaceContent(axes, axisRow(whole, onSwap));
    replaceContent(
      buttons,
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

  startFrom(first);
  const words = html("div", { class: "words" }, heading, axes, fields, refusal, buttons, facts);
  return html("div", { class: "memory" }, picture, words);
}
