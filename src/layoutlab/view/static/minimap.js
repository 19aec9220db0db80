// The whole model in a corner, with its copies and the part that is in view.

import { replaceContent, svg } from "./dom.js";

const LIMIT = { width: 132, height: 96 };

export function createMinimap(arrangement, onPick) {
  const { size, frames, places } = arrangement;
  const scale = Math.min(LIMIT.width / size.width, LIMIT.height / size.height);
  const outline = frames.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join("");
  const dots = svg("g");
  const lens = svg("rect", { class: "lens" });

  function pick(event) {
    if (!event.buttons) return;
    const frame = element.getBoundingClientRect();
    onPick({
      x: ((event.clientX - frame.left) / frame.width) * size.width,
      y: ((event.clientY - frame.top) / frame.height) * size.height,
    });
  }

  const element = svg(
    "svg",
    {
      class: "minimap",
      width: size.width * scale,
      height: size.height * scale,
      viewBox: `0 0 ${size.width} ${size.height}`,
      "aria-hidden": "true",
      onpointerdown: pick,
      onpointermove: pick,
    },
    svg("path", { class: "land", d: outline }),
    dots,
    lens,
  );

  return {
    element,
    paint({ copiesAt }) {
      const d = [...copiesAt.keys()].map((box) => `M${places[box].x} ${places[box].y}h0`).join("");
      replaceContent(dots, svg("path", { class: "dots", d }));
    },
    show(view) {
      for (const [name, value] of Object.entries(view)) lens.setAttribute(name, value);
      element.classList.toggle("hidden", view.width >= size.width && view.height >= size.height);
    },
  };
}
