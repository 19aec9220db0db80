// The explorer, for either host.
//
// A host gives `scene`, `state()`, `editable`, `ownsWheel`, and `request(action)`, which resolves once `state()` is
// up to date. It calls the returned `refresh` whenever the state has changed.

import { createCopyTable } from "./copies.js";
import { html, replaceContent } from "./dom.js";
import { createDrawing } from "./drawing.js";
import { createLegend } from "./legend.js";
import { createMessage, modelBanner } from "./messages.js";
import { overviewPanel } from "./overview.js";
import { paintFor } from "./paint.js";
import { createPalette } from "./palette.js";
import { nodePanel } from "./panel.js";
import { followTheme } from "./theme.js";
import { createToolbar } from "./toolbar.js";

const PATIENCE_MS = 2500;
const WAITING = "Waiting for the kernel. If it has been restarted, run this cell again.";

export function mountExplorer(container, host) {
  const { scene, editable } = host;
  let [state, paint, selected] = [null, null, null];
  let latestPanel = 0;
  let pending = 0;

  const palette = createPalette();
  const message = createMessage();
  const drawing = createDrawing(scene, { ownsWheel: host.ownsWheel, onSelect: select });
  const toolbar = createToolbar(scene, { editable, act });
  const legend = createLegend(palette);
  const table = createCopyTable(scene, goTo);
  const panel = html("aside", { "aria-label": "Details" });
  const banner = html("div");
  drawing.element.append(message.element);
  const root = html(
    "div",
    { class: "explorer" },
    toolbar.element,
    banner,
    html("main", {}, html("div", { class: "stage" }, drawing.element, legend.element, table.element), panel),
  );

  async function ask(action) {
    root.setAttribute("aria-busy", ++pending > 0);
    const timer = setTimeout(() => message.show(WAITING), PATIENCE_MS);
    const reply = await host.request(action);
    clearTimeout(timer);
    if (message.element.textContent === WAITING) message.show("");
    root.setAttribute("aria-busy", --pending > 0);
    return reply;
  }

  async function act(action) {
    const reply = await ask(action);
    if (reply.error) toolbar.update(state, null);
    const count = reply.error || action.action !== "pin" ? 0 : paint.changed.size;
    const spread = count ? `${count} ${count === 1 ? "tensor" : "tensors"} changed layout.` : "";
    message.show(reply.error ?? `${reply.message ?? ""} ${spread}`.trim(), Boolean(reply.error));
  }

  function goTo(box) {
    drawing.reveal(box);
    select(box);
  }

  function select(box) {
    const isNew = box !== selected;
    selected = box;
    drawing.highlight({ selected, chains: new Set() });
    table.select(selected);
    showPanel(isNew);
  }

  async function showPanel(fromTop) {
    const [turn, box] = [++latestPanel, selected];
    const context = { scene, state, paint, editable, act, goTo, writers: drawing.writers, close: () => select(null) };
    let content = box === null && overviewPanel(context);
    if (box !== null) {
      const { details, error } = await ask({ action: "details", box });
      if (turn !== latestPanel) return; // a newer selection or state has taken over
      if (error) return message.show(error, true);
      const causes = (details.copies.length ? details.copies : details.results).flatMap((part) => part.causes);
      drawing.highlight({ selected, chains: new Set(causes.flatMap((cause) => cause.boxes)) });
      content = nodePanel(box, details, context);
    }
    const scroll = fromTop ? 0 : panel.scrollTop;
    replaceContent(panel, content).scrollTop = scroll;
  }

  function refresh() {
    const previous = state;
    state = host.state();
    palette.update(state);
    paint = paintFor(state, previous, palette, selected);
    drawing.paint(paint);
    toolbar.update(state, previous);
    legend.update(state);
    replaceContent(banner, modelBanner(state, goTo));
    table.update(state);
    showPanel(false);
  }

  container.attachShadow({ mode: "open" }).append(html("style", {}, STYLES), root);
  const stopFollowingTheme = followTheme(root);
  refresh();
  return {
    refresh,
    dispose() {
      stopFollowingTheme();
      drawing.dispose();
    },
  };
}
