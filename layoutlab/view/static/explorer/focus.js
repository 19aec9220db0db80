// Keeping the keyboard inside the explorer. If focus fell to the notebook, the explorer's keys would edit its cells.

const CONTROLS = "button, input, select, a, summary, [tabindex]";

/** What a control is known by when it is built again. */
const identityOf = (control) =>
  [
    control.tagName,
    control.getAttribute("aria-label") ?? control.dataset.box ?? control.firstChild?.textContent,
  ].join();
const namesakes = (scope, identity) => [...scope.querySelectorAll(CONTROLS)].filter((c) => identityOf(c) === identity);
const isUsable = (control) => !control.disabled && control.checkVisibility({ visibilityProperty: true });

/**
 * Keeps the focus through repaints.
 * When the focused control is rebuilt, its successor gets the focus. If there is none, `retreat` is called.
 */
export function holdFocus(root, retreat) {
  let held = null;

  function recover() {
    if (!held || isUsable(held.control) || !root.isConnected) return;
    const { control, identity, rank } = held;
    const successor = namesakes(root, identity)[rank];
    if (successor && isUsable(successor)) successor.focus({ preventScroll: true });
    if (!successor?.matches(":focus")) retreat();
    else if (control.selectionStart != null) successor.setSelectionRange(control.selectionStart, control.selectionEnd);
  }

  root.addEventListener("focusin", ({ target }) => {
    const identity = identityOf(target);
    held = { control: target, identity, rank: namesakes(root, identity).indexOf(target) };
  });
  // A control that is being removed also loses focus, and is still in place when it says so.
  root.addEventListener("focusout", ({ target }) =>
    queueMicrotask(() => {
      if (held?.control === target && isUsable(target) && root.getRootNode().activeElement !== target) held = null;
    }),
  );
  const observer = new MutationObserver(recover);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] });
  return () => observer.disconnect();
}

/** Rebuilds an element's content, and keeps what was typed into it, what was opened, and how far it was scrolled. */
export function keepingInput(element, rebuild) {
  const ranked = (controls) => {
    const counts = new Map();
    return new Map(
      [...controls].map((control) => {
        const identity = identityOf(control);
        counts.set(identity, (counts.get(identity) ?? 0) + 1);
        return [`${identity} ${counts.get(identity)}`, control];
      }),
    );
  };
  const pair = (old, selector, use) => {
    for (const [key, fresh] of ranked(element.querySelectorAll(selector))) if (old.has(key)) use(fresh, old.get(key));
  };
  const [summaries, fields] = ["summary", "input:not([type])"].map((each) => ranked(element.querySelectorAll(each)));
  const { scrollTop } = element;
  rebuild();
  pair(summaries, "summary", ({ parentElement: fresh }, { parentElement: old }) => {
    fresh.open ||= old.open;
    if (fresh.open) fresh.dispatchEvent(new Event("toggle")); // the browser's own would come after the focus is lost
  });
  pair(fields, "input:not([type])", (fresh, old) => {
    if (old.value !== old.defaultValue) fresh.value = old.value;
  });
  element.scrollTop = scrollTop;
}
