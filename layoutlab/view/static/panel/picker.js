// Choosing a layout for a tensor or an operand.

import { html } from "../shared/dom.js";
import { signedBytes } from "../shared/format.js";

/** Prices the offers one at a time, so that an edit never waits for more than one, and only while they can be seen. */
async function fillPrices(key, buttons, price) {
  for (const [{ order, present }, button] of buttons) {
    await new Promise((resolve) => setTimeout(resolve));
    if (!button.isConnected) return;
    const { change, fails, error } = await price(key, order);
    if (present && !error && !change) continue;
    const tone = error || fails || change > 0 ? "worse" : change < 0 ? "better" : "";
    if (error) button.title = error;
    if (error || change !== undefined) {
      const note = error ? "refused" : fails ? "fails" : signedBytes(change);
      button.lastChild.replaceWith(html("small", { class: tone }, present ? `now, ${note}` : note));
    }
  }
}

export function layoutPicker(picker, { act, price }) {
  const pin = (layout) => act({ action: "pin", key: picker.key, layout });
  const typed = html("input", {
    placeholder: "other: 0,2,3,1",
    "aria-label": "Another layout: letters, a dim order, channels_last, or XLA's braces",
    spellcheck: "false",
    async onkeydown(event) {
      if (event.key !== "Enter" || !typed.value.trim()) return;
      typed.defaultValue = typed.value; // so that the next panel starts empty
      if (!(await pin(typed.value))) typed.defaultValue = "";
    },
  });
  const buttons = picker.offers.map((offer) => {
    const attributes = {
      "aria-pressed": String(offer.present),
      title: `Pin to ${offer.label}`,
      "aria-label": offer.label,
      "data-once": true,
    };
    const note = html("small", {}, offer.present ? "now" : "…");
    return [offer, html("button", { ...attributes, onclick: () => pin(offer.order) }, offer.label, note)];
  });
  // Holding a tensor as it is can have a price too, since other pins then spread otherwise.
  const [others, held] = [false, true].map((present) => buttons.filter(([offer]) => offer.present === present));
  fillPrices(picker.key, picker.pinned ? others : [...others, ...held], price);
  return html(
    "div",
    { class: "picker", role: "group", "aria-label": "Layout" },
    buttons.map(([, button]) => button),
    typed,
    picker.pinned && html("button", { class: "unpin", "data-once": true, onclick: () => pin(null) }, "Unpin"),
  );
}
