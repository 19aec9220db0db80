// The model's name, the three strategies' totals, the target picker, undo, redo and reset.

import { field, html, replaceContent, showValue } from "../shared/dom.js";
import { formatBytes, signedBytes, totalOf } from "../shared/format.js";

const STRATEGY_HINTS = {
  current: "As written; a pin spreads as far as that lowers the cost",
  propagate: "Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",
  optimal: "The cheapest plan that was found for this target",
  tuned: "The changes that tuning chose",
  "onnx-optimal": "The file that strategy optimal writes on target onnx",
};
const USUAL = ["current", "propagate", "optimal"]; // the others come from tuning

export const hasAllTotals = (state) => USUAL.every((name) => totalOf(state, name));

/** A plan that fails is no better for copying less. */
function changeNote({ change, fails }) {
  return (
    change !== 0 && html("span", { class: `change ${change > 0 || fails ? "worse" : "better"}` }, signedBytes(change))
  );
}

function paddingNote({ bytes, moved, padding }) {
  return html("span", { class: "row padding" }, `${bytes > moved ? "with" : "+"} ${formatBytes(padding)} padding`);
}

function pendingRows(strategy, hasPadding) {
  const rows = [html("span", { class: "strategy" }, strategy), html("b", {}, "…"), hasPadding && "\u00a0"];
  return [rows.map((row) => row && html("span", { class: "row" }, row)), html("span", { class: "bar" })];
}

export function createToolbar(scene, { editable, act, fastest, fullScreen }) {
  // Buttons are kept and refilled, so that the one just pressed keeps the keyboard's focus.
  const cards = new Map(
    Object.keys(STRATEGY_HINTS).map((name) => [
      name,
      html("button", { class: "total", "data-strategy": name, onclick: () => act({ action: "strategy", name }) }),
    ]),
  );
  const target = html("select", {
    "aria-label": "Target",
    onchange: () => act({ action: "target", name: target.value }),
  });
  const pins = html(
    "select",
    { "aria-label": "Pins", onchange: () => act({ action: "pinned", name: pins.value === "yours" }) },
    ["yours", "none"].map((name) => html("option", {}, name)),
  );
  const [targetRow, pinsRow] = [html("label", {}, "Target", target), html("label", {}, "Pins", pins)];
  const redo = html("button", { onclick: () => act({ action: "redo" }) }, "Redo");
  const undo = html("button", { onclick: () => act({ action: "undo" }) }, "Undo");
  const reset = html("button", { onclick: () => act({ action: "reset" }) }, "Reset");
  const config = field(
    { type: "number", min: 0, max: scene.configs - 1, placeholder: `0 to ${scene.configs - 1}` },
    ({ value }) => value && act({ action: "config", number: Number(value) }),
  );
  const [sizes, baseline] = [html("div", { class: "muted" }), html("div", { class: "muted baseline" })];
  const settings = [editable && scene.configs > 0 && html("label", {}, "Config", config), targetRow, pinsRow];
  const element = html(
    "header",
    {},
    html(
      "div",
      { class: "model" },
      html("h1", { title: scene.about }, scene.model),
      html("div", { class: "settings" }, settings),
      sizes,
      baseline,
    ),
    html("div", { class: "totals", role: "group", "aria-label": "Strategies" }, [...cards.values()], fastest),
    html("div", { class: "history" }, editable && [undo, redo, reset], fullScreen),
  );

  return {
    element,
    update(state) {
      const most = Math.max(1, ...state.totals.map((total) => total.moved + total.padding));
      const hasPadding = state.totals.some((total) => total.padding > 0);
      cards.forEach((card, strategy) => {
        const total = totalOf(state, strategy);
        card.setAttribute("aria-pressed", strategy === state.strategy);
        card.hidden = !USUAL.includes(strategy) && (!total || Boolean(state.time?.fastest));
        if (!total) {
          replaceContent(card, pendingRows(strategy, hasPadding));
          return;
        }
        card.title = `${STRATEGY_HINTS[total.strategy]}.\n${total.bytes.toLocaleString("en")} bytes, ${total.verdict}.`;
        const bars = ["moved", "padding"].map((part) => {
          const bar = html("span", { class: part });
          bar.style.width = `${(100 * total[part]) / most}%`;
          return bar;
        });
        replaceContent(
          card,
          html(
            "span",
            { class: "row" },
            html("span", { class: "strategy" }, total.strategy),
            total.fails ? html("span", { class: "change worse" }, "⚠ fails") : total.count,
          ),
          html("span", { class: "row" }, html("b", {}, total.cost), changeNote(total)),
          hasPadding && paddingNote(total),
          html("span", { class: "bar" }, bars),
        );
      });
      showValue(config, String(state.config ?? ""));
      [sizes.textContent, sizes.hidden] = [`bytes at ${scene.sizes}`, !scene.sizes];
      const isPart = state.time?.measured?.lines?.isPartDrawn && "these totals are of the part that is drawn";
      baseline.textContent = state.baseline ? `as written, without pins: ${state.baseline}` : isPart || "";
      baseline.hidden = !baseline.textContent;
      if (target.length !== state.targets.length)
        replaceContent(
          target,
          state.targets.map((name) => html("option", { value: name }, name)),
        );
      [targetRow.hidden, pinsRow.hidden] = [state.targets.length < 2, !state.hadPins];
      [target.value, pins.value] = [state.target, state.pins.length ? "yours" : "none"];
      redo.disabled = !state.canRedo;
      target.title = state.targetAbout;
      undo.disabled = !state.canUndo;
      reset.disabled = !state.canReset;
    },
  };
}
