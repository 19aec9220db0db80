import pytest
from helpers.browsers import BROWSER, chromium, find_browser, firefox, jupyter_lab, run_notebook, write_notebook
from helpers.exploring import show_view, total
from playwright.sync_api import expect

CONVNEXT = (
    "import layoutlab as ll\ngraph = ll.load(ll.examples.path('convnext_tiny'))\ntoday = ll.assign(graph)",
    "explorer = ll.explore(graph)\nexplorer",
    "today.copy_bytes",
)


@pytest.fixture(scope="package")
def browser():
    if find_browser() is None:
        pytest.skip(f"no {BROWSER} on the PATH: install it, or set {BROWSER.upper()} to the program")
    with {"chromium": chromium, "firefox": firefox}[BROWSER]() as launched:
        yield launched


@pytest.fixture
def open_report(browser, tmp_path):
    """Shows a plan's report with the network cut, and fails on any request or console message."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 760})
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    file = tmp_path / "report.html"

    def opened(plan, view="Drawing"):
        page.goto(plan.to_html(file).as_uri())
        show_view(page, view)
        page.locator("#explorer").evaluate("element => element.scrollIntoView()")
        return page

    yield opened
    context.close()
    own = [file.as_uri()] if BROWSER == "chromium" else []  # Firefox tells of no request for a file
    assert ([url for url in requests if not url.startswith("blob:")], errors) == (own, [])


@pytest.fixture(scope="package")
def jupyter(tmp_path_factory):
    """A server's home, address and token."""
    home = tmp_path_factory.mktemp("lab")
    with jupyter_lab(home) as (address, token):
        yield home, address, token


@pytest.fixture(scope="package")
def lab(browser, jupyter):
    home, address, token = jupyter
    page, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
    explorer = run_notebook(page, address, token, write_notebook(home, "convnext.ipynb", *CONVNEXT).name)
    show_view(explorer, "Drawing")
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield explorer, home
    page.close()
    assert errors == []


@pytest.fixture
def explorer(lab):
    """ConvNeXt's, which is reset afterwards."""
    explorer = lab[0]
    explorer.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1, 'start')")
    yield explorer
    if explorer.get_by_role("button", name="Reset").is_enabled():
        explorer.get_by_role("button", name="Reset").click()
    expect(total(explorer, "current")).to_have_text("22.7 MiB")
    expect(explorer.locator(".explorer")).not_to_have_attribute("aria-busy", "true")
