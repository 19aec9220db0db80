// What differs between the state that is shown and the one before it.

import { html } from "../shared/dom.js";
import { signedBytes, totalOf } from "../shared/format.js";
import { nameLink } from "../shared/names.js";
import { firstFew, section } from "./sections.js";

const MOST_LISTED = 6;

/** Of each list, the objects that the other lacks. Patched states share nearly all of theirs. */
function unshared(first, second) {
  const onlySecond = new Set(second);
  return [first.filter((each) => !onlySecond.delete(each)), [...onlySecond]];
}

/** Null between two targets, whose costs are not of one kind. */
export function changesBetween(previous, state) {
  if (previous.target !== state.target) return null;
  const orderOf = (own, tensor) => own.orders[own.tensorOrders[tensor]];
  const spelled = (own, tensor) => orderOf(own, tensor).letters || orderOf(own, tensor).digits;
  const tensors = [];
  for (let tensor = 0; tensor < state.tensorOrders.length; tensor++) {
    if (orderOf(state, tensor).digits !== orderOf(previous, tensor).digits) tensors.push(tensor);
  }
  const [added, removed] = unshared(state.copies, previous.copies);
  const keyOf = ({ box, name, where }) => `${box} ${where} ${name}`;
  const only = (own, other, sign) => {
    const others = new Set(other.map(keyOf));
    return own.filter((copy) => !others.has(keyOf(copy))).map((copy) => ({ ...copy, change: sign * copy.bytes }));
  };
  return {
    tensors: new Map(tensors.map((tensor) => [tensor, `${spelled(previous, tensor)} → ${spelled(state, tensor)}`])),
    copies: [...only(added, removed, 1), ...only(removed, added, -1)].sort(
      (a, b) => Math.abs(b.change) - Math.abs(a.change),
    ),
    cost: totalOf(state).bytes - totalOf(previous).bytes,
    failure: totalOf(state).fails && state.notices.find(({ kind }) => kind === "error")?.text,
    wasFailing: totalOf(previous).fails,
  };
}

export function changeSummary({ tensors, cost, failure, wasFailing }) {
  const count = `${tensors.size.toLocaleString("en")} ${tensors.size === 1 ? "tensor" : "tensors"}`;
  const warning = failure ? `${wasFailing ? "The model still fails" : "This breaks the model"}: ${failure} ` : "";
  return `${warning}${count} changed layout; the cost ${cost ? `changed by ${signedBytes(cost)}` : "is the same"}.`;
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
      html("span", { class: change > 0 || changes.failure ? "worse" : "better" }, `copy ${signedBytes(change)}`),
    );
  const tensorRow = ([tensor, text]) => row(scene.tensors[tensor].name, links.writers[tensor], html("code", {}, text));
  return section(
    "Last change",
    html("p", {}, changeSummary(changes)),
    firstFew(changes.copies, MOST_LISTED, copyRow),
    firstFew([...changes.tensors], MOST_LISTED, tensorRow),
  );
}
