// A model's copies across ExecuTorch's delegates. They are worked out when they are asked for.

import { html, replaceContent } from "../shared/dom.js";
import { nameLink } from "../shared/names.js";
import { section } from "./sections.js";

export function delegateSection({ state, ask, act }) {
  async function compare() {
    const { columns, rows, basis } = await ask({ action: "delegates" });
    if (!rows) return;
    const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
    const named = ([name, ...cells]) => line("td", [nameLink(name, () => act({ action: "target", name })), ...cells]);
    const table = html("table", { class: "delegates" }, line("th", columns), rows.map(named));
    replaceContent(body, [table, html("p", { class: "muted" }, basis)]);
  }

  const body = html("div", {}, html("button", { onclick: compare }, "Compare delegates"));
  return state.hasDelegates && section("Across the delegates of ExecuTorch", body);
}
