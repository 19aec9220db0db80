// Pan, zoom, pinch and fit.

const MARGIN = 16;
const LARGEST_SCALE = 2.5;
const READABLE_SCALE = 0.9;
const DRAG_THRESHOLD = 4;
const KEY_STEPS = { ArrowLeft: [80, 0], ArrowRight: [-80, 0], ArrowUp: [0, 80], ArrowDown: [0, -80] };

/** The offset that brings a point to the middle, without showing more than a margin beyond the drawing's edge. */
function centred(point, length, room) {
  if (length + 2 * MARGIN <= room) return (room - length) / 2;
  return Math.min(Math.max(room / 2 - point, room - length - 4 * MARGIN), MARGIN);
}

/** Panning and zooming. `onChange` gets the transform and the part of the drawing that is in view. */
export function createViewport(element, { onChange }) {
  let [size, home] = [null, null];
  let [x, y, scale] = [0, 0, 1];
  let isPlaced = false;
  const pointers = new Map();
  let hasDragged = false;

  const fitScale = () =>
    Math.min((element.clientWidth - 2 * MARGIN) / size.width, (element.clientHeight - 2 * MARGIN) / size.height, 1.2);

  function apply() {
    const [width, height] = [element.clientWidth, element.clientHeight];
    // Some of the drawing always stays in view.
    x = Math.min(Math.max(x, 60 - size.width * scale), width - 60);
    y = Math.min(Math.max(y, 60 - size.height * scale), height - 60);
    onChange({ x, y, scale }, { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale });
  }

  function centreOn(point, newScale = scale) {
    scale = newScale;
    x = centred(point.x * scale, size.width * scale, element.clientWidth);
    y = centred(point.y * scale, size.height * scale, element.clientHeight);
    apply();
  }

  function zoom(factor, atX = element.clientWidth / 2, atY = element.clientHeight / 2) {
    const next = Math.min(Math.max(scale * factor, fitScale() * 0.7), LARGEST_SCALE);
    x = atX - ((atX - x) * next) / scale;
    y = atY - ((atY - y) * next) / scale;
    scale = next;
    apply();
  }

  function pan(dx, dy) {
    x += dx;
    y += dy;
    apply();
  }

  const fit = () => centreOn({ x: size.width / 2, y: size.height / 2 }, fitScale());

  function isOutside(point) {
    const [left, top] = [x + point.x * scale, y + point.y * scale];
    return (
      left < 4 * MARGIN ||
      left > element.clientWidth - 4 * MARGIN ||
      top < MARGIN ||
      top > element.clientHeight - 3 * MARGIN
    );
  }

  function start() {
    if (fitScale() >= 0.7) return fit();
    scale = READABLE_SCALE;
    x = Math.max((element.clientWidth - size.width * scale) / 2, MARGIN);
    y = 0;
    if (isOutside(home)) centreOn(home);
    else apply();
  }

  function onWheel(event) {
    const zooms = event.ctrlKey || event.metaKey;
    // The wheel scrolls the page until the drawing has been clicked.
    if (!zooms && !element.matches(":focus-within")) return;
    event.preventDefault();
    const unit = event.deltaMode ? 16 : 1;
    const frame = element.getBoundingClientRect();
    const amount = Math.max(-40, Math.min(40, event.deltaY * unit));
    if (zooms) zoom(Math.exp(-amount / 130), event.clientX - frame.left, event.clientY - frame.top);
    else pan(-event.deltaX * unit, -event.deltaY * unit);
  }

  /** The middle of the pointers that are down, and how far the first two are apart. */
  function grip() {
    const [first, second = first] = pointers.values();
    const span = Math.hypot(first.x - second.x, first.y - second.y);
    return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, span };
  }

  function onPointerMove(event) {
    if (!event.buttons) pointers.delete(event.pointerId); // it was let go outside
    const [from, to] = [pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!from || (!hasDragged && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_THRESHOLD)) return;
    element.setPointerCapture(event.pointerId);
    hasDragged = true;
    const before = grip();
    pointers.set(event.pointerId, to);
    const [after, frame] = [grip(), element.getBoundingClientRect()];
    pan(after.x - before.x, after.y - before.y);
    if (before.span && after.span) zoom(after.span / before.span, after.x - frame.left, after.y - frame.top);
  }

  element.addEventListener("wheel", onWheel, { passive: false });
  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) {
      pointers.clear();
      hasDragged = false;
    }
    if (event.button === 0) pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  element.addEventListener("pointermove", onPointerMove);
  for (const ending of ["pointerup", "pointercancel"]) {
    element.addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }
  element.addEventListener("click", (event) => hasDragged && event.stopImmediatePropagation(), { capture: true });
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_STEPS) pan(...KEY_STEPS[event.key]);
    else if (event.key === "+" || event.key === "=") zoom(1.3);
    else if (event.key === "-") zoom(1 / 1.3);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  });

  const observer = new ResizeObserver(() => {
    if (!element.clientWidth || !element.clientHeight) return;
    if (isPlaced) apply();
    else start();
    isPlaced = true;
  });
  observer.observe(element);

  return {
    fit,
    zoom,
    centreOn,
    reveal(point, onlyIfOutside) {
      if (!onlyIfOutside || isOutside(point)) centreOn(point, onlyIfOutside ? scale : Math.max(scale, READABLE_SCALE));
    },
    /**
     * Takes a new drawing. What was at `from` is now at `point`, and stays put; without that, the view starts afresh.
     * For a new drawing. What was at `from` is now at `point`, and stays put; without that, the view starts afresh.
     */
    setDrawing(newSize, point, from) {
      [size, home] = [newSize, point ?? { x: 0, y: 0 }];
      if (!isPlaced) return;
      if (from) pan((from.x - point.x) * scale, (from.y - point.y) * scale);
      else start();
    },
    dispose: () => observer.disconnect(),
  };
}
