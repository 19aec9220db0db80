// What differs between the state that is shown and the one before it.

import { html } from "../shared/dom.js";
import { signedBytes, totalOf } from "../shared/format.js";
import { nameLink } from "../shared/names.js";
import { firstFew, section } from "./sections.js";

const MOST_LISTED = 6;

export function changesBetween(previous, state) {
  const orderOf = (own, tensor) => own.orders[own.tensorOrders[tensor]];
  const spelled = (own, tensor) => orderOf(own, tensor).letters || orderOf(own, tensor).digits;
  const tensors = [...state.tensorOrders.keys()].filter(
    (t) => orderOf(state, t).digits !== orderOf(previous, t).digits,
  );
  const keyOf = ({ box, name, where }) => JSON.stringify([box, name, where]);
  const only = (own, other, sign) => {
    const others = new Set(other.copies.map(keyOf));
    return own.copies
      .filter((copy) => !others.has(keyOf(copy)))
      .map((copy) => ({ ...copy, change: sign * copy.bytes }));
  };
  return {
    tensors: new Map(tensors.map((tensor) => [tensor, `${spelled(previous, tensor)} → ${spelled(state, tensor)}`])),
    copies: [...only(state, previous, 1), ...only(previous, state, -1)].sort(
      (a, b) => Math.abs(b.change) - Math.abs(a.change),
    ),
    cost: totalOf(state).bytes - totalOf(previous).bytes,
  };
}

export function changeSummary({ tensors, cost }) {
  return `${tensors.size.toLocaleString("en")} ${tensors.size === 1 ? "tensor" : "tensors"} changed layout; the cost ${cost ? `changed by ${signedBytes(cost)}` : "is the same"}.`;
}

export function changeSection({ scene, links, changes, goTo }) {
  if (!changes || changes.tensors.size + changes.copies.length === 0) return null;
  const row = (name, box, ...rest) =>
    html(
      "li",
      { class: "pin" },
      nameLink(name, () => goTo(box)),
      rest,
    );
  const copyRow = ({ box, change }) =>
    row(
      scene.boxes[box].name,
      box,
      html("span", { class: change > 0 ? "worse" : "better" }, `copy ${signedBytes(change)}`),
    );
  const tensorRow = ([tensor, text]) => row(scene.tensors[tensor].name, links.writers[tensor], html("code", {}, text));
  return section(
    "Last change",
    html("p", {}, changeSummary(changes)),
    firstFew(changes.copies, MOST_LISTED, copyRow),
    firstFew([...changes.tensors], MOST_LISTED, tensorRow),
  );
}
