// @ts-check
// The margin beside a line of code: its copies, its traffic, and the time of its ops.

import { html } from "../shared/dom.js";
import { formatBytes } from "../shared/format.js";
import { formatSeconds, formatShare } from "../time/durations.js";

/** @import { Figures, Moves } from "./figures.js" */

/** @typedef {"copies" | "traffic" | "time"} Column */

/** @type {Column[]} */
const COLUMNS = ["copies", "traffic", "time"];
const [SHORTEST_COLUMN, CHARACTER, PADDING] = [7, 6.6, 18]; // in characters, and in pixels
const SMALL_SHARE = 0.02;
const ABOUT = {
  copies: "The same elements written again in another order",
  traffic: "Other moves of data, such as cat, repeat, pad and casts. They are in no total of the copies",
  time: "The measured time of all the line's ops, with its copies and traffic",
};

/** @param {Moves} moves */
const sizeOf = ({ bytes, isUnsized }) =>
  isUnsized && !bytes ? "size ?" : (isUnsized ? "≥ " : "") + formatBytes(bytes);

/** @type {(moves: Moves, one: string, many: string) => string | false} */
function inWords(moves, one, many) {
  const time = moves.seconds === null ? "" : `, ${formatSeconds(moves.seconds)}`;
  const count = `${moves.count.toLocaleString("en")} ${moves.count === 1 ? one : many}`;
  return moves.count > 0 && `${count} (${sizeOf(moves)}${time})`;
}

/**
 * A margin with the columns that these lines need. `total` is the run's time, if it was measured.
 * @param {Figures[]} all
 * @param {number | null} total
 * @param {boolean} byTime
 */
export function createMargin(all, total, byTime) {
  const hasTraffic = all.some(({ traffic }) => traffic.count > 0);
  const columns = COLUMNS.filter((column) => ({ copies: true, traffic: hasTraffic, time: total })[column]);

  /** @param {Moves} moves */
  function movesCell(moves) {
    const figure = byTime && moves.seconds !== null ? formatSeconds(moves.seconds) : sizeOf(moves);
    const count = moves.count > 1 && html("small", {}, ` in ${moves.count.toLocaleString("en")}`);
    return moves.count > 0 && [html("b", {}, figure), count];
  }

  /** @type {(column: Column, figures?: Figures) => HTMLElement} */
  function cell(column, figures) {
    if (column !== "time") return html("span", { class: `margin ${column}` }, figures && movesCell(figures[column]));
    const element = html("span", { class: "margin time" }, figures?.seconds ? formatSeconds(figures.seconds) : null);
    const share = (figures?.seconds ?? 0) / (total ?? 1);
    element.style.setProperty("--share", `${100 * share}%`);
    element.classList.toggle("small", share < SMALL_SHARE);
    return element;
  }

  /** @param {Column} column */
  function widthOf(column) {
    const longest = all.reduce((most, figures) => Math.max(most, cell(column, figures).textContent.length), 0);
    return columns.includes(column) ? Math.max(longest, SHORTEST_COLUMN) * CHARACTER + PADDING : 0;
  }

  return {
    /**
     * Makes each column as wide as its longest figure.
     * @param {HTMLElement} listing
     */
    fit(listing) {
      for (const column of COLUMNS) listing.style.setProperty(`--${column}-width`, `${widthOf(column)}px`);
    },
    heading: () => columns.map((column) => html("span", { class: `margin ${column}`, title: ABOUT[column] }, column)),
    /** @param {Figures} [figures] */
    cells: (figures) => columns.map((column) => cell(column, figures)),
    /** @param {Figures} figures */
    sentence({ copies, traffic, seconds }) {
      if (!total) return ""; // the margin has said it all
      const time = seconds && total && `its ops took ${formatSeconds(seconds)} (${formatShare(seconds / total)})`;
      const parts = [inWords(copies, "copy", "copies") || "No copies", inWords(traffic, "other move", "other moves")];
      return [...parts, time].filter(Boolean).join(" · ");
    },
  };
}
