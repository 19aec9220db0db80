// Playing, stepping and scrubbing through the record of `propagate`.

import { html, replaceContent } from "../shared/dom.js";
import { formatBytes, totalOf } from "../shared/format.js";
import { quotedText } from "../shared/names.js";

const STEP_MS = 900;

function verdictOf(state) {
  const [greedy, best] = ["propagate", "optimal"].map((name) => totalOf(state, name));
  if (!best) return "Done. ";
  const gap = greedy.bytes - best.bytes;
  const beside =
    gap > 0 ? `The optimum costs ${formatBytes(best.bytes)}, ${formatBytes(gap)} less.` : "The optimum costs no less.";
  return `Done: propagate costs ${formatBytes(greedy.bytes)}, with ${greedy.count}. ${beside} `;
}

/** `onStep` gets the tensors and copies that are settled so far and the step's box; or null, once it is closed. */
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

  function go(wanted) {
    place = slider.value = Math.min(Math.max(wanted, 0), steps.length);
    const [step, done] = [steps[place], steps.slice(0, place + 1)];
    count.textContent = step ? `${place + 1} of ${steps.length}` : "end";
    if (!step) setPlaying(false);
    const ending = [verdictOf(state), html("button", { class: "link", onclick: showOptimum }, "Show the optimum")];
    replaceContent(
      sentence,
      step ? [html("span", { class: `action ${step.action}` }, step.action), quotedText(step.text)] : ending,
    );
    const settled = {
      tensors: new Set(done.flatMap(({ decided }) => decided)),
      copies: new Set(done.map(({ copy }) => copy)),
    };
    onStep(step ? { ...settled, fresh: new Set(step.decided), box: step.box } : null);
  }

  return {
    element,
    isOpen: () => steps !== null,
    step: (by) => pauseAt(place + by),
    open(record, shown) {
      [steps, state, slider.max, element.hidden] = [record, shown, record.length, false];
      go(0);
    },
    close() {
      setPlaying(false);
      [steps, element.hidden] = [null, true];
    },
  };
}
