// A double click acts once: its second click never reaches what has taken the place of the thing first clicked.

const CONTROLS = "button, a, summary, [role=button]";
const ONCE = ".apply, [data-once]";

/**
 * Drops the later clicks of a series that land on another control than the first did, or on one that edits the plan.
 * Stepping quickly with one button, and a double click in the drawing, go on working.
 * @param {HTMLElement} root
 */
export function ignoreStrayClicks(root) {
  /** @type {Element | null} */
  let first = null;
  /** @param {MouseEvent} event */
  function onClick(event) {
    const control = /** @type {Element} */ (event.target).closest(CONTROLS);
    if (event.detail <= 1) first = control;
    else if (control !== first || control?.matches(ONCE)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  root.addEventListener("click", onClick, { capture: true });
}
