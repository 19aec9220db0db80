"""Real browsers, and real notebook servers started the way a user starts them.

The tests use Chromium, or Firefox if LAYOUTLAB_BROWSER is `firefox`. Neither browser can look up a host's name.
"""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

BROWSER = os.environ.get("LAYOUTLAB_BROWSER", "chromium")
_PROGRAMS = {"chromium": ["chromium", "chromium-browser", "google-chrome"], "firefox": ["firefox-esr", "firefox"]}
_QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Playwright's own profile turns off updates, safe browsing and the health report.
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "browser.download.alwaysOpenPanel": False,  # it would take the focus
    "ui.useOverlayScrollbars": 1,  # as in Chromium without a window, they take no room
    "app.normandy.enabled": False,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_JUPYTER_CONFIG = """
c.LabApp.expose_app_in_browser = True
c.JupyterNotebookApp.expose_app_in_browser = True
c.LabApp.news_url = None
c.LabApp.extension_manager = "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""
_SETTINGS = '{"fetchNews": "false", "checkForUpdates": false}'
_ADDRESS = re.compile(r"http://(?:127\.0\.0\.1|localhost):(\d+)\S*token=([\w-]+)\s")
_MARIMO_CONFIG = """
[runtime]
auto_instantiate = true
[save]
autosave = "off"
[ai]
enabled = false
[language_servers.pylsp]
enabled = false
"""
_download_folders = {}

expect.set_options(timeout=30_000)


def find_browser(name=BROWSER):
    """The browser's program: the one in CHROMIUM or FIREFOX, or else one on the PATH."""
    if name not in _PROGRAMS:
        raise ValueError(f"LAYOUTLAB_BROWSER is chromium or firefox, not {name!r}.")
    return next(filter(None, map(shutil.which, [os.environ.get(name.upper(), ""), *_PROGRAMS[name]])), None)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser("chromium"), args=_QUIET_CHROMIUM)
        yield browser
        browser.close()


@contextlib.contextmanager
def firefox():
    """A stock Firefox, by WebDriver BiDi. Playwright 1.65 and later send a command that ESR 153 lacks."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as downloads:
        browser = playwright.firefox.launch(
            downloads_path=downloads,
            channel="moz-firefox",
            executable_path=find_browser("firefox"),
            firefox_user_prefs=_QUIET_FIREFOX,
            env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # or else it ignores the settings' server
        )
        _download_folders[browser] = Path(downloads)
        yield browser
        browser.close()


def download_by(button):
    """Clicks a button, and gives the file that it downloads. Firefox does not announce it, so its folder is watched."""
    folder = _download_folders.get(button.page.context.browser)
    if folder is None:
        with button.page.expect_download() as download:
            button.click()
        return download.value.path()
    before, deadline = set(folder.iterdir()), time.monotonic() + 30
    button.click()
    while True:
        new = list(set(folder.iterdir()) - before)
        if len(new) == 1 and new[0].suffix != ".part" and new[0].stat().st_size:
            return new[0]
        assert time.monotonic() < deadline, "nothing was downloaded"
        time.sleep(0.1)


@contextlib.contextmanager
def _serving(arguments, home, environment):
    """Runs a Python module as a server on a spare port, and gives the address and token that it prints."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        command = [sys.executable, "-u", "-m", *arguments, "--port", str(spare.getsockname()[1])]
    environment, log_file = os.environ | environment, home / "log"
    with log_file.open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while not (found := _ADDRESS.search(log_file.read_text())):
            assert server.poll() is None, log_file.read_text()
            assert time.monotonic() < deadline, log_file.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{found[1]}", found[2]
    finally:
        server.send_signal(signal.SIGTERM)
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()


def jupyter_lab(home):
    """Runs `layoutlab lab` in `home`, and gives its address and token. It serves Notebook 7 too."""
    folders = {f"JUPYTER_{name}_DIR": str(home / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")}
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(_SETTINGS)
    for app in ("lab", "notebook"):
        (home / f"config/jupyter_{app}_config.py").write_text(_JUPYTER_CONFIG)
    return _serving(["layoutlab", "lab", "--no-browser"], home, folders | {"IPYTHONDIR": str(home / "ipython")})


def marimo(notebook):
    """Runs marimo's editor on a notebook, without its check for updates, and gives its address and token."""
    home = notebook.parent
    (home / ".marimo.toml").write_text(_MARIMO_CONFIG)
    folders = {f"XDG_{name}_HOME": str(home / name.lower()) for name in ("CONFIG", "CACHE", "STATE")}
    arguments = ["marimo", "edit", notebook.name, "--headless", "--skip-update-check", "--host", "127.0.0.1"]
    return _serving(arguments, home, folders)


def write_notebook(home, name, *sources):
    """Puts a notebook of these code cells where `jupyter_lab(home)` serves it, and gives its file."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    file = home / "layoutlab-notebooks" / name
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), file)
    return file


def open_notebook(page, address, token, name="01_tour.ipynb", app="lab/tree"):
    """Opens a notebook in JupyterLab, or with `app="notebooks"` in Notebook 7."""
    # In a workspace of its own, or JupyterLab would reopen the notebooks of other tests in hidden tabs.
    route = f"lab/workspaces/{Path(name).stem}/tree" if app == "lab/tree" else app
    page.goto(f"{address}/{route}/{name}?token={token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'", timeout=90_000
    )
    if app == "lab/tree":
        page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")


def run_notebook(page, *where, **options):
    """Opens a notebook as `open_notebook` does, runs all of it, and gives the explorer under its second cell."""
    open_notebook(page, *where, **options)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1, 'start')")
    explorer = page.locator(".layoutlab").first
    explorer.locator(".explorer header").wait_for(timeout=90_000)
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
