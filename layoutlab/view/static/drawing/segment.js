// The elements of one segment: built once, then repainted in place.

import { markPath, replaceContent, setClass, svg } from "../shared/dom.js";
import { FLAGS } from "./paint.js";
import { nameOnBox } from "./scene.js";

const BADGE_CHARACTER = 6.1;
const LEAST_MARKED_GROWTH = 1.05;
const SPREAD_STEP_MS = 14;
const HIGHLIGHTS = ["selected", "needs", "has", "traced", "found"];

function curvePath(curve) {
  return `M${curve[0].join(" ")}C${curve.slice(1).flat().join(" ")}`;
}

function arrowPath(curve) {
  const [x, y] = curve.at(-1);
  const [fromX, fromY] = curve.findLast(([px, py]) => px !== x || py !== y) ?? [x, y - 1];
  const angle = Math.atan2(y - fromY, x - fromX);
  const corner = (turn) => `${x - 7 * Math.cos(angle + turn)} ${y - 7 * Math.sin(angle + turn)}`;
  return `M${x} ${y}L${corner(0.5)}L${corner(-0.5)}z`;
}

function placed(item, attributes, radius, ...children) {
  const [width, height] = item.size;
  const outline = svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: radius });
  return svg("g", { transform: `translate(${item.at.join(" ")})`, ...attributes }, outline, children);
}

function boxElement(item, box) {
  const attributes = { class: `box ${box.kind}`, "data-box": item.box, "data-name": box.name };
  return placed(
    item,
    attributes,
    box.kind === "input" || box.kind === "output" ? 18 : 6,
    svg("text", { class: "title", y: -2 }, box.label),
    svg("text", { class: "name", y: 11 }, nameOnBox(box.name)),
    svg("title", {}, `${box.title}\n${box.name}`),
  );
}

/** The marks of the copies at one box: one for each, whose area follows its bytes or its time, and their sum. */
function markElements(segment, item, copies, { scale, largestCopy }) {
  const [[x, y], [width, height]] = [item.at, item.size];
  let isRightTaken = false;
  const diamonds = copies.map((copy) => {
    const edge = segment.edges.find(({ tensor, to }) => tensor === copy.tensor && to === copy.box);
    const spots = {
      in: [x + width / 2, y],
      inside: [x - width / 2, y],
      after: [x, y + height / 2 + 3],
      before: edge?.curve.at(-1),
    };
    const [spotX, spotY] = spots[copy.where] ?? spots.in;
    isRightTaken ||= copy.where === "before" && spotX > x + 4;
    const radius = Math.max(12 * Math.sqrt(scale.of(copy) / largestCopy), 4);
    const d = markPath(copy.kind, spotX, copy.where === "before" ? spotY - 4 : spotY, radius);
    return svg("path", { class: `mark ${copy.kind}`, d }, svg("title", {}, scale.about(copy)));
  });
  return svg(
    "g",
    { class: "copies", "data-box": item.box },
    diamonds,
    badgeElements(item, copies, scale, isRightTaken),
  );
}

function badgeElements(item, copies, scale, isOnLeft) {
  const [[x, y], [width, height]] = [item.at, item.size];
  const size = scale.sum(copies);
  const label = item.bundle ? `${size} in ${copies.length}` : size;
  const badgeWidth = label.length * BADGE_CHARACTER + 9;
  const [left, top] = [isOnLeft ? x - width / 2 - 4 : x + width / 2 - badgeWidth + 4, y - height / 2 - 9];
  return [
    svg("rect", { class: "badge", x: left, y: top, width: badgeWidth, height: 14, rx: 4 }),
    svg("text", { class: "badge-text", x: left + badgeWidth / 2, y: top + 10.5 }, label),
  ];
}

const LONGEST_PARENT = 12;

function bundleElement(item, onOpen) {
  const { bundle, size } = item;
  const within = bundle.within?.length <= LONGEST_PARENT ? ` in ${bundle.within}` : "";
  const onclick = (event) => {
    event.stopPropagation();
    onOpen(bundle);
  };
  const element = placed(
    item,
    { class: "box bundle", "data-group": bundle.title, onclick },
    6,
    svg("text", { class: "title", y: -2 }, bundle.label),
    svg("text", { class: "name", y: 13 }, `${bundle.boxes.length.toLocaleString("en")} nodes${within}`),
    svg("title", {}, `${bundle.title}\nClick to unfold`),
  );
  element.prepend(
    svg("rect", { class: "under", x: 4 - size[0] / 2, y: 4 - size[1] / 2, width: size[0], height: size[1], rx: 6 }),
  );
  return element;
}

/** How many times its own size a padded tensor takes up. */
function growthLabel(padded) {
  if (!padded || padded.growth < LEAST_MARKED_GROWTH) return null;
  return svg("tspan", { class: "growth", dx: 6 }, `×${padded.growth.toFixed(padded.growth < 9.95 ? 1 : 0)}`);
}

/** A box's time takes the place of its second line. */
function paintTime(box, time) {
  if (!time && !box.hasAttribute("data-heat")) return;
  const line = box.querySelector(".name");
  line.dataset.own ??= line.textContent;
  line.textContent = time?.text ?? line.dataset.own;
  if (time) box.dataset.heat = time.heat;
  else delete box.dataset.heat;
}

/** What a map has for these boxes, of which a bundle may have thousands. */
function valuesAt(byBox, boxes) {
  const found = [];
  if (byBox.size > 0) for (const box of boxes) if (byBox.has(box)) found.push(byBox.get(box));
  return found;
}

export function createSegment(frame, scene, writers, onOpen) {
  const { segment } = frame;
  const edges = segment.edges.map((edge) => {
    const line = svg("path", { class: "line", d: curvePath(edge.curve) });
    const head = edge.to !== undefined && svg("path", { class: "head", d: arrowPath(edge.curve) });
    return { tensor: edge.tensor, element: svg("g", {}, line, head) };
  });
  const boxes = segment.items
    .filter((item) => ["box", "bundle"].includes(item.kind))
    .map((item) => ({
      item,
      members: item.bundle?.boxes ?? [item.box],
      label: item.bundle?.label ?? scene.boxes[item.box].label,
      element: item.bundle ? bundleElement(item, onOpen) : boxElement(item, scene.boxes[item.box]),
    }));
  const pills = segment.items
    .filter((item) => ["tensor", "stub", "onward"].includes(item.kind))
    .map((item) => {
      const tensor = scene.tensors[item.tensor];
      const text = svg("text", { y: 3.6 }, item.label);
      const box = item.box ?? writers[item.tensor];
      const attributes = { "data-box": box, "data-tensor": tensor.name, "data-jump": item.kind !== "tensor" };
      const element = placed(item, attributes, 9, text, svg("title"));
      return { item, tensor, text, element };
    });
  const marks = svg("g");
  const layers = [edges, boxes, pills].map((parts) => parts.map((part) => part.element));
  const element = svg("g", { transform: `translate(${frame.origin.join(" ")})` }, layers, marks);

  function paintPill(part, paint) {
    const { item, tensor, text, element: pill } = part;
    const order = paint.orderOf(item.tensor);
    const isChanged = paint.changed.has(item.tensor);
    const states = [
      paint.pinned.has(item.tensor) && "pinned",
      isChanged && "changed",
      isChanged && paint.flashes && "flash",
    ].filter(Boolean);
    const extras = [paint.changed.get(item.tensor), paint.ambiguous.has(item.tensor), paint.padded.get(item.tensor)];
    const look = JSON.stringify([order, paint.classOf(item.tensor), states, extras]);
    if (look === part.look) return;
    part.look = look;
    pill.lastChild.textContent = [tensor.name, tensor.type, paint.changed.get(item.tensor)].filter(Boolean).join("\n");
    pill.setAttribute("class", ["pill", item.kind, paint.classOf(item.tensor), ...states].join(" "));
    // The flash ripples outwards from the edit.
    const delay = isChanged ? Math.min(Math.abs(writers[item.tensor] - paint.editedBox) * SPREAD_STEP_MS, 700) : 0;
    pill.style.setProperty("--delay", `${delay}ms`);
    if (item.kind !== "tensor") return;
    replaceContent(
      text,
      svg("tspan", {}, tensor.shape),
      order.letters && svg("tspan", { class: "letters", dx: 6 }, order.letters),
      order.digits && svg("tspan", { class: order.letters ? "digits" : "letters", dx: 6 }, order.digits),
      paint.ambiguous.has(item.tensor) && svg("tspan", { class: "letters" }, "*"),
      growthLabel(paint.padded.get(item.tensor)),
    );
  }

  function paintBox({ item, members, label, element: box }, paint) {
    const [copies, flags] = [valuesAt(paint.copiesAt, members).flat(), valuesAt(paint.flags, members)];
    const flag = Object.keys(FLAGS).find((kind) => flags.includes(kind));
    for (const kind in FLAGS) box.classList.toggle(kind, kind === flag);
    box.classList.toggle(
      "pruned",
      members.every((each) => paint.pruned.has(each)),
    );
    box.classList.toggle(
      "moves",
      copies.some((copy) => item.bundle || copy.where.startsWith("in")),
    );
    const [title, text] = [box.querySelector(".title"), (FLAGS[flag] ?? "") + label];
    if (title.textContent !== text) title.textContent = text;
    paintTime(box, paint.timeOf?.(members));
    if (!copies.length) return null;
    return item.bundle ? badgeElements(item, copies, paint.scale) : markElements(segment, item, copies, paint);
  }

  return {
    element,
    paint(paint) {
      for (const { tensor, element: edge } of edges) setClass(edge, `edge ${paint.classOf(tensor)}`);
      for (const pill of pills) paintPill(pill, paint);
      const fresh = svg(
        "g",
        {},
        boxes.map((box) => paintBox(box, paint)),
      );
      if (!fresh.isEqualNode(marks)) marks.replaceChildren(...fresh.childNodes);
    },
    highlight(highlighted) {
      for (const { members, element: box } of boxes) {
        const own = valuesAt(highlighted.marks, members);
        const mark = HIGHLIGHTS.find((each) => own.includes(each));
        for (const each of HIGHLIGHTS) box.classList.toggle(each, each === mark);
      }
    },
  };
}
