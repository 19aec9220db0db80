"""The ratios that are seen in a browser: JupyterLab and Netron, both on loopback."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter

import netron
from helpers.browsers import chromium, in_kernel, jupyter_lab, open_notebook
from measuring import REPEATS, Ratio, network_file
from playwright.sync_api import Browser, Locator, Page

CLICKS = 21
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
IDLE_BUTTON = """import ipywidgets
button, label = ipywidgets.Button(description="nothing"), ipywidgets.Label("0")
button.on_click(lambda _: setattr(label, "value", str(int(label.value) + 1)))
display(ipywidgets.HBox([button, label]))
"""


@contextmanager
def _notebook(browser: Browser, home: Path) -> Iterator[Page]:
    """With the imports done, and the widgets' own scripts loaded."""
    home.mkdir()
    with jupyter_lab(home) as (address, token):
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        open_notebook(page, address, token)
        page.evaluate(RUN_CELL, "import layoutlab as ll; ll.explore(ll.examples.path('mobilenetv3s_keras'))")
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
        page.wait_for_selector("body.default .graph-node", timeout=300_000)
        return perf_counter() - start
    finally:
        page.close()
        netron.stop()


def first_drawing(folder: Path) -> Iterator[Ratio]:
    logging.disable(logging.INFO)
    with chromium() as browser:
        for nodes in (500, 3000):
            file, ours, other = network_file(folder, nodes), [], []
            for turn in range(REPEATS - 2):
                with _notebook(browser, folder / f"home_{nodes}_{turn}") as page:
                    ours.append(page.evaluate(RUN_CELL, f"ll.explore({str(file)!r})"))
                other.append(_netron(browser, file))
            yield Ratio(f"file to first drawing, {nodes:,} nodes, beside Netron", median(ours), median(other), 1 / 3)


def _click(button: Locator, watched: Locator) -> float:
    button.page.wait_for_timeout(2000)  # until the kernel is idle, and the last edit has stopped flashing
    return button.evaluate(CLICK, watched.element_handle())


def edit_to_repaint(folder: Path) -> Iterator[Ratio]:
    with chromium() as browser, _notebook(browser, folder / "home") as page:
        page.evaluate(RUN_CELL, f"{IDLE_BUTTON}explorer = ll.explore({str(network_file(folder, 1000))!r}); explorer")
        explorer, edits, idle = page.locator(".layoutlab").first, [], []
        for turn in range(CLICKS):
            explorer.get_by_label("Search").fill(f"{('gate', 'sum', 'conv')[turn % 3]}_{10 + 4 * turn}")
            page.keyboard.press("Enter")
            offer = explorer.locator(".result .picker [aria-pressed=false]").first
            edits.append(_click(offer, explorer.locator(".totals")))
            idle.append(_click(page.get_by_role("button", name="nothing"), page.locator(".widget-label:visible")))
        assert in_kernel(page, "len(explorer.plan.pins)") == str(CLICKS)
        yield Ratio("edit to repaint, 1,000 nodes, beside a button that does nothing", median(edits), median(idle), 2)
