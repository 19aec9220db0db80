// The time of each offer in a picker: predicted at once where the kernels have been timed, and measured on a click.

import { html, replaceContent } from "../shared/dom.js";
import { formatSeconds, formatShare } from "./durations.js";

const LEAST_SHOWN_SHARE = 0.0005;

function predictionOf({ seconds, share }) {
  if (seconds === undefined) return null;
  if (seconds === null) return html("span", { class: "muted" }, "no prediction");
  if (Math.abs(share) < LEAST_SHOWN_SHARE) return "no change, predicted";
  const [sign, tone] = seconds > 0 ? ["+", "worse"] : ["−", "better"];
  const amount = `${sign}${formatSeconds(Math.abs(seconds))} (${sign}${formatShare(Math.abs(share))})`;
  return [html("span", { class: tone }, amount), " predicted"];
}

/** Predicts the offers' times one by one, and only while they can be seen. */
async function fillPredictions(key, rows, request) {
  for (const { order, predicted } of rows) {
    await new Promise((resolve) => setTimeout(resolve));
    if (!predicted.isConnected) return;
    replaceContent(predicted, predictionOf(await request({ action: "predict", key, layout: order })));
  }
}

function offerRow(key, { label, order }, ask, predicts) {
  const [predicted, outcome] = [
    html("span", { class: "predicted" }, predicts && "…"),
    html("div", { class: "benchmarked" }),
  ];
  async function onclick() {
    button.disabled = true;
    const { text, isFaster, isSlower, error } = await ask({ action: "benchmark", key, layout: order });
    button.disabled = false;
    const tone = error || isSlower ? "worse" : isFaster ? "better" : "";
    if (error || text) replaceContent(outcome, html("span", { class: tone }, error ?? `Measured: ${text}`));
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
