// The list of pins.

import { html } from "../shared/dom.js";
import { nameCode, nameLink } from "../shared/names.js";
import { firstFew, section } from "./sections.js";

const MOST_PINS = 30;

function pinRow(pin, { links, editable, act, goTo }) {
  const box = pin.box ?? links.writers[pin.tensor];
  const unpin = () => act({ action: "pin", key: pin.key, layout: null });
  return html(
    "li",
    { class: "pin" },
    box === undefined ? nameCode(pin.text) : nameLink(pin.text, () => goTo(box)),
    editable &&
      html("button", { class: "close", "data-once": true, "aria-label": `Unpin ${pin.text}`, onclick: unpin }, "×"),
  );
}

export function pinSection(context) {
  const { state, editable } = context;
  if (!editable && !state.pins.length) return null;
  const rows = firstFew(state.pins, MOST_PINS, (pin) => pinRow(pin, context));
  const none = html("p", { class: "muted" }, "None yet. Click a node and choose a layout.");
  return section("Pins", state.pins.length ? rows : none);
}
