// The notebook host: requests go to the kernel as messages, and the state comes back as a synced trait.

import { mountExplorer } from "../explorer/app.js";
import { fittedHeight, notebookContainer } from "./notebook.js";

function render({ model, el }) {
  const waiting = new Map();
  // Every view of this widget hears every reply, so each numbers its requests its own way.
  const viewId = Math.random().toString(36).slice(2);
  let [count, texts, state, explorer] = [0, {}, null, null];

  function request(action, onProgress) {
    const id = `${viewId}-${count++}`;
    model.send({ ...action, id });
    return new Promise((resolve) => waiting.set(id, { resolve, onProgress }));
  }

  function onReply(reply) {
    const asker = waiting.get(reply.id);
    if (reply.progress) return asker?.onProgress?.(reply.progress);
    waiting.delete(reply.id);
    asker?.resolve(reply);
  }

  function refresh() {
    if (texts.state !== model.get("_state")) state = JSON.parse(model.get("_state"));
    const isSameScene = texts.scene === model.get("_scene");
    texts = { scene: model.get("_scene"), state: model.get("_state") };
    if (isSameScene) return explorer.refresh();
    explorer?.dispose();
    const [scene, container] = [JSON.parse(texts.scene), notebookContainer(model, el)];
    container.style.height = fittedHeight(scene.height);
    explorer = mountExplorer(container, { scene, state: () => state, request, editable: true });
  }

  refresh();
  const listeners = Object.entries({ "change:_scene": refresh, "change:_state": refresh, "msg:custom": onReply });
  for (const [event, listener] of listeners) model.on(event, listener);
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    explorer.dispose();
  };
}

export default { render };
