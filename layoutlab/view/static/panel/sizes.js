// Fields for the inputs' sizes. A change runs inference again.

import { field, html } from "../shared/dom.js";

const MOST_OPEN_FIELDS = 6;

/** What is not a number goes to the kernel as it was typed, and comes back in the error. */
const asSize = (text) => (/^\d{1,15}$/.test(text) ? Number(text) : text);

export function sizeFields({ dims, shapes }, act) {
  const sizeField = (name, value, placeholder) =>
    field({ value: value ?? "", placeholder, "aria-label": `Size of ${name}`, onchange });
  const dimFields = dims.map(({ name, given, example }) => [name, sizeField(name, given, `any, shown at ${example}`)]);
  const shapeFields = shapes.map(({ name, given, declared }) => [
    name,
    sizeField(name, given?.join("×"), declared ?? "any rank"),
  ]);

  function onchange() {
    const typed = (fields, read) =>
      Object.fromEntries(
        fields.filter(([, { value }]) => value.trim()).map(([name, { value }]) => [name, read(value)]),
      );
    act({
      action: "sizes",
      dims: typed(dimFields, (text) => asSize(text.trim())),
      shapes: typed(shapeFields, (text) =>
        text
          .split(/[x×,\s()[\]]+/i)
          .filter(Boolean)
          .map(asSize),
      ),
    });
  }

  const rows = [...dimFields, ...shapeFields].map(([name, input]) =>
    html("label", {}, html("code", { title: name }, name), input),
  );
  const rest = rows.splice(MOST_OPEN_FIELDS);
  return html(
    "div",
    { class: "size-fields" },
    rows,
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), rest),
  );
}
