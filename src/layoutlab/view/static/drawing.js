// The graph on its canvas. Only segments in view are mounted, and an edit repaints them without moving anything.

import { arrange } from "./arrange.js";
import { html, svg } from "./dom.js";
import { createMinimap } from "./minimap.js";
import { createSegment } from "./segment.js";
import { createViewport } from "./viewport.js";

const MOST_MOUNTED_ITEMS = 3000;
const SMALLEST_LEGIBLE_SCALE = 0.42;
const FRAME_CHARACTER = 6.2;

function frameElement({ segment, x, y, width, height }) {
  const room = Math.floor((width - 20) / FRAME_CHARACTER);
  const title = segment.title.length > room ? `…${segment.title.slice(1 - room)}` : segment.title;
  return {
    outline: svg("rect", { class: "frame", x, y, width, height, rx: 10 }),
    title: svg("text", { class: "frame-title", x: x + 10, y: y + 15 }, title),
  };
}

function isInView(frame, view) {
  const [slackX, slackY] = [view.width / 4, view.height / 4];
  return (
    frame.x < view.x + view.width + slackX &&
    frame.x + frame.width > view.x - slackX &&
    frame.y < view.y + view.height + slackY &&
    frame.y + frame.height > view.y - slackY
  );
}

export function createDrawing(scene, { ownsWheel, onSelect }) {
  const arrangement = arrange(scene);
  const writers = [];
  for (const [index, box] of scene.boxes.entries()) for (const tensor of box.writes) writers[tensor] = index;

  const frames = new Map(arrangement.frames.map((frame) => [frame, frameElement(frame)]));
  const connectors = arrangement.connectors.map((connector) => ({
    ...connector,
    element: svg("g", {}, svg("path", { class: "line", d: connector.path })),
  }));
  const contents = svg("g");
  const world = svg(
    "g",
    {},
    [...frames.values()].map((frame) => frame.outline),
    connectors.map((connector) => connector.element),
    [...frames.values()].map((frame) => frame.title),
    contents,
  );
  const canvas = html(
    "div",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "The graph. Arrow keys pan; +, - and 0 zoom." },
    svg("svg", { width: "100%", height: "100%" }, world),
  );

  const mounted = new Map();
  let paint = null;
  let highlight = { selected: null, chains: new Set() };

  function mountInView(view) {
    const inView = arrangement.frames.filter((frame) => isInView(frame, view));
    const itemCount = inView.reduce((count, frame) => count + frame.segment.items.length, 0);
    const wanted = new Set(itemCount > MOST_MOUNTED_ITEMS ? [] : inView);
    canvas.classList.toggle("outlines-only", wanted.size < inView.length);
    for (const [frame, segment] of mounted) {
      if (wanted.has(frame)) continue;
      segment.element.remove();
      mounted.delete(frame);
    }
    for (const frame of wanted) {
      if (mounted.has(frame)) continue;
      const segment = createSegment(frame, scene, writers);
      segment.paint({ ...paint, changed: new Set() });
      segment.highlight(highlight);
      contents.append(segment.element);
      mounted.set(frame, segment);
    }
  }

  const minimap = createMinimap(arrangement, (point) => viewport.centreOn(point));
  const viewport = createViewport(canvas, arrangement.size, {
    ownsWheel,
    onChange({ x, y, scale }, view) {
      world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
      canvas.classList.toggle("far", scale < SMALLEST_LEGIBLE_SCALE);
      minimap.show(view);
      mountInView(view);
    },
  });
  const reveal = (box) => viewport.reveal(arrangement.places[box]);

  canvas.addEventListener("click", (event) => {
    const hit = event.target.closest("[data-box]");
    const box = hit && Number(hit.dataset.box);
    if (hit && (hit.hasAttribute("data-jump") || canvas.classList.contains("far"))) reveal(box);
    onSelect(box);
  });
  canvas.addEventListener("keydown", (event) => event.key === "Escape" && onSelect(null));

  const control = (label, title, onclick) => html("button", { title, "aria-label": title, onclick }, label);
  const controls = html(
    "div",
    { class: "zoom" },
    control("+", "Zoom in", () => viewport.zoom(1.4)),
    control("−", "Zoom out", () => viewport.zoom(1 / 1.4)),
    control("Fit", "Fit the whole graph", viewport.fit),
  );

  return {
    element: html("div", { class: "drawing" }, canvas, minimap.element, controls),
    writers,
    reveal,
    dispose: viewport.dispose,
    paint(next) {
      paint = next;
      for (const { element, tensor, wraps } of connectors) {
        element.setAttribute("class", `wire ${paint.classOf(tensor)} ${wraps ? "wraps" : ""}`);
      }
      const copying = new Set([...paint.copiesAt.keys()].map((box) => arrangement.places[box].frame));
      for (const [frame, { outline }] of frames) outline.classList.toggle("copying", copying.has(frame));
      for (const segment of mounted.values()) segment.paint(paint);
      minimap.paint(paint);
    },
    highlight(next) {
      highlight = next;
      for (const segment of mounted.values()) segment.highlight(highlight);
    },
  };
}
