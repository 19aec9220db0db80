// The whole model in a corner, with its copies and the part that is in view.

import { svg } from "../shared/dom.js";

const LIMIT = { width: 132, height: 96 };

export function createMinimap(onPick) {
  const [land, dots, lens] = [
    svg("path", { class: "land" }),
    svg("path", { class: "dots" }),
    svg("rect", { class: "lens" }),
  ];
  const element = svg(
    "svg",
    { class: "minimap", "aria-hidden": "true", onpointerdown: pick, onpointermove: pick },
    land,
    dots,
    lens,
  );
  let [size, places] = [null, null];

  function pick(event) {
    if (!event.buttons) return;
    const frame = element.getBoundingClientRect();
    onPick({
      x: ((event.clientX - frame.left) / frame.width) * size.width,
      y: ((event.clientY - frame.top) / frame.height) * size.height,
    });
  }

  return {
    element,
    draw(arrangement) {
      ({ size, places } = arrangement);
      const scale = Math.min(LIMIT.width / size.width, LIMIT.height / size.height);
      element.setAttribute("width", size.width * scale);
      element.setAttribute("height", size.height * scale);
      element.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
      const outlines = arrangement.frames.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`);
      land.setAttribute("d", outlines.join(""));
    },
    paint({ copiesAt }) {
      const spots = new Set([...copiesAt.keys()].map((box) => places[box]));
      const path = [...spots].map(({ x, y }) => `M${x} ${y}h0`).join("");
      if (path !== dots.getAttribute("d")) dots.setAttribute("d", path);
    },
    show(view) {
      for (const [name, value] of Object.entries(view)) lens.setAttribute(name, value);
      element.classList.toggle("hidden", view.width >= size.width && view.height >= size.height);
    },
  };
}
