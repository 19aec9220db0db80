"""Retakes the README's picture from a real JupyterLab. Run it with `make screenshots`."""

import tempfile
from pathlib import Path

from helpers.browsers import chromium, jupyter_lab, run_tour

with tempfile.TemporaryDirectory() as home, jupyter_lab(Path(home)) as (address, token), chromium() as browser:
    page = browser.new_page(viewport={"width": 1400, "height": 920}, device_scale_factor=1.5)
    explorer = run_tour(page, address, token)
    explorer.locator(".box[data-name=node_permute]").click()
    explorer.locator(".card [data-label=stays]").wait_for()  # the last of the card to be filled in
    explorer.screenshot(path=Path(__file__).with_name("explorer.png"))
