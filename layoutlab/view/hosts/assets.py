"""The browser's scripts, which `make bundle` builds from `static/` with esbuild."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

from layoutlab.view.palette import DARK, FIRST_ORDERS, LIGHT, PLAIN_ORDER

_BUNDLES = Path(__file__).parents[1] / "static" / "bundles"


@cache
def script(host: Literal["report", "widget", "memory-widget"]) -> str:
    """One host's bundle, after the two globals that give it the palette (see `static/globals.d.ts`)."""
    themes = f".explorer {{ {LIGHT.variables()} }}\n.explorer.dark {{ {DARK.variables()} }}\n"
    slots = {"count": len(LIGHT.orders), "first": FIRST_ORDERS, "plain": PLAIN_ORDER}
    bundle = (_BUNDLES / f"{host}.js").read_text(encoding="utf-8")
    return f"const THEME_COLOURS = {json.dumps(themes)};\nconst ORDER_SLOTS = {json.dumps(slots)};\n{bundle}"
