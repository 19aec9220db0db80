// @ts-check
// The margin beside a line of code: its copies, its traffic, and the time of its ops.

import { html } from "../shared/dom.js";
import { formatBytes } from "../shared/format.js";
import { formatSeconds, formatShare } from "../time/durations.js";

/** @import { Figures, Moves } from "./figures.js" */

/** @typedef {"copies" | "traffic" | "time"} Column */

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
  const columns = /** @type {Column[]} */ (["copies", hasTraffic && "traffic", total && "time"].filter(Boolean));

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
    if (figures?.seconds && total) element.style.setProperty("--share", `${(100 * figures.seconds) / total}%`);
    return element;
  }

  return {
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
