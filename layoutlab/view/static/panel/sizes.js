// Fields for the inputs' sizes. A change runs inference again. They are built once, so that no update disturbs typing.

import { field, html, replaceContent, showValue } from "../shared/dom.js";

const MOST_OPEN_FIELDS = 2;

/** A typed size as a number. What is not a number goes to the kernel as it was typed, and comes back in the error. */
const asSize = (text) => (/^\d{1,15}$/.test(text.trim()) ? Number(text) : text.trim());
const asShape = (text) =>
  text
    .split(/[x×,\s()[\]]+/i)
    .filter(Boolean)
    .map(asSize);

export function createSizeFields(act) {
  const element = html("div", { class: "size-fields" });
  const fields = { dims: new Map(), shapes: new Map() };

  let unanswered = 0;

  async function commit(input) {
    const typed = (kind, read) =>
      Object.fromEntries(
        [...fields[kind]].filter(([, { value }]) => value.trim()).map(([name, { value }]) => [name, read(value)]),
      );
    unanswered++;
    const isDone = await act({ action: "sizes", dims: typed("dims", asSize), shapes: typed("shapes", asShape) });
    unanswered--;
    input.setAttribute("aria-invalid", !isDone);
    if (!isDone) input.defaultValue = input.dataset.shown;
  }

  function build(inputs) {
    const rows = Object.entries(fields).flatMap(([kind, made]) =>
      inputs[kind].map(({ name }) => {
        made.set(name, field({ "aria-label": `Size of ${name}` }, commit));
        return html("label", {}, html("code", { title: name }, name), made.get(name));
      }),
    );
    const rest = rows.splice(MOST_OPEN_FIELDS);
    const more = rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), rest);
    replaceContent(element, rows.length > 0 && html("h3", {}, "Input sizes"), rows, more);
  }

  function show(input, value, placeholder) {
    [input.placeholder, input.dataset.shown] = [placeholder, value];
    if (unanswered > 0) return; // what was entered is newer than what is shown
    showValue(input, value);
    if (input.value === value) input.removeAttribute("aria-invalid");
  }

  return {
    element,
    update(inputs) {
      if (!element.firstChild) build(inputs);
      for (const { name, given, example } of inputs.dims) {
        show(fields.dims.get(name), String(given ?? ""), example === null ? "any" : `any, shown at ${example}`);
      }
      for (const { name, given, declared } of inputs.shapes) {
        show(fields.shapes.get(name), given?.join("×") ?? "", declared ?? "any rank");
      }
    },
  };
}
