// The parts that the side panel's pages are made of.

import { html } from "../shared/dom.js";

export const capitalized = (text) => `${text[0].toUpperCase()}${text.slice(1)}`;

export function section(title, ...children) {
  return html("section", {}, html("h3", {}, title), children);
}

export function firstFew(entries, most, row) {
  const rest =
    entries.length > most && html("p", { class: "muted" }, `and ${(entries.length - most).toLocaleString("en")} more`);
  return [html("ul", {}, entries.slice(0, most).map(row)), rest];
}

export function factList(facts) {
  return html(
    "dl",
    {},
    facts.map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]),
  );
}
