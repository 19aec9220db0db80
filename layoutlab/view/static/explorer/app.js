// The explorer, for either host.
//
// A host gives `scene`, `state()`, `editable`, and `request(action, onProgress)`, which resolves once `state()` is up
// to date. It calls the returned `refresh` whenever the state has changed, with the scene if that has too. `scene` and
// `links` stay the same objects, so read them when they are needed.

import { createLegend } from "../drawing/legend.js";
import { createLinks } from "../drawing/links.js";
import { paintFor } from "../drawing/paint.js";
import { changeSummary, changesBetween } from "../panel/changes.js";
import { createDock } from "../panel/dock.js";
import { overviewPanel } from "../panel/overview.js";
import { nodePanel } from "../panel/panel.js";
import { block, plainText } from "../shared/document.js";
import { html, replaceContent } from "../shared/dom.js";
import { download, svgText } from "../shared/files.js";
import { createPalette } from "../shared/palette.js";
import { styleElement } from "../shared/styles.js";
import { followTheme } from "../shared/theme.js";
import { createSource } from "../source/source.js";
import { createTime } from "../time/time.js";
import { ignoreStrayClicks } from "./clicks.js";
import { createCommands } from "./commands.js";
import { holdFocus, keepingInput } from "./focus.js";
import { createMessage, createWaiter, modelBanner } from "./messages.js";
import { createNavigation } from "./navigation.js";
import { followPrinting } from "./paper.js";
import { regionCommands } from "./regions.js";
import { createSearch } from "./search.js";
import { createStepper } from "./stepper.js";
import { createTables } from "./tables.js";
import { createToolbar, hasAllTotals } from "./toolbar.js";
import { createViews } from "./views.js";

const EDITS = ["pin", "unpin", "undo", "redo", "apply"];
const DRAWING_KEYS = ["c", "[", "]", "f", "u", "d"];

/**
 * The notices that the findings do not give. A report's findings stand outside the explorer, and have every note.
 * Above the code the findings are always there to give a failure, and a recording's notes are about its drawing.
 */
function unsaid({ notices, findings, time }, isCode) {
  const notes = findings?.filter(({ role }) => role === "note").map(({ text }) => plainText(text));
  const hasNotes = notes && !(isCode && time?.measured?.lines?.isRecording);
  const isNew = { note: (text) => hasNotes && !notes.includes(text), error: () => !(isCode && findings) };
  return notices.filter(({ kind, text }) => isNew[kind]?.(text) ?? !(kind in isNew));
}

export function mountExplorer(container, host) {
  const { scene, editable, request } = host;
  let [state, paint, changes, shownFindings, latestPanel] = [null, null, null, null, 0];
  let hasOpened = false;

  const root = html("div", { class: "explorer", tabindex: -1 });
  const [links, palette, message] = [createLinks(scene), createPalette(), createMessage()];
  const { ask, element: waiting } = createWaiter(root, host.request);
  const navigation = createNavigation(scene, links, onSelect);
  const { drawing, goTo } = navigation;
  const views = createViews(root, scene, { onSwitch: switchView, onClosePanel: () => navigation.select(null) });
  const source = createSource(scene, { goTo, showDrawing: () => views.show("Drawing") });
  const focusView = () => (views.isCode() ? source : drawing).focus();
  const search = createSearch(scene, { onMatches, goTo, onLeave: focusView });
  const stepper = createStepper({ onStep, showOptimum: () => act({ action: "strategy", name: "optimal" }) });
  const time = createTime(scene, { state: () => state ?? host.state(), editable, act, onSwitch: switchUnit });
  const toolbar = createToolbar(scene, { editable, act, fastest: time.card, fullScreen: views.fullScreen });
  const legend = createLegend(palette, scene);
  const tables = createTables(scene, links, goTo, time.tables);
  const dock = editable ? createDock(scene, { ask, act, showError: (text) => message.show(text, true) }) : null;
  const secondary = [search, legend, tables];
  const [panel, banner] = [html("div", { class: "page" }), html("div")];
  const findings = html("div", { class: "findings", role: "group", "aria-label": "Findings" });
  const side = html("aside", { "aria-label": "Details" }, panel, dock?.element);
  const edit = (key, action, title) => ({ key, title, run: () => act({ action }) });
  const commands = createCommands(root, search, [
    { key: "/", title: "Search", run: search.focus },
    ...regionCommands(root, { showDrawing: () => views.show("Drawing"), showPanel: views.showPanel }),
    ...navigation.commands.map((command) => (DRAWING_KEYS.includes(command.key) ? views.ofDrawing(command) : command)),
    views.ofDrawing({
      key: "w",
      label: "Watch",
      title: "Watch propagation",
      run: toggleStepper,
      isOn: stepper.isOpen,
      isEnabled: () => state.hasSteps,
    }),
    { key: ",", title: "Previous step", run: () => stepper.step(-1), isEnabled: stepper.isOpen },
    { key: ".", title: "Next step", run: () => stepper.step(1), isEnabled: stepper.isOpen },
    ...(editable ? [edit("z", "undo", "Undo"), edit("Z", "redo", "Redo")] : []),
    ...time.commands,
    views.ofDrawing({ label: "SVG", title: "Download the drawing", run: exportDrawing }),
    ...views.commands,
  ]);
  commands.element.prepend(views.element);
  const drawn = [stepper.element, drawing.element, time.legend, legend.element, tables.element];
  const stage = html("div", { class: "stage" }, source.element, html("div", { class: "drawn" }, drawn));
  stage.append(message.element, waiting);
  root.append(toolbar.element, commands.element, banner, html("main", {}, stage, side), commands.help);
  root.addEventListener("input", message.clearError);
  ignoreStrayClicks(root);

  async function act(action) {
    const before = state;
    const reply = await ask(action);
    const isDone = !reply.error && !reply.stopped;
    if (!isDone) toolbar.update(state);
    const edit = isDone && EDITS.includes(action.action) && state !== before && changes;
    const said = [reply.message, reply.stopped && "Stopped. The plan is as it was.", edit && changeSummary(edit)];
    if (edit?.failure) said.reverse();
    message.show(reply.error ?? said.filter(Boolean).join(" "), Boolean(reply.error || edit?.failure));
    return isDone;
  }

  function repaint(settled) {
    paint = paintFor(state, palette, { changes, editedBox: navigation.selected(), settled });
    drawing.paint(settled ? paint : time.painted(paint));
  }

  /** The code is filled in only while it is shown, so that it costs an edit in the drawing nothing. */
  function showCode() {
    if (!views.isCode()) return;
    const measured = state.time?.measured?.total ? state.time.measured : null;
    source.update(state, measured, time.painted(paint) !== paint);
  }

  function switchView() {
    const box = navigation.selected();
    if (stepper.isOpen()) toggleStepper();
    showBanner();
    showCode();
    if (views.isCode()) source.select(box);
    else if (box !== null) navigation.reveal(box);
    else revealOpening();
    commands.update();
    showPanel(false);
    if (!root.querySelector(".views:focus-within")) focusView();
  }

  /** A recording's drawing opens at its slowest copy, the first time that it is shown. */
  function revealOpening() {
    const opensAt = hasOpened ? null : state.time?.measured?.opensAt;
    if (opensAt != null) navigation.reveal(opensAt);
    hasOpened = true;
  }

  function onMatches(boxes, isTyped) {
    navigation.mark(boxes, isTyped);
    source.mark(boxes);
  }

  /** They stand above the code; or beside the drawing, while nothing is selected. A report has them above it all. */
  function showFindings() {
    if (views.isCode() && findings.parentElement !== source.above) source.above.append(findings);
    if (shownFindings === state.findings) return;
    shownFindings = state.findings;
    const blocks = (state.findings ?? []).map((each) => block(each, { goTo, act, editable, showPlan }));
    keepingInput(findings, () => replaceContent(findings, blocks));
  }

  function switchUnit() {
    stepper.close();
    repaint(null);
    for (const part of [time, commands, tables]) part.update(state);
    showCode();
  }

  async function toggleStepper() {
    if (stepper.isOpen()) {
      stepper.close();
      return onStep(null);
    }
    const hasRecord = state.isReplayed || state.strategy === "propagate";
    if (!hasRecord && !(await act({ action: "strategy", name: "propagate" }))) return;
    const [asked, { steps }] = [state, await ask({ action: "steps" })];
    if (steps?.length && asked === state) stepper.open(steps, state);
    else message.show("There are no steps to show for this graph.");
    commands.update();
  }

  function onStep(settled) {
    repaint(settled);
    navigation.light([settled?.box == null ? [] : [settled.box]]);
    if (settled?.box != null) navigation.reveal(settled.box, true);
  }

  function codeNow() {
    return views.isCode() && source.copy();
  }

  const stopPrinting = followPrinting(root, { drawing, legend, tables, codeNow, stateNow: () => state });

  function exportDrawing() {
    const text = drawing.whole(svgText);
    if (text) download(`${scene.model}.svg`, text, "image/svg+xml");
    else message.show("The drawing is too large for one file. Fold it, or show only the copies.", true);
  }

  function onSelect(box) {
    message.clearError();
    views.select(box !== null);
    if (views.isCode()) source.select(box);
    tables.select(box);
    commands.update();
    showPanel(true);
  }

  function showPlan(name) {
    return act(name === "unpinned" ? { action: "unpin" } : { action: "strategy", name });
  }

  async function showPanel(fromTop) {
    const [turn, box] = [++latestPanel, navigation.selected()];
    const price = (key, layout) => host.request({ action: "price", key, layout });
    const context = { scene, state, paint, changes, links, navigation, editable, ask, act, price, goTo, request };
    showFindings();
    let content = box === null && [!views.isCode() && findings, overviewPanel(context)];
    if (box !== null) {
      const { details, record, error, stopped } = await ask({ action: "details", box });
      if (turn !== latestPanel || stopped) return; // a newer selection or state has taken over
      if (error) return message.show(error, true);
      if (!record) return; // the kernel has another scene already, whose repaint asks again
      const parts = details?.copies.length ? details.copies : (details?.results ?? []);
      const chain = (side) => parts.flatMap(({ chains }) => chains[side] ?? []);
      if (!stepper.isOpen()) navigation.light([chain(0), chain(1)]);
      content = nodePanel(box, record, details, context);
    }
    if (fromTop && panel.matches(":focus-within")) focusView();
    if (fromTop) replaceContent(panel, content).scrollTop = 0;
    else keepingInput(panel, () => replaceContent(panel, content));
  }

  function takeScene(next) {
    const identity = ({ kind, name }) => `${kind} ${name}`;
    const [old, numbers] = [scene.boxes, new Map(next.boxes.map((box, number) => [identity(box), number]))];
    Object.assign(scene, next);
    Object.assign(links, createLinks(scene));
    return (box) => (old[box] ? numbers.get(identity(old[box])) : undefined);
  }

  function showBanner() {
    replaceContent(banner, modelBanner({ notices: unsaid(state, views.isCode()) }, goTo, listNotices));
  }

  function listNotices() {
    views.show("Drawing");
    tables.open("Notices");
  }

  function refresh(nextScene) {
    const previous = state;
    if (previous === host.state() && !nextScene) return;
    state = host.state();
    if (nextScene) navigation.changeScene(() => takeScene(nextScene));
    changes = previous && !nextScene ? changesBetween(previous, state) : null;
    stepper.close();
    palette.update(state);
    repaint(null);
    views.update();
    showCode();
    for (const part of [navigation, time, commands, dock, ...(previous && !nextScene ? [] : secondary)])
      part?.update(state);
    toolbar.update(state);
    showBanner();
    if (!previous) showPanel(false);
    // The rest waits until this much has been painted.
    requestAnimationFrame(() => setTimeout(complete, 0, state, previous));
  }

  async function complete(shown, previous) {
    if (shown !== state) return;
    if (previous) for (const part of secondary) part.update(state);
    if (!previous && !views.isCode() && navigation.selected() === null) revealOpening();
    if (previous) showPanel(false);
    if (editable || !hasAllTotals(state)) await completeTotals(shown);
    if (previous && editable && shown === state) host.request({ action: "still" });
  }

  async function completeTotals(shown) {
    const { totals, findings } = await ask({ action: "totals" });
    if (shown !== state || !totals) return;
    Object.assign(state, { totals, findings });
    toolbar.update(state);
    if (navigation.selected() === null) showPanel(false);
    else showFindings();
  }

  container.attachShadow({ mode: "open" }).append(styleElement(), root);
  const [stopFollowingTheme, stopHoldingFocus] = [followTheme(root), holdFocus(root, focusView)];
  refresh();
  return {
    refresh,
    goTo,
    dispose() {
      stopFollowingTheme();
      stopHoldingFocus();
      stopPrinting();
      stepper.close();
      drawing.dispose();
    },
  };
}
