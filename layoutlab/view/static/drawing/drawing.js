// The graph on its canvas. Only segments in view are mounted, and an edit repaints them without moving anything.

import { html, replaceContent, setClass, svg } from "../shared/dom.js";
import { arrange } from "./arrange.js";
import { createMinimap } from "./minimap.js";
import { createSegment } from "./segment.js";
import { createViewport } from "./viewport.js";

const MOST_MOUNTED_ITEMS = 3000;
const MOST_EXPORTED_ITEMS = 12000;
const SMALLEST_LEGIBLE_SCALE = 0.42;
const FRAME_CHARACTER = 6.2;

function boxIn({ items }) {
  const { box, bundle } = items.find(({ kind }) => kind === "box" || kind === "bundle");
  return bundle?.boxes[0] ?? box;
}

/** A segment's frame. `group` is what the frame's button folds, if anything. */
function frameElement({ segment, x, y, width, height }, group, onFold) {
  const [room, whole] = [Math.floor((width - 44) / FRAME_CHARACTER), segment.title || (group?.title ?? "")];
  const title = whole.length > room ? `…${whole.slice(1 - room)}` : whole;
  const onclick = (event) => {
    event.stopPropagation();
    onFold(group, boxIn(segment));
  };
  const button =
    group &&
    svg(
      "g",
      { class: "fold", transform: `translate(${x + width - 14} ${y + 13})`, onclick },
      svg("circle", { r: 8 }),
      svg("path", { d: "M-4 0h8" }),
      svg("title", {}, `Fold ${group.title}`),
    );
  return {
    outline: svg("rect", { class: segment.backward ? "frame backward" : "frame", x, y, width, height, rx: 10 }),
    title: [svg("text", { class: "frame-title", x: x + 10, y: y + 15 }, title), button],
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

const itemCount = (frames) => frames.reduce((count, frame) => count + frame.segment.items.length, 0);

export function createDrawing(scene, links, { groupOf, onSelect, onJump, onOpen, onFold }) {
  const [contents, world, mounted] = [svg("g"), svg("g"), new Map()];
  const canvas = html(
    "div",
    { class: "canvas", tabindex: 0, role: "application", "aria-label": "The graph. Press ? for its keys." },
    svg("svg", { width: "100%", height: "100%" }, world),
  );
  let [arrangement, frames, connectors, paint, highlight] = [null, new Map(), [], null, { marks: new Map() }];

  let seen = null;

  function mount(wanted) {
    for (const [frame, segment] of mounted) {
      if (wanted.has(frame)) continue;
      segment.element.remove();
      mounted.delete(frame);
    }
    for (const frame of wanted) {
      if (mounted.has(frame)) continue;
      const segment = createSegment(frame, scene, links.writers, onOpen);
      if (paint) segment.paint({ ...paint, flashes: false });
      segment.highlight(highlight);
      contents.append(segment.element);
      mounted.set(frame, segment);
    }
  }

  const minimap = createMinimap((point) => viewport.centreOn(point));
  const viewport = createViewport(canvas, {
    onChange({ x, y, scale }, view) {
      world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
      canvas.classList.toggle("far", scale < SMALLEST_LEGIBLE_SCALE);
      seen = view;
      minimap.show(view);
      const inView = arrangement.frames.filter((frame) => isInView(frame, view));
      canvas.classList.toggle("outlines-only", itemCount(inView) > MOST_MOUNTED_ITEMS);
      mount(new Set(itemCount(inView) > MOST_MOUNTED_ITEMS ? [] : inView));
    },
  });

  function repaint() {
    for (const { element, tensor, wraps } of connectors) {
      setClass(element, `edge ${paint.classOf(tensor)} ${wraps ? "wraps" : ""}`);
    }
    const copying = new Set([...paint.copiesAt.keys()].map((box) => arrangement.places[box].frame));
    for (const [frame, { outline }] of frames) outline.classList.toggle("copying", copying.has(frame));
    for (const segment of mounted.values()) segment.paint(paint);
    minimap.paint(paint);
  }

  canvas.addEventListener("click", (event) => {
    const hit = event.target.closest("[data-box]");
    const leads = hit && (hit.hasAttribute("data-jump") || canvas.classList.contains("far"));
    (leads ? onJump : onSelect)(hit && Number(hit.dataset.box));
  });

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
    focus: () => canvas.focus({ preventScroll: true }),
    isFolded: (box) => arrangement.places[box].isFolded,
    reveal: (box, onlyIfOutside) => viewport.reveal(arrangement.places[box], onlyIfOutside),
    dispose: viewport.dispose,
    /** The box nearest to the middle of the view. */
    middleBox() {
      const distance = ({ x, y }) => Math.hypot(x - seen.x - seen.width / 2, y - seen.y - seen.height / 2);
      const { places } = arrangement;
      return places.reduce((best, place, box) => (seen && distance(place) < distance(places[best]) ? box : best), 0);
    },
    /** Draws these segments. The box `anchor`, whose number `was` another in the last scene, stays put on the screen. */
    show(segments, anchor, was = anchor) {
      const from = anchor === undefined ? null : arrangement.places[was];
      arrangement = arrange(segments);
      frames = new Map(arrangement.frames.map((frame) => [frame, frameElement(frame, groupOf(frame.segment), onFold)]));
      connectors = arrangement.connectors.map((connector) => ({
        ...connector,
        element: svg("g", {}, svg("path", { class: "line", d: connector.path })),
      }));
      mount(new Set());
      const [outlines, titles] = ["outline", "title"].map((part) => [...frames.values()].map((frame) => frame[part]));
      replaceContent(
        world,
        outlines,
        connectors.map(({ element }) => element),
        titles,
        contents,
      );
      minimap.draw(arrangement);
      if (paint) repaint();
      viewport.setDrawing(arrangement.size, arrangement.places[anchor ?? 0], from);
    },
    paint(next) {
      paint = next;
      if (paint) repaint();
    },
    highlight(next) {
      highlight = next;
      canvas.classList.toggle("dimmed", Boolean(next.dims));
      for (const segment of mounted.values()) segment.highlight(highlight);
    },
    /** Hands `use` each frame with its elements, mounted or not. Gives null if the drawing is too large for that. */
    inFrames(use) {
      if (itemCount(arrangement.frames) > MOST_EXPORTED_ITEMS) return null;
      return use(
        arrangement.frames.map((frame) => {
          const [{ outline, title }, segment] = [frames.get(frame), createSegment(frame, scene, links.writers, onOpen)];
          segment.paint({ ...paint, flashes: false });
          return { frame, elements: [outline, title[0], segment.element] };
        }),
      );
    },
    /** Hands `use` the whole drawing, mounted and legible. Gives null if it is too large for that. */
    whole(use) {
      if (itemCount(arrangement.frames) > MOST_EXPORTED_ITEMS) return null;
      canvas.classList.remove("far", "outlines-only");
      mount(new Set(arrangement.frames));
      const result = use(world, arrangement.size, getComputedStyle(canvas).backgroundColor);
      viewport.zoom(1);
      return result;
    },
  };
}
