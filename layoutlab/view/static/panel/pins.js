// The list of pins, and saving, loading and copying them.

import { html } from "../shared/dom.js";
import { download } from "../shared/files.js";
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
    editable && html("button", { class: "close", "aria-label": `Unpin ${pin.text}`, onclick: unpin }, "×"),
  );
}

function pinTools({ scene, ask, act }) {
  const code = html("pre", { hidden: true });
  const chooser = html("input", {
    type: "file",
    accept: ".json",
    hidden: true,
    async onchange() {
      const [file] = chooser.files;
      if (file) await act({ action: "load", name: file.name, text: await file.text() });
      chooser.value = "";
    },
  });
  async function save() {
    const { text } = await ask({ action: "save" });
    if (text) download(`${scene.model}.plan.json`, text, "application/json");
  }
  async function copy() {
    const { text } = await ask({ action: "python" });
    [code.textContent, code.hidden] = [text, !text];
    // A browser may refuse the clipboard, which is why the code is shown too.
    navigator.clipboard?.writeText(text).catch(() => getSelection().selectAllChildren(code));
  }
  const button = (label, onclick) => html("button", { onclick }, label);
  const buttons = [button("Save", save), button("Load", () => chooser.click()), button("Copy as Python", copy)];
  return [html("div", { class: "buttons" }, buttons, chooser), code];
}

export function pinSection(context) {
  const { state, editable } = context;
  if (!editable && !state.pins.length) return null;
  const rows = firstFew(state.pins, MOST_PINS, (pin) => pinRow(pin, context));
  const none = html("p", { class: "muted" }, "None yet. Click a node and choose a layout.");
  return section("Pins", state.pins.length ? rows : none, editable && pinTools(context));
}
