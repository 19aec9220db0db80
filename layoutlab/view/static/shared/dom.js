// Building elements. Strings always become text nodes, so nothing from a model file is ever read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return replaceContent(element, children);
}

export function replaceContent(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

/**
 * Sets an element's children.
 * Those that it has already stay in place, so that the browser need not lay them out again.
 */
export function setChildren(element, children) {
  const wanted = new Set(children);
  for (const child of [...element.children]) if (!wanted.has(child)) child.remove();
  let next = element.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else element.insertBefore(child, next);
  }
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** A field that is committed by Enter, or by going elsewhere in the page. Its `defaultValue` is what last was. */
export function field(attributes, onCommit) {
  function commit() {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    onCommit(input);
  }
  const onkeydown = (event) => event.key === "Enter" && commit();
  // Turning to another window leaves the field active, and half of a number is no size.
  const onblur = () => input.getRootNode().activeElement !== input && commit();
  const input = html("input", { spellcheck: "false", onkeydown, onblur, ...attributes });
  return input;
}

/** Sets a `field`, unless the user is typing in it. */
export function showValue(input, value) {
  const isTyping = input.value !== input.defaultValue && input.getRootNode().activeElement === input;
  input.defaultValue = value;
  if (!isTyping && input.value !== value) input.value = value;
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A diamond; or for a copy inside a kernel, a square of the same area. */
export function markPath(kind, x, y, radius) {
  const side = radius * Math.SQRT2;
  if (kind === "in-kernel") return `M${x - side / 2} ${y - side / 2}h${side}v${side}h${-side}z`;
  return `M${x} ${y - radius}l${radius} ${radius}l${-radius} ${radius}l${-radius} ${-radius}z`;
}

/** Sets the class only if it differs, since the browser would restyle the element. */
export function setClass(element, name) {
  if (element.getAttribute("class") !== name) element.setAttribute("class", name);
}

/**
 * A bar in a table's cell.
 * Its length is set by its table's `withBarScale`, so that a new largest value has no row laid out again.
 */
export function sizeBar(value) {
  const bar = html("span", { class: "size-bar" });
  bar.style.setProperty("--value", value);
  return bar;
}

export function withBarScale(element, columns) {
  element.style.setProperty("--largest", columns.find(({ scale }) => scale)?.scale() ?? 1);
  return element;
}
