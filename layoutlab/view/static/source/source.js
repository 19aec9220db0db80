// @ts-check
// The source view: the functions that ran, the user's first, with what each line moves in the margin.

import { html, replaceContent } from "../shared/dom.js";
import { figuresOf, summed } from "./figures.js";
import { createMargin } from "./margin.js";
import { piecesOf } from "./syntax.js";

/** @import { Code, Figures, Line, Measured, Quote } from "./figures.js" */

const SHORT_FUNCTION = 24; // lines; a longer one, or a library's, shows only what is near the lines that matter
const CONTEXT = 2;
const SHORTEST_GAP = 3;
const MOST_OPEN = 8; // functions, at first
const SHORT_PROGRAM = 60; // lines; all its functions are open
const NOTABLE_SHARE = 0.05; // of the time
const MOST_OPS = 8;
const NO_CODE = "The file holds only the numbers of its source lines, so each shows the ops that it made.";

/**
 * Makes a line that wraps go on further in than it began.
 * @param {HTMLElement} code
 */
function indented(code) {
  code.style.setProperty("--indent", `${Math.min(Math.max(code.textContent.search(/\S/), 0), 16) + 2}ch`);
  return code;
}

/**
 * @param {{code: Code, boxes: {title: string}[]}} scene
 * @param {{goTo: (box: number) => void, showDrawing: () => void}} explorer
 */
export function createSource(scene, { goTo, showDrawing }) {
  const [above, listing] = [html("div"), html("div", { class: "listing", role: "group", "aria-label": "Lines" })];
  const element = html("div", { class: "source", tabindex: 0, role: "region", "aria-label": "Code" }, above, listing);
  /** @type {Code | null} */
  let code = null;
  /** @type {Figures[]} */
  let figures = [];
  let margin = createMargin([], null, false);
  let notableSeconds = Infinity;
  /** @type {Quote[]} In the order of the first plan, so that an edit moves nothing. */
  let ordered = [];
  /** @type {Map<Quote, boolean>} */
  let isOpen = new Map();
  /** @type {Set<Line>} The lines that were asked for, or that have mattered under some plan. */
  let wanted = new Set();
  /** @type {number | null} */
  let selected = null;
  let [active, found] = [-1, new Set()];

  /** @param {Quote} quote */
  const totalOf = ({ lines }) => summed(lines.map(([, , place]) => figures[place]).filter(Boolean));
  /** @param {Figures} [own] */
  const matters = (own) =>
    Boolean(own && (own.copies.count || own.traffic.count || (own.seconds ?? 0) >= notableSeconds));

  function arrange() {
    code = scene.code;
    const { functions } = code;
    const totals = new Map(functions.map((quote) => [quote, totalOf(quote)]));
    /** @param {Quote} quote */
    const rank = (quote) => {
      const { copies, traffic, seconds } = totals.get(quote) ?? totalOf(quote);
      return [-Number(quote.isLibrary), copies.seconds ?? 0, copies.bytes, traffic.bytes, seconds ?? 0];
    };
    ordered = functions.toSorted((a, b) => rank(b).reduce((sign, own, at) => sign || own - rank(a)[at], 0));
    const notable = ordered.filter(({ lines }) => lines.some(([, , place]) => matters(figures[place])));
    const isShort = functions.reduce((count, { lines }) => count + lines.length, 0) <= SHORT_PROGRAM;
    const open = isShort ? ordered : [ordered[0], ...(notable.length ? notable : ordered).slice(0, MOST_OPEN)];
    [isOpen, wanted, active] = [new Map(open.map((quote) => [quote, true])), new Set(), -1];
  }

  /**
   * The ops of a line, each with its boxes.
   * @param {number} place
   */
  const opsAt = (place) => [...Map.groupBy(figures[place].boxes, (box) => scene.boxes[box].title)];
  /** @type {(op: [string, number[]]) => string} */
  const opLabel = ([title, boxes]) => (boxes.length > 1 ? `${title} ×${boxes.length.toLocaleString("en")}` : title);

  /**
   * What stands under the selected line: its figures in words, its ops, and the way to the drawing.
   * @param {number} place
   */
  function strip(place) {
    /** @param {[string, number[]]} op */
    function opButton(op) {
      const at = op[1].indexOf(selected ?? -1);
      const title = op[1].length > 1 ? "Click again for the next of them" : null;
      const onclick = () => goTo(op[1][(at + 1) % op[1].length]);
      return html("button", { "aria-pressed": String(at >= 0), title, onclick }, opLabel(op));
    }
    const ops = opsAt(place).filter(([, boxes], rank) => rank < MOST_OPS || boxes.includes(selected ?? -1));
    const other = [scene.code.inner, scene.code.own]
      .map((places) => places[selected ?? -1])
      .find((each) => each !== place);
    const way = other === scene.code.own[selected ?? -1] ? "called from" : "leads to";
    const across = () => show(other ?? -1);
    return html(
      "div",
      { class: "line-strip" },
      html("span", { class: "muted" }, margin.sentence(figures[place])),
      ops.map(opButton),
      figures[other ?? -1] &&
        html("button", { class: "link", onclick: across }, `${way} ${scene.code.places[other ?? 0]}`),
      html("button", { class: "link", onclick: showDrawing }, "Show in the drawing"),
    );
  }

  /** @type {(line: Line, pieces: [string, string][]) => (HTMLElement | false)[]} */
  function row([number, text, place], pieces) {
    const own = figures[place];
    const canPick = own?.boxes.length > 0;
    const kinds = [own?.copies.count && "copying", canPick && own.boxes.some((box) => found.has(box)) && "found"];
    const isSelected = canPick && own.boxes.includes(selected ?? -1);
    const shown =
      text === null
        ? html("i", {}, opsAt(place).slice(0, MOST_OPS).map(opLabel).join(", "))
        : pieces.map(([piece, kind]) => (kind ? html("span", { class: kind }, piece) : piece));
    function pick() {
      if (getSelection()?.toString()) return; // a drag that selects text is no click
      active = place;
      goTo(own.boxes[0]);
    }
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.key === "Enter" && !event.shiftKey && !event.ctrlKey && pick();
    const control = { tabindex: -1, "data-place": scene.code.places[place], onclick: pick, onkeydown };
    const line = html(
      "div",
      { class: ["code-line", ...kinds, isSelected && "selected"].filter(Boolean).join(" "), ...(canPick && control) },
      margin.cells(own),
      html("span", { class: "line-number" }, String(number)),
      indented(html("code", {}, shown)),
    );
    return [line, isSelected && place === active && strip(place)];
  }

  /**
   * Which of a function's lines are shown.
   * @param {Quote} quote
   */
  function shownOf({ lines, isLibrary }) {
    for (const line of lines) if (matters(figures[line[2]]) || (line[2] >= 0 && line[2] === active)) wanted.add(line);
    const hasWanted = lines.some((line) => wanted.has(line));
    const centres = lines.map((line) => (hasWanted ? wanted.has(line) : line[2] >= 0));
    const header = Math.max(
      lines.findIndex(([, text]) => /^\s*(async )?def /.test(text ?? "")),
      0,
    );
    /** @type {(line: Line, at: number) => boolean} */
    const isNear = (_, at) =>
      at === header || centres.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true);
    return lines.map((line, at) => (lines.length <= SHORT_FUNCTION && !isLibrary) || isNear(line, at));
  }

  /** @param {Quote} quote */
  function rowsOf(quote) {
    const { lines } = quote;
    const [pieces, isShown] = [piecesOf(lines.map(([, text]) => text ?? "")), shownOf(quote)];
    const rows = [];
    for (let at = 0; at < lines.length; at++) {
      const next = isShown.indexOf(true, at);
      const hidden = lines.slice(at, next < 0 ? lines.length : next);
      if (hidden.length >= SHORTEST_GAP) {
        const onclick = () => change(() => hidden.map((line) => wanted.add(line)));
        const button = html("button", { class: "link", onclick }, `${hidden.length} more lines`);
        rows.push(
          html("div", { class: "code-line gap" }, margin.cells(), html("span", { class: "line-number" }, "⋯"), button),
        );
        at += hidden.length - 1;
      } else rows.push(row(lines[at], pieces[at]));
    }
    return rows;
  }

  /** @param {Quote} quote */
  function section(quote) {
    const open = isOpen.get(quote) ?? false;
    const onclick = () => change(() => isOpen.set(quote, !open));
    const title = [html("span", {}, quote.file), quote.name && html("b", {}, quote.name)].filter(Boolean);
    const heading = html(
      "div",
      { class: "code-line function" },
      margin.cells(open ? undefined : totalOf(quote)),
      html("button", { "aria-expanded": String(open), "aria-label": `${quote.file} ${quote.name}`, onclick }, title),
    );
    return html("section", {}, heading, open && rowsOf(quote));
  }

  function contents() {
    const hasText = ordered.some(({ lines }) => lines.some(([, text]) => text !== null));
    /** @type {(title: string, isLibrary: boolean) => unknown} */
    const part = (title, isLibrary) => {
      const own = ordered.filter((quote) => quote.isLibrary === isLibrary);
      const heading = html("div", { class: "code-line heading" }, margin.heading(), html("span", {}, title));
      return own.length > 0 && html("div", {}, heading, own.map(section));
    };
    return [part(hasText ? "Your code" : NO_CODE, false), part("In libraries", true)];
  }

  const activeRow = () => listing.querySelector(".code-line:has(+ .line-strip)");
  const render = () => replaceContent(listing, contents());

  /** @param {() => unknown} edit */
  function change(edit) {
    edit();
    render();
  }

  /**
   * Makes a line the active one, and brings it into view.
   * @param {number} place
   */
  function show(place) {
    active = place;
    const quote = ordered.find(({ lines }) => place >= 0 && lines.some((line) => line[2] === place));
    if (quote) isOpen.set(quote, true);
    const hadFocus = listing.matches(":focus-within");
    render();
    if (hadFocus) /** @type {HTMLElement} */ (activeRow() ?? element).focus({ preventScroll: true });
    scrollToActive();
  }

  /** It scrolls only itself, and never the notebook around it. On a phone it is as tall as its lines. */
  function scrollToActive() {
    const [line, frame] = [activeRow(), element.getBoundingClientRect()];
    if (!line) return;
    if (getComputedStyle(element).overflowY === "visible")
      return line.nextElementSibling?.scrollIntoView({ block: "nearest" });
    const [{ top }, { bottom }] = [line, line.nextElementSibling ?? line].map((each) => each.getBoundingClientRect());
    if (top < frame.top + 24) element.scrollTop += top - frame.top - frame.height / 3;
    else if (top > frame.bottom) element.scrollTop += top - frame.top - frame.height / 2;
    else if (bottom > frame.bottom) element.scrollTop += bottom - frame.bottom + 8;
  }

  element.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const rows = [...listing.querySelectorAll("[data-place]")];
    rows[Math.max(rows.indexOf(event.target) + step, 0)]?.focus();
  });

  return {
    element,
    /** The place for the findings, which scroll with the code. */
    above,
    focus: () => element.focus({ preventScroll: true }),
    /** The lines as they are now, for printing. */
    copy: () => listing.cloneNode(true),
    /** @type {(state: Parameters<typeof figuresOf>[1], measured: Measured | null, byTime: boolean) => void} */
    update(state, measured, byTime) {
      figures = figuresOf(scene.code, state, measured);
      margin = createMargin(figures, measured?.lines.total ?? null, byTime);
      margin.fit(listing);
      notableSeconds = measured ? NOTABLE_SHARE * measured.lines.total : Infinity;
      if (code !== scene.code) arrange();
      render();
    },
    /** @param {number | null} box */
    select(box) {
      selected = box;
      if (box === null) return show(-1);
      const lines = [active, scene.code.inner[box], scene.code.own[box]];
      const place = lines.find((each) => figures[each]?.boxes.includes(box));
      show(place ?? figures.findIndex(({ boxes }) => boxes.includes(box)));
    },
    /** @param {number[]} boxes */
    mark(boxes) {
      found = new Set(boxes);
      if (code) render();
    },
  };
}
