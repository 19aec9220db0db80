// Showing the names from a model, which are often long paths.

import { html } from "./dom.js";

const SHORTEST_DROPPED = 8;

/** The name without the folders that it shares with `beside`. */
export function shortName(name, beside = "") {
  let shared = 0;
  while (shared < name.length && name[shared] === beside[shared]) shared++;
  const cut = name.lastIndexOf("/", shared - 1);
  return shared && cut > SHORTEST_DROPPED ? `…${name.slice(cut)}` : name;
}

/** The text, with a place at which the line may break after each slash and dot. */
const breakable = (text) => text.split(/(?<=[/.])/).map((part) => [part, html("wbr")]);

export function nameCode(name, beside) {
  return html("code", { title: name }, breakable(shortName(name, beside)));
}

/** A name that can be followed. It is not a button, which could not flow with the text around it. */
export function nameLink(name, follow, beside) {
  const onkeydown = (event) => event.key === "Enter" && follow();
  return html(
    "a",
    { class: "link", role: "link", tabindex: 0, title: name, onclick: follow, onkeydown },
    breakable(shortName(name, beside)),
  );
}
