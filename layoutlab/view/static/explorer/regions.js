// Keys that move the focus straight to a part of the explorer, and between the rows of a table.

const ROW_STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 5, PageUp: -5 };

/** The commands that move the focus between the explorer's parts. Each part's selectors are in order of preference. */
export function regionCommands(root, { showDrawing, showPanel }) {
  const jump = (key, title, reveal, ...selectors) => ({
    key,
    title,
    run() {
      reveal?.();
      const visible = (selector) => [...root.querySelectorAll(selector)].find((each) => each.checkVisibility());
      selectors.map(visible).find(Boolean)?.focus();
    },
  });
  return [
    jump(
      "l",
      "Go to the layouts, or the panel",
      showPanel,
      "aside .result .picker button",
      "aside :is(a, button, input)",
    ),
    jump("i", "Go to the input sizes", showPanel, ".size-fields input"),
    jump(
      "r",
      "Go to the table's rows",
      showDrawing,
      "tr.selected",
      "tr[data-box]",
      ".tabs [role=tab]",
      ".stepper input",
    ),
    jump("s", "Go to the strategies and the target", null, ".total[aria-pressed=true]"),
    jump("g", "Go to the drawing", showDrawing, ".canvas"),
  ];
}

/** The rows share one stop of the Tab key, and the arrows move among them. */
export function roveAmongRows(body) {
  function makeStop(stop) {
    for (const row of body.querySelectorAll("tr[tabindex]")) row.tabIndex = row === stop ? 0 : -1;
  }
  const reset = () => makeStop(body.querySelector("tr[tabindex]:focus") ?? body.querySelector("tr[tabindex]"));
  new MutationObserver(reset).observe(body, { childList: true });
  body.addEventListener("focusin", (event) => makeStop(event.target.closest("tr")));
  body.addEventListener("keydown", (event) => {
    if (!(event.key in ROW_STEPS)) return;
    event.preventDefault();
    const rows = [...body.querySelectorAll("tr[tabindex]")];
    const place = rows.indexOf(event.target.closest("tr"));
    const next = Math.min(Math.max(place + ROW_STEPS[event.key], 0), rows.length - 1);
    rows[next].focus();
  });
}
