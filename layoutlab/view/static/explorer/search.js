// Finding boxes by name, op, shape or layout. Every word that is typed must occur.

import { html } from "../shared/dom.js";

const searchable = (text) => text.toLowerCase().replace(/(?<=\d)x(?=\d)/g, "×");

export function createSearch(scene, { onMatches, goTo, onLeave }) {
  const count = html("span", { class: "count", "aria-live": "polite" });
  const input = html("input", {
    type: "search",
    placeholder: "Name, op, shape or layout",
    "aria-label": "Search",
    spellcheck: "false",
    oninput: find,
    onkeydown(event) {
      if (event.key === "Enter" && matches.length) next(event.shiftKey ? -1 : 1);
      if (event.key !== "Escape") return;
      input.value = "";
      find();
      onLeave();
    },
  });
  let [texts, matches, place, state] = [null, [], -1, null];

  function textOf({ title, name, writes }) {
    const results = writes.flatMap((tensor) => {
      const [own, order] = [scene.tensors[tensor], state.orders[state.tensorOrders[tensor]]];
      return [own.name, own.shape, own.type.replaceAll(", ", "×"), order.letters, order.digits, order.key];
    });
    return searchable([title, name, ...results].join(" "));
  }

  function find(event) {
    const words = searchable(input.value).split(/\s+/).filter(Boolean);
    texts ??= words.length ? scene.boxes.map(textOf) : null;
    matches = words.length ? [...texts.keys()].filter((box) => words.every((word) => texts[box].includes(word))) : [];
    place = -1;
    count.textContent = words.length ? `${matches.length.toLocaleString("en")} found` : "";
    onMatches(matches, Boolean(event));
  }

  function next(step) {
    place = (Math.max(place, step < 0 ? 0 : -1) + step + matches.length) % matches.length;
    count.textContent = `${place + 1} of ${matches.length.toLocaleString("en")}`;
    goTo(matches[place]);
  }

  return {
    element: html("span", { class: "search" }, input, count),
    focus: () => input.select(),
    update(next) {
      [state, texts] = [next, null];
      if (input.value) find();
    },
  };
}
