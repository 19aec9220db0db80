import pytest
from helpers.browsers import chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if find_chromium() is None:
        pytest.skip("no Chromium on the PATH: install it, or set CHROMIUM to the program")
    with chromium() as launched:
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

    def opened(plan):
        page.goto(plan.to_html(file).as_uri())
        page.locator(".box").first.wait_for()
        page.locator("#explorer").evaluate("element => element.scrollIntoView()")
        return page

    yield opened
    context.close()
    assert ([url for url in requests if not url.startswith("blob:")], errors) == ([file.as_uri()], [])
