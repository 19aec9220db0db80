// One tensor's elements, linked to the strip of memory that holds them.

import { html, replaceContent } from "../shared/dom.js";
import { addressOf, cellCount, indicesOf, isCut, levelsOf, miniatureOf, productOf } from "./addresses.js";
import { arithmeticOf, axisName, remarksOn, spellingsOf } from "./memory-words.js";

const HUES = 8;
const HOVER_HINT = "Point at an element or a cell.";

/** The channels if it has any, and else the axis that tells its planes or its rows apart. */
function colouredAxis({ shape, names }) {
  const candidates = [names?.indexOf("C") ?? -1, Math.max(shape.length - 3, 0), ...shape.keys()];
  return candidates.find((axis) => shape[axis] > 1) ?? 0;
}

function cellElement(index, small, axis, text) {
  const cell = html("span", { class: `cell order-${(index[axis] ?? 0) % HUES}` }, text);
  const rest = index.reduce((flat, value, own) => (own === axis ? flat : flat * small.shape[own] + value), 0);
  cell.style.setProperty("--tint", `${14 + (46 * rest * (small.shape[axis] ?? 1)) / productOf(small.shape)}%`);
  return cell;
}

/** A grid for each index of the leading axes. */
function planesOf(small, cells) {
  const [rows, columns] = [small.shape.at(-2) ?? 1, small.shape.at(-1) ?? 1];
  return [...indicesOf(small.shape.slice(0, -2))].map((lead, number) => {
    const grid = html("div", { class: "grid" }, cells.slice(number * rows * columns, (number + 1) * rows * columns));
    grid.style.setProperty("--columns", columns);
    const parts = lead.map((value, axis) => small.shape[axis] > 1 && `${axisName(small, axis)}=${value}`);
    return html("figure", {}, html("figcaption", {}, parts.filter(Boolean).join(" ")), grid);
  });
}

function pictureOf(spec, small) {
  const [levels, axis, arithmetic] = [
    levelsOf(small),
    colouredAxis(small),
    html("code", { class: "arithmetic" }, HOVER_HINT),
  ];
  const strip = Array.from({ length: cellCount(small) }, () =>
    html("span", { class: `cell ${isCut(small) ? "pad" : "gap"}` }),
  );
  const linked = strip.map(() => []);
  const isScaled = small !== spec && isCut(spec);
  let lit = [];
  const elements = [...indicesOf(small.shape)].map((index) => {
    const address = addressOf(small, levels, index);
    const [element, cell] = [0, 1].map(() => cellElement(index, small, axis, small === spec ? address : ""));
    if (!linked[address].length) [strip[address], linked[address]] = [cell, [cell]];
    linked[address].push(element);
    for (const each of [element, cell]) {
      each.addEventListener("pointerenter", () => {
        for (const old of lit) old.classList.remove("lit");
        lit = linked[address];
        for (const one of lit) one.classList.add("lit");
        arithmetic.textContent = (isScaled ? "In the miniature, " : "") + arithmeticOf(isScaled ? small : spec, index);
      });
    }
    return element;
  });
  const miniature = small !== spec && `, in miniature as ${small.shape.join("×")}`;
  return [
    html(
      "h4",
      {},
      "Elements",
      miniature,
      small === spec && ", each with its offset",
      `; a colour for each ${axisName(small, axis)}`,
    ),
    html("div", { class: "planes" }, planesOf(small, elements)),
    html("h4", {}, "Memory, in reading order"),
    html("div", { class: "strip" }, strip),
    arithmetic,
  ];
}

/** `onPin`, if given, is offered an order that the user has made by swapping axes. */
export function createMemoryView(first, onPin) {
  const element = html("div", { class: "memory" });

  function show(spec, focused) {
    const swapper = (place) => {
      const onclick = () => {
        const order = spec.order.toSpliced(place - 1, 2, spec.order[place], spec.order[place - 1]);
        const { shape, names, tiles, blocks, bits } = first;
        show(String(order) === String(first.order) ? first : { shape, names, tiles, blocks, bits, order }, place);
      };
      const title = `Swap ${axisName(spec, spec.order[place - 1])} and ${axisName(spec, spec.order[place])}`;
      return html("button", { class: "swap", title, "aria-label": title, onclick }, "⇄");
    };
    const axes = spec.order.map((axis, place) => [
      place > 0 && swapper(place),
      html("span", { class: "axis" }, html("b", {}, axisName(spec, axis)), ` ${spec.shape[axis]}`),
    ]);
    const small = productOf(spec.shape) > 0 && miniatureOf(spec);
    const pin = onPin && spec !== first && html("button", { onclick: () => onPin(spec.order) }, "Pin this order");
    const spellings = spellingsOf(spec).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]);
    replaceContent(
      element,
      html("div", { class: "picture" }, small ? pictureOf(spec, small) : "It is empty, or has too many axes to draw."),
      html(
        "div",
        { class: "words" },
        html("h4", {}, "Axes, from outermost to innermost"),
        html("div", { class: "axes" }, axes, pin),
        html("dl", {}, spellings),
        remarksOn(spec).map((remark) => html("p", { class: "muted" }, remark)),
      ),
    );
    if (focused) element.querySelectorAll(".swap")[focused - 1].focus({ preventScroll: true });
  }

  show(first);
  return element;
}
