// The table of copies, largest first, linked to the drawing.

import { html, replaceContent } from "./dom.js";
import { markSample } from "./legend.js";

const PAGE = 200;
const COLUMNS = ["Size", "At", "Tensor", "From → to", "Kind"];

export function createCopyTable(scene, goTo) {
  const body = html("tbody");
  const heading = html(
    "tr",
    {},
    COLUMNS.map((title) => html("th", {}, title)),
  );
  const element = html(
    "div",
    { class: "copy-table" },
    html("table", { "aria-label": "Copies" }, html("thead", {}, heading), body),
  );
  let copies = [];
  let selected = null;

  // Long names differ at their ends, so it is their beginnings that are cut off.
  const nameCell = (name) => html("td", { class: "tail", title: name }, html("bdi", {}, name));

  function row(copy, largest) {
    const bar = html("span", { class: "size-bar" });
    bar.style.width = `${Math.max((36 * (copy.bytes ?? 0)) / largest, 1)}px`;
    const go = () => goTo(copy.box);
    return html(
      "tr",
      { "data-box": copy.box, tabindex: 0, onclick: go, onkeydown: (event) => event.key === "Enter" && go() },
      html("td", { class: "size" }, html("span", {}, copy.bytes === null ? "unknown" : copy.size), bar),
      nameCell(scene.boxes[copy.box].name),
      nameCell(copy.name),
      html("td", { class: "orders", title: `${copy.from} → ${copy.to}` }, `${copy.from} → ${copy.to}`),
      html("td", { class: "kind" }, markSample(copy.kind), copy.fusion ? "fused" : copy.kind),
    );
  }

  function render(count) {
    const wide = (...children) => html("tr", { class: "wide" }, html("td", { colspan: COLUMNS.length }, children));
    const more = html("button", { class: "link", onclick: () => render(count + 5 * PAGE) }, "Show more");
    replaceContent(
      body,
      copies.slice(0, count).map((copy) => row(copy, copies[0].bytes || 1)),
      copies.length > count && wide(`${copies.length - count} smaller copies are not listed. `, more),
      copies.length === 0 && wide("Nothing is copied."),
    );
    markSelected();
  }

  function markSelected() {
    for (const tr of body.children) tr.classList.toggle("selected", tr.dataset.box === String(selected));
  }

  return {
    element,
    update(state) {
      copies = [...state.copies].sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
      render(PAGE);
    },
    select(box) {
      selected = box;
      markSelected();
      const tr = body.querySelector(".selected");
      const [top, bottom] = [element.scrollTop + heading.offsetHeight, element.scrollTop + element.clientHeight];
      if (tr && (tr.offsetTop < top || tr.offsetTop + tr.offsetHeight > bottom)) {
        element.scrollTop = tr.offsetTop - element.clientHeight / 2;
      }
    },
  };
}
