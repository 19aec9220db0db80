// What stays in reach under the side panel, whatever is selected: the sizes, and saving, loading and copying the plan.

import { html, replaceContent } from "../shared/dom.js";
import { download } from "../shared/files.js";
import { createSizeFields } from "./sizes.js";

export function createDock(scene, { ask, act, showError }) {
  const [code, sizes] = [html("pre", { hidden: true }), createSizeFields(act)];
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

  async function textFor(action) {
    const { text, error } = await ask({ action });
    if (error) showError(error);
    return text;
  }

  async function save() {
    const text = await textFor("save");
    if (text) download(`${scene.model}.plan.json`, text, "application/json");
  }

  async function copy() {
    const text = await textFor("python");
    replaceContent(code, text).hidden = !text;
    // A browser may refuse the clipboard, which is why the code is shown too.
    if (text) navigator.clipboard?.writeText(text).catch(() => getSelection().selectAllChildren(code));
  }

  const button = (label, title, onclick) => html("button", { title, onclick }, label);
  const buttons = html(
    "div",
    { class: "buttons" },
    button("Save", "Download the target, sizes and pins", save),
    button("Load", "Open a saved plan", () => chooser.click()),
    button("Copy as Python", "Code that gives the plan shown", copy),
    chooser,
  );
  return {
    element: html(
      "div",
      { class: "dock", role: "group", "aria-label": "Sizes and files" },
      sizes.element,
      buttons,
      code,
    ),
    update() {
      code.hidden = true; // it gives the plan before
      sizes.update(scene.inputs);
    },
  };
}
