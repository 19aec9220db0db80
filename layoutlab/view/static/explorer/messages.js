// The banner for what is wrong with the model, the message that follows an edit, and the sign of long work.

import { html, replaceContent } from "../shared/dom.js";
import { NOTICE_TITLES } from "./columns.js";

const MESSAGE_MS = 7000;
const GLANCE_MS = 150;
const PATIENCE_MS = 600;
const WAITING = "Waiting for the kernel. If it has been restarted, run this cell again.";

export function modelBanner({ notices }, goTo, listAll) {
  if (!notices.length) return null;
  const kinds = Object.keys(NOTICE_TITLES);
  const first = kinds.map((kind) => notices.find((notice) => notice.kind === kind)).find(Boolean);
  const chips = kinds.map((kind) => {
    const count = notices.filter((notice) => notice.kind === kind).length;
    const label = `${count.toLocaleString("en")} ${NOTICE_TITLES[kind][Number(count > 1)]}`;
    return count > 0 && html("button", { class: `flag ${kind}`, onclick: listAll }, label);
  });
  const link = first.box !== null && html("button", { class: "link", onclick: () => goTo(first.box) }, "show");
  return html(
    "div",
    { class: `banner notice ${first.kind}` },
    chips,
    html("span", { title: first.text }, first.text),
    link,
  );
}

export function createMessage() {
  const element = html("div", { class: "message", role: "status", hidden: true, onclick: () => show("") });
  let timer;

  /** An error stays until it is clicked, replaced or cleared. */
  function show(text, isError = false) {
    clearTimeout(timer);
    replaceContent(element, text).hidden = !text;
    element.classList.toggle("error", isError);
    if (text && !isError) timer = setTimeout(() => show(""), MESSAGE_MS);
  }

  const clearError = () => element.classList.contains("error") && show("");

  return { element, show, clearError };
}

/**
 * The notice of a long wait.
 * `ask` is the host's `request`, with its progress and a button to stop it if it takes long.
 */
export function createWaiter(root, request) {
  const stage = html("span");
  const stop = html("button", { onclick: () => request({ action: "stop" }) }, "Stop");
  const element = html("div", { class: "message working", role: "progressbar", hidden: true }, stage, stop);
  let pending = 0;

  async function ask(action) {
    if (pending++ === 0) stage.textContent = WAITING;
    root.setAttribute("aria-busy", true);
    const timers = [
      setTimeout(() => root.classList.add("slow"), GLANCE_MS),
      setTimeout(() => element.removeAttribute("hidden"), PATIENCE_MS),
    ];
    const reply = await request(action, (progress) => replaceContent(stage, `${progress}…`));
    timers.forEach(clearTimeout);
    root.setAttribute("aria-busy", --pending > 0);
    if (pending === 0) {
      root.classList.remove("slow");
      element.hidden = true;
    }
    return reply;
  }

  return { element, ask };
}
