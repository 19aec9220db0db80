// Showing the names from a model, which are often long paths.

import { html } from "./dom.js";

const SHORTEST_DROPPED = 8;
export const QUOTED = /(?<!\w)'([^']+)'(?!\w)/;

/** The name without the folders that it shares with `beside`, and with places at which a line may break. */
function shortName(name, beside = "") {
  let shared = 0;
  while (shared < name.length && name[shared] === beside[shared]) shared++;
  const cut = name.lastIndexOf("/", shared - 1);
  const shown = shared && cut > SHORTEST_DROPPED ? `…${name.slice(cut)}` : name;
  return shown.split(/(?<=[/.])/).map((part) => [part, html("wbr")]);
}

export function nameCode(name, beside) {
  return html("code", { title: name }, shortName(name, beside));
}

/** Not a button, which could not flow with the text around it. */
export function nameLink(name, follow, beside) {
  const onkeydown = (event) => event.key === "Enter" && follow();
  return html(
    "a",
    { class: "link", role: "link", tabindex: 0, title: name, onclick: follow, onkeydown },
    shortName(name, beside),
  );
}

/** Quoted names are set as code. The first leads to `follow`, if that is given. */
export function quotedText(text, beside, follow) {
  return text.split(QUOTED).map((part, index) => {
    if (index % 2 === 0) return part;
    return index === 1 && follow ? nameLink(part, follow, beside) : nameCode(part, beside);
  });
}
