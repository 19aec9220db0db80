"""The explorer as one HTML file that makes no request. Every plan that it can switch to is worked out beforehand."""

import base64
import gzip
import hashlib
import json
from dataclasses import replace
from html import escape
from typing import Any

from layoutlab.errors import LayoutLabError
from layoutlab.solve.result import Result
from layoutlab.solve.strategies import STRATEGIES, solve
from layoutlab.view import text
from layoutlab.view.assets import script
from layoutlab.view.session import Snapshot, offered_targets

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; \
script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>html, body, #explorer {{ height: 100%; margin: 0; color-scheme: light dark; }}</style>
</head>
<body>
<noscript><pre>{summary}</pre></noscript>
<div id="explorer"></div>
<script id="data" type="application/octet-stream">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def report_html(result: Result) -> str:
    code = script("report.js")
    # As base64, no name from the model can end the element or be read as markup.
    data = gzip.compress(json.dumps(_data(result), separators=(",", ":")).encode(), compresslevel=6, mtime=0)
    return _PAGE.format(
        title=escape(f"{result.graph.program.name} · layoutlab"),
        summary=escape(text.block(text.plan_headline(result), text.plan_facts(result))),
        data=base64.b64encode(data).decode(),
        script=code,
        digest=base64.b64encode(hashlib.sha256(code.encode()).digest()).decode(),
    )


def _data(result: Result) -> dict[str, Any]:
    snapshots = {}
    for name, target in offered_targets(result).items():
        try:
            first = result if target is result.target else solve(result.graph, target, result.strategy, result.pins)
        except LayoutLabError:
            continue  # this target's kernels refuse a pin
        snapshots[name] = Snapshot.around(first)
    return {
        "scene": snapshots[result.target.name].scene.data | {"targets": list(snapshots)},
        "target": result.target.name,
        "strategy": result.strategy,
        "plans": [_plan(replace(snapshot, strategy=s)) for snapshot in snapshots.values() for s in STRATEGIES],
    }


def _plan(snapshot: Snapshot) -> dict[str, Any]:
    details = [snapshot.overlay.details(box, editable=False) for box in range(len(snapshot.scene.boxes))]
    return {"state": snapshot.state(), "details": details}
