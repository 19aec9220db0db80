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

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** A field whose change counts on Enter too. JupyterLab keeps the browser from doing that itself. */
export function field(attributes) {
  const onkeydown = (event) => event.key === "Enter" && event.target.blur();
  return html("input", { spellcheck: "false", onkeydown, ...attributes });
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

/** Setting it again would have the browser restyle the element. */
export function setClass(element, name) {
  if (element.getAttribute("class") !== name) element.setAttribute("class", name);
}
