// Handing the user a file: the drawing as SVG, a table as CSV, or any text.

import { html, svg } from "./dom.js";

const SHAPE_STYLES = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity"];
const TEXT_STYLES = ["fill", "font-family", "font-size", "font-weight", "text-anchor"];
const BORDER = 30;

export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

/** A colour in a syntax that drawing programs read, which that of a browser's mixed colours is not. */
function plainColour(value) {
  const parts = value.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);
  return parts ? `rgb(${parts.slice(1).map((part) => Math.round(part * 255))})` : value;
}

/** The drawing as an SVG file. Every style is written on its element, so that the file needs no style sheet. */
export function svgText(world, { width, height }, background) {
  const copy = world.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  for (const [index, element] of world.querySelectorAll("*").entries()) {
    const style = getComputedStyle(element);
    const names = element.matches("text, tspan")
      ? TEXT_STYLES
      : element.matches("g, title")
        ? ["opacity"]
        : SHAPE_STYLES;
    for (const name of names) copies[index].setAttribute(name, plainColour(style.getPropertyValue(name)));
  }
  for (const button of copy.querySelectorAll(".fold")) button.remove();
  copy.setAttribute("transform", `translate(${BORDER} 0)`);
  const size = { width: width + 2 * BORDER, height: height + BORDER };
  const sheet = svg("svg", size, svg("rect", { ...size, fill: background }), copy);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: XML allows none of them, and a name may hold one
  return new XMLSerializer().serializeToString(sheet).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g, "�");
}

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
export function csvText(rows) {
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");
  return `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
}
