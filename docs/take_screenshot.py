"""Retakes the README's picture from a real JupyterLab. Run it with `make screenshots`."""

import tempfile
from pathlib import Path

from helpers.browsers import chromium, jupyter_lab, run_notebook, write_notebook
from helpers.exploring import settled

MODEL = """import torch
import torch.nn.functional as F
from torch import nn

import layoutlab as ll


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.q, self.kv, self.out = nn.Linear(256, 256), nn.Linear(256, 128), nn.Linear(256, 256)

    def forward(self, x, past):
        q = self.q(x).unflatten(-1, (8, 32)).transpose(1, 2).contiguous()
        new = self.kv(x).unflatten(-1, (2, 2, 32)).permute(2, 0, 3, 1, 4)
        k, v = torch.cat([past, new], dim=3)
        k, v = k.repeat_interleave(4, dim=1), v.repeat_interleave(4, dim=1)
        mixed = F.scaled_dot_product_attention(q, k, v)
        return self.out(mixed.transpose(1, 2).flatten(2))


model, x, past = Attention().requires_grad_(False), torch.rand(8, 16, 256), torch.rand(2, 8, 2, 1024, 32)
model(x, past);"""
RUN = """with ll.record() as run:
    for _ in range(8):
        x = model(x, past)
ll.explore(run, height=480)"""

with tempfile.TemporaryDirectory() as home, jupyter_lab(Path(home)) as (address, token), chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 920}, device_scale_factor=1.5)
    explorer = run_notebook(page, address, token, write_notebook(Path(home), "picture.ipynb", MODEL, RUN).name)
    explorer.locator(".recommendation").first.wait_for()
    explorer.locator("[data-strategy=optimal] b", has_text="B").wait_for()  # the last to be filled in
    settled(explorer)
    explorer.screenshot(path=Path(__file__).with_name("explorer.png"))
