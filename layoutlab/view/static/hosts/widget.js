// The notebook host: requests go to the kernel as messages, and the state comes back as a synced trait.

import { mountExplorer } from "../explorer/app.js";
import { fittedHeight, notebookContainer } from "./notebook.js";

function render({ model, el }) {
  const waiting = new Map();
  // Every view of this widget hears every reply, so each numbers its requests its own way.
  const viewId = Math.random().toString(36).slice(2);
  let [count, isPolling, texts] = [0, false, { scene: model.get("_scene"), state: model.get("_state") }];
  let state = JSON.parse(texts.state);

  function request(action, onProgress) {
    const id = `${viewId}-${count++}`;
    const reply = new Promise((resolve) => waiting.set(id, { resolve, onProgress }));
    model.send({ ...action, id });
    return reply;
  }

  /** The kernel speaks only when it is spoken to. It holds each poll until there is news, or for a moment. */
  async function poll() {
    isPolling = true;
    while (waiting.size > 0) await request({ action: "poll" });
    isPolling = false;
  }

  function onReply(reply) {
    const asker = waiting.get(reply.id);
    if (!asker) return;
    if ("progress" in reply) {
      asker.onProgress?.(reply.progress);
      if (!isPolling) poll();
    } else {
      waiting.delete(reply.id);
      asker.resolve(reply);
    }
  }

  function refresh() {
    const old = texts;
    texts = { scene: model.get("_scene"), state: model.get("_state") };
    if (texts.state !== old.state) state = JSON.parse(texts.state);
    explorer.refresh(texts.scene !== old.scene && JSON.parse(texts.scene));
  }

  const [scene, container] = [JSON.parse(texts.scene), notebookContainer(model, el)];
  container.style.height = fittedHeight(scene.height);
  const explorer = mountExplorer(container, { scene, state: () => state, request, editable: true });
  const listeners = Object.entries({ "change:_scene": refresh, "change:_state": refresh, "msg:custom": onReply });
  for (const [event, listener] of listeners) model.on(event, listener);
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    explorer.dispose();
  };
}

export default { render };
