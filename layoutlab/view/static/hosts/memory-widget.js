// The memory view on its own, with a button for each piece if there are several.

import { createMemoryView } from "../memory/memory.js";
import { html, replaceContent } from "../shared/dom.js";
import { styleElement } from "../shared/styles.js";
import { followTheme } from "../shared/theme.js";
import { notebookContainer } from "./notebook.js";

function render({ model, el }) {
  const { specs, chosen } = model.get("_scene");
  const root = html("div", { class: "explorer alone" });

  function show(wanted) {
    const tab = ([name]) =>
      html("button", { "aria-pressed": String(name === wanted), onclick: () => show(name) }, name);
    const view = createMemoryView(specs.find(([name]) => name === wanted)[1]);
    replaceContent(root, specs.length > 1 && html("div", { class: "picker" }, specs.map(tab)), view);
  }

  show(chosen);
  notebookContainer(model, el).attachShadow({ mode: "open" }).append(styleElement(), root);
  return followTheme(root);
}

export default { render };
