// What both widgets need from a notebook.

import { html } from "../shared/dom.js";

/** A place to mount in. While it is live, the still picture beside it is hidden. */
export function notebookContainer(model, el) {
  const marker = `.${model.get("_marker")}`;
  const hiding = html("style", {}, `${marker}, .jp-OutputArea-child:has(${marker}) { display: none !important; }`);
  // Without this attribute, JupyterLab would take keys typed in the widget for its own shortcuts.
  const container = html("div", { class: "layoutlab", "data-lm-suppress-shortcuts": "true" });
  el.replaceChildren(hiding, container);
  return container;
}
