// @ts-check
// The controls that walk a tensor by rows or by columns, and count the cache lines that this loads.

import { html, replaceContent } from "../shared/dom.js";
import { LINE_BYTES, lineLength, readsOf, USUAL_BITS } from "./cache.js";

const MILLISECONDS_A_STEP = 160;
const MOST_LINES = 999;
/** @type {import("./cache.js").Way[]} */
const WAYS = ["rows", "columns"];

/**
 * @typedef {import("./cache.js").Read} Read
 * @typedef {{way: import("./cache.js").Way, capacity: number, done: number}} Walk `done` counts the reads so far.
 */

/**
 * @param {number} count
 * @param {string} noun
 */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * What one read did, in words.
 * @param {Read | undefined} read
 */
function readText(read) {
  if (!read) return "The cache is empty. Press Step or Play.";
  const start = `[${read.index.join(", ")}] lies in line ${read.line}`;
  if (!read.isMiss) return `Hit: ${start}, which is in the cache.`;
  return `Miss: ${start}, which is loaded${read.evicted === undefined ? "" : ` in place of line ${read.evicted}`}.`;
}

/**
 * The walk's controls. They change `walk` in place, and call `onChange` whenever it comes to rest.
 * @param {Walk} walk
 * @param {() => void} onChange
 */
export function createWalker(walk, onChange) {
  /** @type {Read[]} */
  let reads = [];
  /** @type {{spec: import("./cache.js").Spec, mark: (reads: Read[]) => void}} */
  let subject;
  /** @type {number | undefined} */
  let timer;

  const button = (/** @type {string} */ label, /** @type {() => void} */ onclick) => html("button", { onclick }, label);
  const ways = WAYS.map((way) => button(`By ${way}`, () => restart({ way })));
  const step = button("Step", () => stopAt(walk.done + 1));
  const play = button("Play", () => (timer === undefined ? start() : stopAt(walk.done)));
  const finish = button("Finish", () => stopAt(reads.length));
  const oninput = () => stopAt(slider.valueAsNumber);
  const slider = html("input", { type: "range", min: 0, "aria-label": "Elements read", oninput });
  const capacity = html("input", { type: "number", min: 1, max: MOST_LINES, required: true, oninput: resize });
  const [count, latest, model] = [html("p", { class: "count" }), html("p"), html("p", { class: "muted" })];
  const element = html(
    "div",
    { class: "walk" },
    html("div", { class: "buttons" }, ways, html("label", {}, "Lines in the cache", capacity)),
    html("div", { class: "buttons" }, step, play, finish, slider),
    html("div", { "aria-live": "polite" }, count, latest),
    model,
  );

  function paint() {
    const read = reads[walk.done - 1];
    for (const [place, way] of WAYS.entries()) ways[place].setAttribute("aria-pressed", String(way === walk.way));
    [slider.max, slider.value] = [reads.length, walk.done];
    play.textContent = timer === undefined ? "Play" : "Pause";
    const loaded = html("b", {}, `${counted(read?.loads ?? 0, "line")} loaded`);
    replaceContent(count, loaded, ` for ${walk.done} of ${counted(reads.length, "element")}`);
    latest.textContent = readText(read);
    subject.mark(reads.slice(0, walk.done));
  }

  /** @param {number} done */
  function stopAt(done) {
    clearInterval(timer);
    [timer, walk.done] = [undefined, Math.min(done, reads.length)];
    paint();
    onChange();
  }

  function start() {
    if (walk.done === reads.length) walk.done = 0;
    timer = setInterval(() => {
      walk.done++;
      if (walk.done < reads.length && element.isConnected) paint();
      else stopAt(walk.done);
    }, MILLISECONDS_A_STEP);
    paint();
  }

  /** @param {Partial<Walk>} change */
  function restart(change) {
    Object.assign(walk, change);
    reads = readsOf(subject.spec, walk.way, walk.capacity);
    stopAt(change.way ? 0 : walk.done);
  }

  function resize() {
    if (capacity.validity.valid) restart({ capacity: capacity.valueAsNumber });
  }

  /**
   * Walks this tensor from now on, as far as the last one was walked.
   * @param {typeof subject.spec} spec
   * @param {typeof subject.mark} mark shows the reads so far in the tensor's picture
   */
  function follow(spec, mark) {
    subject = { spec, mark };
    reads = readsOf(spec, walk.way, walk.capacity);
    walk.done = Math.min(walk.done, reads.length);
    const assumed = spec.bits ? "" : `, if each has ${USUAL_BITS / 8} bytes`;
    model.textContent =
      `Modelled, not measured. A line has ${LINE_BYTES} bytes: ${counted(lineLength(spec), "element")}${assumed}. ` +
      "A full cache drops the line that was used longest ago. A real one holds thousands of lines.";
    paint();
  }

  capacity.value = walk.capacity;
  return { element, follow };
}
