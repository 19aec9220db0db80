// Playing, stepping and scrubbing through the record of `propagate`, or through a replay.

import { inline } from "../shared/document.js";
import { html, replaceContent } from "../shared/dom.js";
import { formatBytes, totalOf } from "../shared/format.js";

const STEP_MS = 900;

function verdictOf(state) {
  const [shown, best] = [totalOf(state), totalOf(state, "optimal")];
  const pins = state.pins.length ? "given your pins, " : "";
  const own = shown.fails ? "fails" : `costs ${formatBytes(shown.bytes)}, with ${shown.count}`;
  const done = `Done: ${pins}${state.strategy} ${own}. `;
  if (!best || state.strategy === "optimal") return done;
  if (best.fails) return `${done}Strategy optimal fails${shown.fails ? " too" : ""}. `;
  const [name, gap] = [best.proven ? "The optimum" : "The best plan found", shown.bytes - best.bytes];
  if (shown.fails) return `${done}${name} runs, and costs ${formatBytes(best.bytes)}. `;
  return `${done}${name} costs ${gap > 0 ? `${formatBytes(best.bytes)}, ${formatBytes(gap)} less` : "no less"}. `;
}

/** How things stand after the last of these steps. `wanted` is what a reader has asked of a tensor. */
function standingAfter(steps) {
  const orders = (part) =>
    new Map(
      steps.flatMap((step) => step[part].map(([tensor, key, letters, digits]) => [tensor, { key, letters, digits }])),
    );
  return {
    orders: orders("decided"),
    wanted: orders("wanted"),
    copies: new Set(steps.map(({ copy }) => copy)),
    boxes: new Set(steps.map(({ box }) => box)),
    fresh: new Set(steps.at(-1).decided.map(([tensor]) => tensor)),
    box: steps.at(-1).box,
  };
}

/** The bar that steps through a plan's decisions. `onStep` gets how things stand at the step; or null, at the end. */
export function createStepper({ onStep, showOptimum }) {
  const control = (label, title, onclick) => html("button", { title, "aria-label": title, onclick }, label);
  const play = control("Play", "Play or pause", () => setPlaying(!timer));
  const slider = html("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => pauseAt(Number(slider.value)),
  });
  const [count, sentence] = [html("span", { class: "count" }), html("p", { "aria-live": "polite" })];
  const element = html(
    "div",
    { class: "stepper", hidden: true },
    html(
      "div",
      {},
      control("‹", "Previous step", () => pauseAt(place - 1)),
      play,
      control("›", "Next step", () => pauseAt(place + 1)),
      slider,
      count,
    ),
    sentence,
  );
  let [steps, state, place, timer] = [null, null, 0, null];

  function setPlaying(isPlaying) {
    clearInterval(timer);
    if (isPlaying && place === steps.length) go(0);
    timer = isPlaying ? setInterval(() => go(place + 1), STEP_MS) : null;
    play.textContent = isPlaying ? "Pause" : "Play";
  }

  function pauseAt(wanted) {
    setPlaying(false);
    go(wanted);
  }

  function ending() {
    const offer = html("button", { class: "link", onclick: showOptimum }, "Show strategy optimal");
    return [verdictOf(state), state.strategy !== "optimal" && offer];
  }

  function go(wanted) {
    place = slider.value = Math.min(Math.max(wanted, 0), steps.length);
    const step = steps[place];
    count.textContent = step ? `${place + 1} of ${steps.length}` : "end";
    if (!step) setPlaying(false);
    replaceContent(
      sentence,
      step ? [html("span", { class: `action ${step.action}` }, step.action), inline(step.text)] : ending(),
    ).scrollTop = 0;
    onStep(step ? standingAfter(steps.slice(0, place + 1)) : null);
  }

  return {
    element,
    isOpen: () => steps !== null,
    step: (by) => pauseAt(place + by),
    open(record, shown) {
      [steps, state, slider.max, element.hidden] = [record, shown, record.length, false];
      // The stage is the stepper with the drawing, both of which must be seen.
      element.parentElement.scrollIntoView({ block: "nearest" });
      go(0);
    },
    close() {
      setPlaying(false);
      [steps, element.hidden] = [null, true];
    },
  };
}
