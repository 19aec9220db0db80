"""The ratios that are seen in a browser: JupyterLab and Netron, both on loopback."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from time import perf_counter

import netron
from helpers.browsers import chromium, in_kernel, jupyter_lab, open_notebook
from measuring import GRAPHS, Ratio, cold, in_fresh_process, network_file
from playwright.sync_api import Browser, Locator, Page, expect
from playwright.sync_api import TimeoutError as BrowserTimeoutError

CLICKS, DRAWINGS = 13, 3
NETRON_PATIENCE = 20  # seconds
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
RUN_CELL = f"""async (source) => {{
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.model.sharedModel.insertCell(0, {{ cell_type: "code", source }});
    notebook.activeCellIndex = 0;
    const start = performance.now();
    jupyterapp.commands.execute("notebook:run-cell");
    const drawn = () => notebook.widgets[0].node.querySelector(".layoutlab")?.shadowRoot?.querySelector(".box");
    while (!drawn()) await new Promise(done => setTimeout(done, 5));
    await {PAINTED};
    return (performance.now() - start) / 1000;
}}"""
CLICK = f"""async (button, watched) => {{
    const options = {{ childList: true, subtree: true }};
    const changed = new Promise(done => new MutationObserver(done).observe(watched, options));
    const start = performance.now();
    button.click();
    await changed;
    await {PAINTED};
    return (performance.now() - start) / 1000;
}}"""
AT_REST = """async (explorer) => {
    const root = explorer.shadowRoot;
    const figures = () => [...root.querySelectorAll(".total:not([hidden]) b, .picker small, [data-label=fix]")];
    const waits = () => figures().some(each => each.textContent === "…");
    for (let quiet = 0; quiet < 8; quiet++) {
        if (waits() || root.querySelector("[aria-busy=true]") || root.getAnimations().length) quiet = 0;
        await new Promise(done => setTimeout(done, 100));
    }
}"""
IDLE_BUTTON = """import ipywidgets
button, label = ipywidgets.Button(description="nothing"), ipywidgets.Label("0")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
display(ipywidgets.HBox([button, label]))
"""


@contextmanager
def notebook(browser: Browser, home: Path) -> Iterator[Page]:
    """With the imports done, and the widgets' own scripts loaded."""
    with jupyter_lab(home) as (address, token):
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        open_notebook(page, address, token)
        page.evaluate(RUN_CELL, "import layoutlab as ll; ll.explore(ll.examples.path('mobilenetv3s_keras'))")
        page.locator(".layoutlab").first.evaluate(AT_REST)
        yield page
        page.close()


def _netron(browser: Browser, file: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        host, port = spare.getsockname()
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.route(lambda url: not url.startswith(f"http://{host}:{port}/"), lambda route: route.abort())
    page.context.add_cookies(
        [{"name": "consent", "value": "1", "url": f"http://{host}:{port}/"}]
    )  # no first-run dialog
    page.add_init_script("setInterval(() => document.querySelector('.notification #message-button')?.click(), 20)")
    netron.start(str(file), (host, port), browse=False)
    try:
        start = perf_counter()
        page.goto(f"http://{host}:{port}/")
        with suppress(BrowserTimeoutError):  # the time until then is a floor, and so the ratio a ceiling
            page.wait_for_selector("body.default .graph-node", timeout=NETRON_PATIENCE * 1000)
        return perf_counter() - start
    finally:
        page.close()
        netron.stop()


def _drawn(browser: Browser, file: Path) -> float:
    with notebook(browser, Path(mkdtemp(dir=file.parent))) as page:
        return page.evaluate(RUN_CELL, f"ll.explore({str(file)!r})")


def first_drawing(folder: Path) -> Iterator[Ratio]:
    logging.disable(logging.INFO)
    with chromium() as browser:

        def beside(other: Callable[[Path], float], nodes: int, graph: str) -> list[float]:
            file = network_file(folder, nodes, graph)
            rounds = [(_drawn(browser, file), other(file)) for _ in range(DRAWINGS)]
            return [median(own) for own in zip(*rounds, strict=True)]

        figures = [beside(lambda file: _netron(browser, file), 3000, graph) for graph in GRAPHS]
        yield Ratio("file to first drawing, 3,000 nodes : Netron", figures, 1 / 5)
        figures = [beside(lambda file: in_fresh_process(cold, file)[0], 50_000, graph) for graph in GRAPHS]
        yield Ratio("file to first drawing, 50,000 nodes : load and solve", figures, 1.3)


def _click(explorer: Locator, button: Locator, watched: Locator) -> float:
    explorer.evaluate(AT_REST)
    return button.evaluate(CLICK, watched.element_handle())


def _edits(browser: Browser, file: Path) -> list[float]:
    """The medians of an edit at a gate, of one in the residual stream, of both, and of an idle click.

    Each edit adds a pin. At a gate that changes a few tensors, and in the stream about 30% of all.
    """
    with notebook(browser, Path(mkdtemp(dir=file.parent))) as page:
        page.evaluate(RUN_CELL, f"{IDLE_BUTTON}explorer = ll.explore({str(file)!r}); explorer")
        explorer, edits, idle = page.locator(".layoutlab").first, [], []
        for turn in range(CLICKS):
            name = f"{('gate', 'gate', 'sum')[turn % 3]}_{10 + 2 * turn}"
            explorer.get_by_label("Search").fill(name)
            page.keyboard.press("Enter")
            expect(explorer.locator(".panel-head code")).to_have_text(name)
            offer = explorer.locator(".result .picker [aria-pressed=false]").first
            edits.append(_click(explorer, offer, explorer.locator(".totals")))
            button, label = page.get_by_role("button", name="nothing"), page.locator(".widget-label:visible")
            idle.append(_click(explorer, button, label))
        assert in_kernel(page, "len(explorer.plan.pins)") == str(CLICKS)
        return [median(times) for times in (edits[::3] + edits[1::3], edits[2::3], edits, idle)]


def edit_to_repaint(folder: Path) -> Iterator[Ratio]:
    with chromium() as browser:
        small, large = (
            [_edits(browser, network_file(folder, nodes, graph)) for graph in GRAPHS] for nodes in (1000, 50_000)
        )
    for place, edit in enumerate(("a small edit", "an edit of the whole stream")):
        figures = [(many[place], few[place]) for many, few in zip(large, small, strict=True)]
        yield Ratio(f"{edit} to repaint, 50,000 : 1,000 nodes", figures, 2)
    yield Ratio("edit to repaint, 1,000 nodes : an idle click", [few[2:] for few in small], 2.5)
