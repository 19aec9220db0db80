// Finding boxes by name, op, shape or layout. Every word that is typed must occur.

import { numbersFrom } from "../drawing/scene.js";
import { html } from "../shared/dom.js";

const searchable = (text) => text.toLowerCase().replace(/(?<=\d)x(?=\d)/g, "×");
const orderTexts = ({ orders }) => orders.map(({ letters, digits, key }) => searchable(`${letters} ${digits} ${key}`));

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
  let [indexed, texts, matches, place, state] = [null, null, [], -1, null];

  const typedWords = () => searchable(input.value).split(/\s+/).filter(Boolean);

  function textOf({ title, name, writes }) {
    const results = writes.map((tensor) => scene.tensors[tensor]);
    return searchable(
      [title, name, ...results.map((t) => `${t.name} ${t.shape} ${t.type.replaceAll(", ", "×")}`)].join(" "),
    );
  }

  function boxesWith(words) {
    if (indexed !== scene.boxes) [indexed, texts] = [scene.boxes, scene.boxes.map(textOf)];
    const orders = orderTexts(state);
    return words.reduce(
      (boxes, word) => {
        const isInOrder = orders.map((text) => text.includes(word));
        const isLaidOut = (tensor) => isInOrder[state.tensorOrders[tensor]];
        return boxes.filter((box) => texts[box].includes(word) || scene.boxes[box].writes.some(isLaidOut));
      },
      numbersFrom(0, texts.length),
    );
  }

  function find(event) {
    const words = typedWords();
    matches = words.length ? boxesWith(words) : [];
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
      const orders = [state ?? next, next].flatMap(orderTexts).join(" ");
      state = next;
      if (typedWords().some((word) => indexed !== scene.boxes || orders.includes(word))) find();
    },
  };
}
