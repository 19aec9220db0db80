// The key to the drawing. Orders differ in dash pattern and label as well as in colour.

import { html, markPath, replaceContent, svg } from "../shared/dom.js";

const MOST_ORDERS = 9;
const DIGITS_HINT =
  "Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and " +
  "NHWC are both 0123 where the shape itself is in that order.";

function sharesDigits(orders) {
  const named = orders.filter(({ letters }) => letters);
  return (
    new Set(named.map(({ digits }) => digits)).size < new Set(named.map(({ letters, digits }) => letters + digits)).size
  );
}

function lineSample(orderClass) {
  return svg(
    "svg",
    { class: `edge ${orderClass}`, width: 28, height: 8 },
    svg("path", { class: "line", d: "M1 4H27" }),
  );
}

function backwardSample() {
  return svg(
    "svg",
    { width: 18, height: 12 },
    svg("rect", { class: "backward", x: 1, y: 1, width: 16, height: 10, rx: 3 }),
  );
}

export function markSample(kind) {
  return svg("svg", { width: 14, height: 14 }, svg("path", { class: `mark ${kind}`, d: markPath(kind, 7, 7, 5.5) }));
}

export function createLegend(palette, scene) {
  const element = html("div", { class: "legend" });
  const entry = (title, sample, label) => html("span", { title }, sample, label);
  return {
    element,
    update(state) {
      const orders = palette.entries();
      replaceContent(
        element,
        orders
          .slice(0, MOST_ORDERS)
          .map(({ key, count }) =>
            entry(
              `${count} tensors, with their axes from outermost to innermost`,
              lineSample(palette.classOf(key)),
              key,
            ),
          ),
        orders.length > MOST_ORDERS && entry("Read their labels", lineSample("order-other"), "others"),
        html("span", { class: "spacer" }),
        sharesDigits(palette.inUse()) &&
          html("span", { class: "muted hint", title: DIGITS_HINT }, "digits count a tensor's own axes"),
        scene.segments.some(({ backward }) => backward) &&
          entry("Autograd runs these nodes to get the gradients", backwardSample(), "backward pass"),
        entry("A transpose or reshape of the model moves data", markSample("explicit"), "explicit copy"),
        entry("A use needs another layout than its tensor has", markSample("inserted"), "inserted copy"),
        state.copies.some(({ kind }) => kind === "in-kernel") &&
          entry("The operator copies inside itself", markSample("in-kernel"), "in-kernel copy"),
        state.padded.length > 0 &&
          entry(
            "With its padding, a tensor takes this many times its size",
            html("b", { class: "padding" }, "×2"),
            "padded",
          ),
        state.ambiguous.length > 0 &&
          entry("Other dim orders describe the same bytes", html("b", {}, "*"), "ambiguous"),
      );
    },
  };
}
