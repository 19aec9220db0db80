// The notebook host: requests go to the kernel as messages, and the state comes back as a synced trait.

import { mountExplorer } from "./app.js";
import { html } from "./dom.js";

function render({ model, el }) {
  const waiting = new Map();
  // Every view of this widget hears every reply, so each numbers its requests its own way.
  const viewId = Math.random().toString(36).slice(2);
  let count = 0;

  function request(action) {
    const id = `${viewId}-${count++}`;
    model.send({ ...action, id });
    return new Promise((resolve) => waiting.set(id, resolve));
  }

  function onReply(reply) {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  }

  let [scene, explorer] = [null, null];

  function refresh() {
    if (scene === model.get("_scene")) return explorer.refresh();
    explorer?.dispose();
    scene = model.get("_scene");
    // Without this attribute, JupyterLab would take keys typed in the explorer for its own shortcuts.
    const container = html("div", { class: "layoutlab", "data-lm-suppress-shortcuts": "true" });
    container.style.height = `${scene.height}px`;
    el.replaceChildren(container);
    const state = () => model.get("_state");
    explorer = mountExplorer(container, { scene, state, request, editable: true, ownsWheel: false });
  }

  refresh();
  model.on("change:_scene", refresh);
  model.on("msg:custom", onReply);
  model.on("change:_state", refresh);
  return () => {
    model.off("msg:custom", onReply);
    model.off("change:_state", refresh);
    model.off("change:_scene", refresh);
    explorer.dispose();
  };
}

export default { render };
