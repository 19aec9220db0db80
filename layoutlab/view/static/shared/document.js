// @ts-check
// Draws the sentences and blocks of a document, in the form that `view/document/data.py` gives them.

import { html } from "./dom.js";
import { nameCode, nameLink } from "./names.js";

/**
 * @typedef {"own" | "optimal" | "unpinned"} PlanName
 * @typedef {string
 *   | {type: "name", text: string, box: number | null}
 *   | {type: "code", text: string}
 *   | {type: "strong", text: string, tone: string}
 *   | {type: "link", text: string, box: number | null, plan: PlanName}} Span
 * @typedef {[label: string, text: Span[]]} Fact
 * @typedef {{type: "paragraph", text: Span[], role: string}
 *   | {type: "facts", facts: Fact[]}
 *   | {type: "table", columns: string[], rows: Span[][][], leftOut: number}
 *   | {type: "code", code: string}
 *   | {type: "card", figure: Span[], title: Span[], facts: Fact[], code: string | null}
 *   | {type: "recommendation", figure: Span[], tone: string, cause: Span[], step: Span[], code: string | null,
 *      button: {label: string, request: object} | null, more: Fact[]}
 *   | {type: "timeline"}
 *   | {type: "section", title: Span[], blocks: Block[], isFolded?: boolean}} Block
 *
 * @typedef {object} Context What names and links lead to. Without these functions they are only text.
 * @property {(box: number) => void} [goTo]
 * @property {(plan: PlanName) => void} [showPlan]
 * @property {(request: object) => void} [act] Sends a button's request, if the explorer is `editable`.
 * @property {boolean} [editable]
 * @property {string} [beside] A name nearby, whose folders the others need not repeat.
 */

/**
 * A sentence for a tooltip, which can hold no link.
 * @param {Span[]} spans
 */
export function plainText(spans) {
  return spans.map((span) => (typeof span === "string" ? span : span.type === "link" ? "" : span.text)).join("");
}

/**
 * A sentence, as the children of an element.
 * @param {Span[]} spans
 * @param {Context} context
 * @returns {(string | HTMLElement)[]}
 */
export function inline(spans, context = {}) {
  return spans.map((span) => (typeof span === "string" ? span : typedSpan(span, context)));
}

/**
 * @param {Exclude<Span, string>} span
 * @param {Context} context
 * @returns {string | HTMLElement}
 */
function typedSpan(span, { goTo, showPlan, beside }) {
  switch (span.type) {
    case "name": {
      const { text, box } = span;
      return goTo && box !== null ? nameLink(text, () => goTo(box), beside) : nameCode(text, beside);
    }
    case "code":
      return html("code", {}, span.text);
    case "strong":
      return html("b", { class: span.tone }, span.text);
    case "link":
      return showPlan ? html("button", { onclick: () => showPlan(span.plan) }, span.text) : "";
  }
}

/**
 * A block, as one element.
 * @param {Block} data
 * @param {Context} context
 * @returns {HTMLElement}
 */
export function block(data, context = {}) {
  switch (data.type) {
    case "paragraph":
      return html("p", { class: data.role }, inline(data.text, context));
    case "facts":
      return factList(data.facts, context);
    case "table":
      return table(data, context);
    case "code":
      return codeToCopy(data.code);
    case "recommendation":
      return recommendation(data, context);
    case "timeline": // only a page draws one
      return html("div");
    case "card": {
      const head = [html("b", {}, inline(data.figure, context)), " ", inline(data.title, context)];
      return html("div", { class: "card" }, head, factList(data.facts, context), data.code && codeToCopy(data.code));
    }
    case "section": {
      const blocks = data.blocks.map((each) => block(each, context));
      const [outer, heading] = data.isFolded ? ["details", "summary"] : ["section", "h3"];
      return html(outer, {}, html(heading, {}, inline(data.title, context)), blocks);
    }
  }
}

/**
 * @param {Extract<Block, {type: "recommendation"}>} data
 * @param {Context} context
 */
function recommendation({ figure, tone, cause, step, code, button, more }, context) {
  const { act, editable } = context;
  const ending =
    button && act && editable
      ? html("button", { class: "apply", onclick: () => act(button.request) }, button.label)
      : code && codeToCopy(code);
  const body = [
    html("p", { class: "cause" }, inline(cause, context)),
    html("p", { class: "step" }, inline(step, context)),
    ending,
    more.length > 0 && html("details", {}, html("summary", {}, "Details"), factList(more, context)),
  ];
  const head = html("b", { class: `figure ${tone}` }, inline(figure, context));
  return html("article", { class: "recommendation" }, head, html("div", {}, body));
}

/** @param {string} code */
function codeToCopy(code) {
  const lines = html("pre", { class: "to-copy" }, code);
  return html("div", { class: "copyable" }, lines, copyButton(lines));
}

/**
 * Where the browser withholds the clipboard, as on plain HTTP, the button selects the code instead.
 * @param {HTMLElement} lines
 */
function copyButton(lines) {
  async function onclick() {
    try {
      await navigator.clipboard.writeText(lines.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(lines);
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  }
  const button = html("button", { class: "copy-code", onclick, onblur: () => (button.textContent = "Copy") }, "Copy");
  return button;
}

/**
 * Gives a Copy button to each piece of code that the templates drew.
 * @param {ParentNode} root
 */
export function addCopyButtons(root) {
  for (const lines of root.querySelectorAll("pre.to-copy")) lines.replaceWith(codeToCopy(lines.textContent ?? ""));
}

/**
 * @param {Fact[]} facts
 * @param {Context} context
 */
function factList(facts, context) {
  const rows = facts.map(([label, text]) => [
    html("dt", { "data-label": label }, label),
    html("dd", { "data-label": label }, inline(text, context)),
  ]);
  return html("dl", {}, rows);
}

/**
 * @param {Extract<Block, {type: "table"}>} data
 * @param {Context} context
 */
function table({ columns, rows, leftOut }, context) {
  const titles = columns.map((title) => html("th", {}, title));
  const cells = rows.map((row) => row.map((cell) => html("td", {}, inline(cell, context))));
  const body = cells.map((row) => html("tr", {}, row));
  const rest = leftOut > 0 && html("p", { class: "muted" }, `and ${leftOut.toLocaleString("en")} more`);
  return html("div", {}, html("table", {}, html("thead", {}, html("tr", {}, titles)), html("tbody", {}, body)), rest);
}
