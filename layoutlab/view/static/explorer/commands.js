// The bar above the drawing, and the keys. Each command has its key and its words in one place.

import { html } from "../shared/dom.js";

const OTHER_KEYS = [
  ["arrows", "Pan"],
  ["+ − 0", "Zoom in, out, and to fit"],
];
const ZOOM_KEYS = ["+", "=", "-", "0"];

/**
 * A command is `{ key, title, run }`, and has a button if it has a `label`.
 * `isOn`, `isEnabled` and `isShown` are optional.
 */
export function createCommands(root, search, commands) {
  const rows = [...commands.filter(({ key }) => key).map(({ key, title }) => [key, title]), ...OTHER_KEYS];
  const help = html(
    "dl",
    { class: "help", hidden: true, onclick: () => toggleHelp() },
    rows.map(([key, title]) => [html("dt", {}, html("kbd", {}, key)), html("dd", {}, title)]),
  );
  const toggleHelp = () => help.toggleAttribute("hidden");
  const every = [...commands, { key: "?", label: "?", title: "Show the keys", run: toggleHelp }];
  const buttons = new Map();
  for (const command of every.filter(({ label }) => label)) {
    const { key, label, title } = command;
    const attributes = {
      title: key ? `${title} (${key})` : title,
      "aria-label": title,
      class: command.joins && "joined",
    };
    buttons.set(command, html("button", { ...attributes, onclick: () => run(command) }, label));
  }

  function update() {
    for (const [{ isOn, isEnabled, isShown }, button] of buttons) {
      button.hidden = !(isShown?.() ?? true);
      if (isOn) button.setAttribute("aria-pressed", isOn());
      button.disabled = !(isEnabled?.() ?? true);
    }
  }

  function run(command) {
    if (command.isEnabled?.() ?? true) command.run();
    update();
  }

  // A notebook leaves these keys to the explorer.
  root.setAttribute("aria-keyshortcuts", [...every.flatMap(({ key }) => key ?? []), ...ZOOM_KEYS].join(" "));
  root.addEventListener("keydown", (event) => {
    const command = every.find(({ key }) => key === event.key);
    if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("input:not([type=range]), select, textarea")) return;
    const isEscape = event.key === "Escape";
    if (isEscape && help.hidden) return run(command); // it goes on to the notebook's host, which leaves the widget
    event.preventDefault();
    if (isEscape) toggleHelp();
    else run(command);
  });

  return { element: html("nav", {}, search.element, [...buttons.values()]), help, update };
}
