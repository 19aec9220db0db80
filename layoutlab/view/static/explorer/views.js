// @ts-check
// Which view is shown, the code or the drawing; whether the side panel stands beside the code; and the full screen.

import { html } from "../shared/dom.js";

/** @typedef {"Code" | "Drawing"} View */
/** @typedef {{run: () => unknown, label?: string}} Command */

/**
 * `onSwitch` is called after the view has changed. The style sheets read the root's `data-view` and `data-panel`.
 * @param {HTMLElement} root
 * @param {{code: {opens: boolean} | null}} scene
 * @param {{onSwitch: () => void, onClosePanel: () => void}} listeners
 */
export function createViews(root, scene, { onSwitch, onClosePanel }) {
  /** @type {View[]} */
  const names = ["Code", "Drawing"];
  const tabs = names.map((name) =>
    html("button", { role: "tab", title: `${name} (v)`, onclick: () => show(name) }, name),
  );
  const element = html("div", { class: "views", role: "tablist", "aria-label": "Views" }, tabs);
  let [wanted, isPanelKept, hasSelection] = [scene.code?.opens ? "Code" : "Drawing", false, false];

  const isCode = () => wanted === "Code" && Boolean(scene.code);
  const hasPanel = () => !isCode() || isPanelKept || hasSelection;

  function update() {
    [root.dataset.view, root.dataset.panel] = [isCode() ? "Code" : "Drawing", String(hasPanel())];
    element.hidden = !scene.code;
    for (const tab of tabs) tab.setAttribute("aria-selected", String(tab.textContent === root.dataset.view));
  }

  /** @param {View} name */
  function show(name) {
    if (name === root.dataset.view) return;
    wanted = name;
    update();
    onSwitch();
  }

  function togglePanel() {
    isPanelKept = !hasPanel();
    if (hasSelection) onClosePanel();
    update();
  }

  const isFull = () => root.matches(":fullscreen");
  const toggleFull = () => (isFull() ? document.exitFullscreen() : root.requestFullscreen());
  const fullScreen = html(
    "button",
    { class: "full-screen", title: "Full screen (F)", "aria-label": "Full screen", onclick: toggleFull },
    html("span"),
  );
  fullScreen.hidden = !document.fullscreenEnabled;

  update();
  return {
    element,
    fullScreen,
    isCode,
    show,
    update,
    showPanel() {
      isPanelKept ||= !hasPanel();
      update();
    },
    /** @param {boolean} has */
    select(has) {
      hasSelection = has;
      update();
    },
    /**
     * A command that is about the drawing. Its button is not shown with the code, and its key leaves the code.
     * @param {Command} command
     */
    ofDrawing: (command) => ({
      ...command,
      isShown: () => !isCode(),
      run() {
        show("Drawing");
        command.run();
      },
    }),
    commands: [
      {
        key: "v",
        title: "Switch between code and drawing",
        run: () => show(isCode() ? "Drawing" : "Code"),
        isEnabled: () => Boolean(scene.code),
      },
      {
        key: "o",
        label: "Details",
        title: "Details",
        run: togglePanel,
        isOn: hasPanel,
        isShown: isCode,
        isEnabled: isCode,
      },
      { key: "F", title: "Full screen", run: toggleFull, isEnabled: () => document.fullscreenEnabled },
    ],
  };
}
