// The banner for what is wrong with the model, and the message that follows an edit.

import { html, replaceContent } from "./dom.js";

const MESSAGE_MS = 7000;

export function modelBanner(state, goTo) {
  const errors = state.notices.filter(({ kind }) => kind === "error");
  const notices = errors.length ? errors : state.notices.filter(({ kind }) => kind === "note");
  if (!notices.length) return null;
  const [{ kind, text, box }] = notices;
  return html(
    "div",
    { class: `banner notice ${kind}` },
    `⚠ ${text} `,
    notices.length > 1 && `And ${notices.length - 1} more. `,
    box !== null && html("button", { class: "link", onclick: () => goTo(box) }, "show"),
  );
}

export function createMessage() {
  const element = html("div", { class: "message", role: "status", hidden: true, onclick: () => show("") });
  let timer;

  /** An error stays until it is clicked or replaced. */
  function show(text, isError = false) {
    clearTimeout(timer);
    replaceContent(element, text).hidden = !text;
    element.classList.toggle("error", isError);
    if (text && !isError) timer = setTimeout(() => show(""), MESSAGE_MS);
  }

  return { element, show };
}
