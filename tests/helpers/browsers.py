"""A real Chromium, and a real JupyterLab started the way a user starts it."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time

from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_JUPYTER_CONFIG = """
c.LabApp.expose_app_in_browser = True
c.LabApp.news_url = None
c.LabApp.extension_manager = "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""
_SETTINGS = '{"fetchNews": "false", "checkForUpdates": false}'

expect.set_options(timeout=30_000)


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        yield browser
        browser.close()


@contextlib.contextmanager
def jupyter_lab(home):
    """Runs `layoutlab lab` in `home`, and gives its address and token."""
    folders = {f"JUPYTER_{name}_DIR": str(home / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")}
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(_SETTINGS)
    (home / "config/jupyter_lab_config.py").write_text(_JUPYTER_CONFIG)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [sys.executable, "-m", "layoutlab", "lab", "--no-browser", "--port", str(port)]
    environment = os.environ | folders | {"IPYTHONDIR": str(home / "ipython")}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while not (found := re.search(r"(http://127\.0\.0\.1:\d+)/\S*token=(\w+)\s", (home / "log").read_text())):
            assert server.poll() is None, (home / "log").read_text()
            assert time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield found[1], found[2]
    finally:
        server.send_signal(signal.SIGTERM)
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


def open_notebook(page, address, token):
    page.goto(f"{address}/lab/tree/01_tour.ipynb?token={token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'", timeout=90_000
    )
    page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")


def run_tour(page, address, token):
    """Opens the first notebook, runs all of it, and gives its explorer."""
    open_notebook(page, address, token)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1, 'start')")
    explorer = page.locator(".layoutlab").first
    explorer.locator(".box").first.wait_for(timeout=90_000)
    explorer.evaluate("element => element.scrollIntoView({block: 'center'})")
    return explorer


def in_kernel(page, expression):
    """What the notebook's kernel prints for a Python expression."""
    script = """async (code) => {
        const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
        const reply = await kernel.requestExecute({code: "", silent: true, user_expressions: {value: code}}).done;
        return reply.content.user_expressions.value.data["text/plain"];
    }"""
    return page.evaluate(script, expression)
