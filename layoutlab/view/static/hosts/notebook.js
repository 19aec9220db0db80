// What both widgets need from a notebook.

import { html } from "../shared/dom.js";
import { shareKeys } from "./keys.js";

// JupyterLab's menus, tabs and status bar take the rest of the window.
const TALLEST_IN_A_WINDOW = "max(100vh - 130px, 480px)";
const TALLEST_IN_MARIMO = 575; // it scrolls an output of over 610 pixels, its padding included

/** A frame that is as tall as its content, as in Colab and VS Code, tells nothing of the window. */
export function fittedHeight(pixels, el) {
  if (el.getRootNode().host?.localName.startsWith("marimo")) return `${Math.min(pixels, TALLEST_IN_MARIMO)}px`;
  return window.self === window.top ? `min(${pixels}px, ${TALLEST_IN_A_WINDOW})` : `${pixels}px`;
}

/** A place to mount in. While it is live, the still picture beside it is hidden. */
export function notebookContainer(model, el) {
  const marker = `.${model.get("_marker")}`;
  const hiding = html("style", {}, `${marker}, .jp-OutputArea-child:has(${marker}) { display: none !important; }`);
  const container = html("div", { class: "layoutlab" });
  shareKeys(container);
  el.replaceChildren(hiding, container);
  return container;
}
