// The report's host: every plan that it can show is inside the page.

import { sceneFrom } from "../drawing/scene.js";
import { mountExplorer } from "../explorer/app.js";
import { addCopyButtons } from "../shared/document.js";

async function embeddedData() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openReport() {
  const data = await embeddedData();
  const keyOf = ({ state }) => ({ target: state.target, strategy: state.strategy, pinned: state.pins.length > 0 });
  const find = (wanted) =>
    data.plans.find((plan) => Object.entries(keyOf(plan)).every(([key, own]) => own === wanted[key]));
  const targets = [...new Set(data.plans.map(({ state }) => state.target))];
  let plan = find(data.chosen);

  async function request({ action, name, box }) {
    if (action === "details") return { details: data.details[plan.details[box]], record: data.records[box] };
    if (action === "steps") return { steps: plan.steps };
    const wanted = action === "own" ? data.chosen : { ...keyOf(plan), [action]: name };
    const next = find(wanted) ?? find({ ...wanted, strategy: "optimal" }); // a tuned plan has one target
    if (!next && action === "strategy") return { error: "That plan would need a compilation, so the report lacks it." };
    if (!next) return { error: "That target refuses one of the pins." };
    if (next === plan) return {};
    plan = next;
    explorer.refresh();
    return {};
  }

  const state = () => ({ ...plan.state, targets, hadPins: data.chosen.pinned });
  const explorer = mountExplorer(document.getElementById("explorer"), { scene: sceneFrom(data.scene), state, request });
  for (const link of document.querySelectorAll("a[data-plan]")) {
    link.addEventListener("click", async () => {
      const { plan: wanted, box } = link.dataset;
      await request({ action: "own" });
      if (wanted === "optimal") await request({ action: "strategy", name: "optimal" });
      if (wanted === "unpinned") await request({ action: "pinned", name: false });
      if (box !== undefined) explorer.goTo(Number(box));
    });
  }
}

/** JupyterLab shows a report under another base address, where following "#explorer" would load the page again. */
function scrollWithinPage(event) {
  const place = event.target.closest('a[href^="#"]')?.getAttribute("href").slice(1);
  if (!place) return;
  event.preventDefault();
  document.getElementById(place)?.scrollIntoView();
}

document.addEventListener("click", scrollWithinPage);
addCopyButtons(document);
openReport();
