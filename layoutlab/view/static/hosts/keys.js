// Sharing the keyboard with the notebook. A widget keeps its own keys, the notebook gets the rest, and Escape leaves.

const CONTROL_KEYS = /^(Enter| |Tab|Arrow.+|Page.+|Home|End)$/;
const EDITING_KEYS = /^([acvxyz]|Backspace|Delete|Arrow.+|Home|End)$/i;
const FIELD = "input:not([type=range], [type=checkbox], [type=radio]), select, textarea";

/**
 * Tells whether a key is the widget's: one that types, works a control, or is in an `aria-keyshortcuts` around it.
 * @param {KeyboardEvent} event
 * @param {Element[]} path From the focused element up to the widget's container.
 */
export function isOwnKey({ key, shiftKey, ctrlKey, metaKey, altKey }, path) {
  const hasModifier = ctrlKey || metaKey || altKey;
  if (key === "Enter") return !hasModifier && (!shiftKey || isSearching(path[0]));
  if (key === "Escape") return true;
  // Many keyboards type their braces with Alt or AltGr.
  if (path[0].matches(FIELD)) return !hasModifier || EDITING_KEYS.test(key) || (altKey && key.length === 1);
  const declares = (element) => element.getAttribute("aria-keyshortcuts")?.split(" ").includes(key);
  return !hasModifier && (CONTROL_KEYS.test(key) || path.some(declares));
}

/** In a search that has words, Shift+Enter goes back one match, and Escape clears them. */
const isSearching = (control) => control.matches("input[type=search]") && control.value !== "";

/**
 * Shares the keys of a widget with the notebook around it.
 * @param {HTMLElement} container
 */
export function shareKeys(container) {
  let leaves = false;

  function leave(event) {
    const path = event.composedPath().filter((each) => each instanceof HTMLElement);
    const outside = path.slice(path.indexOf(container) + 1);
    const nearest = (selector) => outside.find((each) => each.matches(selector));
    container.shadowRoot.activeElement?.blur();
    (nearest(".jp-Cell") ?? nearest("[tabindex]"))?.focus({ preventScroll: true });
  }

  // Some versions of Jupyter take a key on its way down, so this has to be decided before that, at the window.
  function decide(event) {
    const path = event.composedPath().filter((each) => each instanceof Element);
    if (!path.includes(container)) return;
    const isOwn = isOwnKey(event, path.slice(0, path.indexOf(container) + 1));
    container.toggleAttribute("data-lm-suppress-shortcuts", isOwn);
    leaves = event.key === "Escape" && !isSearching(path[0]);
    // Jupyter runs no cell while a field has the focus.
    if (!isOwn && event.key === "Enter") leave(event);
  }

  // The window's listener lasts only while the widget has the focus, so a widget that is gone leaves nothing behind.
  container.addEventListener("focusin", () => window.addEventListener("keydown", decide, true));
  container.addEventListener("focusout", () => window.removeEventListener("keydown", decide, true));
  container.addEventListener("keydown", (event) => {
    if (!container.hasAttribute("data-lm-suppress-shortcuts")) return;
    event.stopPropagation();
    if (leaves && !event.defaultPrevented) leave(event);
  });
}
