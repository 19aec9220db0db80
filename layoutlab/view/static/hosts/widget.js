// The notebook host: requests go to the kernel as messages, and the state comes back in synced traits.

import { sceneFrom } from "../drawing/scene.js";
import { mountExplorer } from "../explorer/app.js";
import { fittedHeight, notebookContainer } from "./notebook.js";
import { patchedState } from "./patches.js";

const TRAITS = ["_scene", "_whole", "_state"];
const LOST_POLL_MS = 2000;

function render({ model, el }) {
  const waiting = new Map();
  // Every view of this widget hears every reply, so each numbers its requests its own way.
  const viewId = Math.random().toString(36).slice(2);
  let [count, polling, texts, whole, state] = [0, null, {}, null, null];

  function send(action) {
    const id = `${viewId}-${count++}`;
    model.send({ ...action, id });
    return id;
  }

  const request = (action, onProgress) => new Promise((resolve) => waiting.set(send(action), { resolve, onProgress }));

  function stopPolling() {
    clearTimeout(polling?.timer);
    polling = null;
  }

  /**
   * The kernel speaks only when it is spoken to. It holds each poll until there is news, or for a moment.
   * An interrupt can make it drop one, so another follows; ever later, since it may only be running a cell.
   */
  function poll(patience = LOST_POLL_MS) {
    stopPolling();
    if (waiting.size > 0) polling = { id: send({ action: "poll" }), timer: setTimeout(poll, patience, 2 * patience) };
  }

  function onReply(reply) {
    if (reply.id === polling?.id) return poll();
    const asker = waiting.get(reply.id);
    if (!asker) return;
    if ("progress" in reply) {
      asker.onProgress?.(reply.progress);
      if (!polling) poll();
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
  container.style.height = fittedHeight(scene.height, el);
  const explorer = mountExplorer(container, { scene, state: () => state, request, editable: true });
  const listeners = [...TRAITS.map((name) => [`change:${name}`, refresh]), ["msg:custom", onReply]];
  for (const [event, listener] of listeners) model.on(event, listener);
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    stopPolling();
    explorer.dispose();
  };
}

export default { render };
