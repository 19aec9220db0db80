// Time in the explorer: the Measure button, the switch between bytes and time, and the Fastest card.

import { plainText } from "../shared/document.js";
import { html, replaceContent } from "../shared/dom.js";
import { heatLegend, paintByTime } from "./heat.js";
import { tablesByTime } from "./time-tables.js";

function fastestRows(fastest) {
  const row = (...children) => html("span", { class: "row" }, children);
  return [
    row(html("span", { class: "strategy" }, "fastest"), fastest && "measured"),
    row(html("b", {}, fastest?.figure ?? "Find…"), fastest?.range),
  ];
}

/**
 * The controls for time.
 * `state` gives the state that is shown. `onSwitch` has all of it shown again, by bytes or by time.
 */
export function createTime(scene, { state, editable, act, onSwitch }) {
  let [wantsTime, isWaiting] = [true, false];
  const measured = () => (state().time?.measured?.total ? state().time.measured : null);
  const shown = () => (wantsTime ? measured() : null);

  function choose(byTime) {
    wantsTime = byTime;
    onSwitch();
  }

  async function start(action) {
    if (isWaiting) return;
    isWaiting = true;
    const isDone = await act({ action });
    isWaiting = false;
    if (isDone && !wantsTime && action === "measure") choose(true);
  }

  const measure = { key: "m", label: "Measure", title: "Measure this plan", run: () => start("measure") };
  const switches = [
    { key: "b", label: "Bytes", title: "Show bytes", run: () => choose(false), isOn: () => !shown() },
    {
      key: "t",
      label: "Time",
      title: "Show measured time",
      joins: true,
      run: () => choose(true),
      isOn: () => Boolean(shown()),
      isEnabled: () => Boolean(measured()),
    },
  ];
  const onclick = () => start(state().time.fastest ? "fastest" : "tune");
  const [card, legend] = [html("button", { class: "total fastest", onclick }), heatLegend()];
  return {
    card,
    legend,
    commands: [
      ...(state().time?.canMeasure && editable ? [measure] : []),
      ...(state().time && (editable || measured()) ? switches : []),
    ],
    painted: (paint) => (shown() ? paintByTime(paint, shown()) : paint),
    tables: (byBytes) => (shown() ? tablesByTime(scene, shown(), byBytes) : byBytes),
    update() {
      const { fastest, canTune } = state().time ?? {};
      legend.hidden = !shown();
      card.hidden = !fastest && !canTune;
      card.title = fastest
        ? plainText(fastest.verdict)
        : "Time the kernels in each layout on this machine, and benchmark the best plans";
      card.setAttribute("aria-pressed", Boolean(fastest?.isShown));
      replaceContent(card, fastestRows(fastest));
    },
  };
}
