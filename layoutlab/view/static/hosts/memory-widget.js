// The memory view on its own, with a button for each piece if there are several.

import { createMemoryView } from "../memory/memory.js";
import { html, replaceContent } from "../shared/dom.js";
import { styleElement } from "../shared/styles.js";
import { followTheme } from "../shared/theme.js";
import { notebookContainer } from "./notebook.js";

function render({ model, el }) {
  const root = html("div", { class: "explorer alone" });
  // The kernel keeps what the user has made of each piece, for the still picture and for the next time it is mounted.
  const scene = structuredClone(model.get("_scene"));

  function save() {
    model.set("_scene", JSON.parse(JSON.stringify(scene)));
    model.save_changes();
  }

  function choose(number) {
    scene.chosen = number;
    show();
    root.querySelector(".picker [aria-pressed=true]").focus({ preventScroll: true });
    save();
  }

  function show() {
    const tab = ({ name }, number) =>
      html("button", { "aria-pressed": String(number === scene.chosen), onclick: () => choose(number) }, name);
    const { first, state } = scene.pieces[scene.chosen];
    const tabs = scene.pieces.length > 1 && html("div", { class: "picker" }, scene.pieces.map(tab));
    replaceContent(root, tabs, createMemoryView(first, null, { state, onChange: save }));
  }

  show();
  notebookContainer(model, el).attachShadow({ mode: "open" }).append(styleElement(), root);
  return followTheme(root);
}

export default { render };
