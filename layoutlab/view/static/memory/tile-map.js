// The real tiles of a tensor's two innermost axes, each filled as far as it has elements.

import { html } from "../shared/dom.js";
import { axisName, grouped } from "./memory-words.js";

const MOST_TILES_ALONG = 3;

/** How many elements each tile has along one axis. Null stands for the full tiles that are left out. */
function fillsAlong(size, side) {
  const count = Math.ceil(size / side);
  const full = count > MOST_TILES_ALONG ? [side, null] : Array(count - 1).fill(side);
  return [...full, size - (count - 1) * side];
}

function tilesTitle(spec, axes, sizes, sides) {
  const [down, across] = [0, 1].map((way) => Math.ceil(sizes[way] / sides[way]));
  const isPlain = spec.shape.length < 2 || (String(spec.order) === "0,1" && !spec.names);
  const names = isPlain ? "" : ` (${axes.map((axis) => axisName(spec, axis)).join(" by ")})`;
  const subject = `${spec.shape.length > 2 ? "Each" : "The"} ${sizes.join("×")} matrix${names}`;
  const count = `${grouped(down * across)} ${down * across === 1 ? "tile" : "tiles"} of ${sides.join("×")}`;
  const places = down * across > 1 ? `: ${grouped(down)} down and ${grouped(across)} across` : "";
  const isPadded = sizes.some((size, way) => size % sides[way] > 0);
  return `${subject} takes ${count}${places}.${isPadded ? " What is hatched is padding." : ""}`;
}

export function tileMap(spec) {
  const [tile] = spec.tiles;
  if (tile.length > 2) return null;
  const axes = [-2, -1].map((place) => spec.order.at(place));
  const [sizes, sides] = [axes.map((axis) => spec.shape[axis] ?? 1), [tile.at(-2) ?? 1, tile.at(-1)]];
  const [rows, columns] = [0, 1].map((way) => fillsAlong(sizes[way], sides[way]));
  function tileElement(height, width) {
    if (height === null || width === null) return html("span", { class: "more" }, height === null ? "⋮" : "⋯");
    const fill = html("span", { class: "fill" });
    [fill.style.height, fill.style.width] = [`${(100 * height) / sides[0]}%`, `${(100 * width) / sides[1]}%`];
    return html("span", { class: "tile" }, fill, html("b", {}, `${height}×${width}`));
  }
  const grid = html(
    "div",
    { class: "tiles" },
    rows.map((height) => columns.map((width) => tileElement(height, width))),
  );
  grid.style.setProperty("--columns", columns.length);
  return [html("h4", {}, tilesTitle(spec, axes, sizes, sides)), grid];
}
