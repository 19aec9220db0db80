// The report's host: every plan that it can show is inside the page.

import { mountExplorer } from "./app.js";

async function embeddedData() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function openReport() {
  const data = await embeddedData();
  const chosen = { target: data.target, strategy: data.strategy };
  const plan = () =>
    data.plans.find(({ state }) => state.target === chosen.target && state.strategy === chosen.strategy);

  async function request({ action, name, box }) {
    if (action === "details") return { details: plan().details[box] };
    chosen[action] = name;
    explorer.refresh();
    return {};
  }

  const explorer = mountExplorer(document.getElementById("explorer"), {
    scene: data.scene,
    state: () => plan().state,
    request,
    editable: false,
    ownsWheel: true,
  });
}

openReport();
