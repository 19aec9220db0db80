// The notebook host: requests go to the kernel as messages, and the state comes back in synced traits.

import { sceneFrom } from "../drawing/scene.js";
import { mountExplorer } from "../explorer/app.js";
import { fittedHeight, notebookContainer } from "./notebook.js";
import { patchedState } from "./patches.js";

const TRAITS = ["_scene", "_whole", "_state"];

function render({ model, el }) {
  const waiting = new Map();
  // Every view of this widget hears every reply, so each numbers its requests its own way.
  const viewId = Math.random().toString(36).slice(2);
  let [count, isPolling, texts, whole, state] = [0, false, {}, null, null];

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

  /** Reads the synced traits. Gives the scene, if that has changed. */
  function readTraits() {
    const old = texts;
    texts = Object.fromEntries(TRAITS.map((name) => [name, model.get(name)]));
    if (texts._whole !== old._whole) whole = JSON.parse(texts._whole);
    if (texts._whole !== old._whole || texts._state !== old._state) {
      const { patch, extras } = JSON.parse(texts._state);
      state = { ...patchedState(whole, patch), ...extras };
    }
    return texts._scene !== old._scene && sceneFrom(JSON.parse(texts._scene));
  }

  const refresh = () => explorer.refresh(readTraits());
  const [scene, container] = [readTraits(), notebookContainer(model, el)];
  container.style.height = fittedHeight(scene.height);
  const explorer = mountExplorer(container, { scene, state: () => state, request, editable: true });
  const listeners = [...TRAITS.map((name) => [`change:${name}`, refresh]), ["msg:custom", onReply]];
  for (const [event, listener] of listeners) model.on(event, listener);
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    explorer.dispose();
  };
}

export default { render };
