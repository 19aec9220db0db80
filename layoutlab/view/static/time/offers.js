// The time of each offer in a picker: predicted at once where the kernels have been timed, and measured on a click.

import { html, replaceContent } from "../shared/dom.js";

/** A prediction or a measurement. The kernel words both, in one unit. */
function verdictOf({ text, isFaster, isSlower, error }) {
  const tone = error || isSlower ? "worse" : isFaster ? "better" : "muted";
  return (error || text) && html("span", { class: tone }, error ?? text);
}

/** Predicts the offers' times one by one, and only while they can be seen. */
async function fillPredictions(key, rows, request) {
  for (const { order, predicted } of rows) {
    await new Promise((resolve) => setTimeout(resolve));
    if (!predicted.isConnected) return;
    replaceContent(predicted, verdictOf(await request({ action: "predict", key, layout: order })));
  }
}

function offerRow(key, { label, order }, ask, predicts) {
  const [predicted, outcome] = [
    html("span", { class: "predicted" }, predicts && "…"),
    html("div", { class: "benchmarked" }),
  ];
  async function onclick() {
    button.disabled = true;
    const verdict = verdictOf(await ask({ action: "benchmark", key, layout: order }));
    button.disabled = false;
    if (verdict) replaceContent(outcome, verdict);
  }
  const title = `Benchmark ${label} against the same strategy without it. Nothing is pinned`;
  const button = html("button", { title, "aria-label": `Measure ${label}`, onclick }, "Measure");
  return { order, predicted, element: html("li", {}, html("code", {}, label), predicted, button, outcome) };
}

export function offerTimes({ key, offers }, { state, ask, request }) {
  const { canBenchmark, isTimed, predicts } = state.time ?? {};
  if (!canBenchmark || !isTimed) return null;
  const rows = offers.filter((offer) => !offer.present).map((offer) => offerRow(key, offer, ask, predicts));
  if (predicts) fillPredictions(key, rows, request);
  return html(
    "ul",
    { class: "offer-times", "aria-label": "The change in time" },
    rows.map((row) => row.element),
  );
}
