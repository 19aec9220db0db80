// A model's copies across ExecuTorch's delegates. They are worked out when they are asked for.

import { block } from "../shared/document.js";
import { html, replaceContent } from "../shared/dom.js";
import { nameLink } from "../shared/names.js";
import { section } from "./sections.js";

export function delegateSection({ state, ask, act }) {
  async function compare() {
    const { blocks } = await ask({ action: "delegates" });
    if (!blocks) return;
    replaceContent(
      body,
      blocks.map((each) => block(each)),
    );
    blocks[0].rows.forEach(([[name]], index) => {
      const cell = body.querySelector("tbody").rows[index].cells[0];
      replaceContent(
        cell,
        nameLink(name, () => act({ action: "target", name })),
      );
    });
  }

  const body = html("div", { class: "delegates" }, html("button", { onclick: compare }, "Compare delegates"));
  return state.hasDelegates && section("Across the delegates of ExecuTorch", body);
}
