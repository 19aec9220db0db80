// Choosing a layout for a tensor or an operand.

import { html } from "./dom.js";

export function layoutPicker(picker, act) {
  const pin = (layout) => act({ action: "pin", key: picker.key, layout });
  const typed = html("input", {
    placeholder: "other: 0,2,3,1",
    "aria-label": "Another layout: letters, a dim order, channels_last, or XLA's braces",
    spellcheck: "false",
    onkeydown: (event) => event.key === "Enter" && typed.value.trim() && pin(typed.value),
  });
  return html(
    "div",
    { class: "picker", role: "group", "aria-label": "Layout" },
    picker.offers.map(({ label, order, present }) =>
      html("button", { "aria-pressed": String(present), title: `Pin to ${label}`, onclick: () => pin(order) }, label),
    ),
    typed,
    picker.pinned && html("button", { class: "unpin", onclick: () => pin(null) }, "Unpin"),
  );
}
