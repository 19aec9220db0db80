"""The findings and the explorer as one HTML file that makes no request. Each plan in it is worked out beforehand."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any

from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.gc import collector_paused
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.targets import offered_targets, solve
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.hosts.assets import report_styles, script
from layoutlab.view.hosts.findings import findings_html
from layoutlab.view.hosts.timing_report import add_time, opening_html, tuning_html

MOST_NODES_IN_FULL = 3000  # a larger graph gets its own target alone, and reasons only where it copies
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; \
script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<noscript><p class="notice">The drawing needs JavaScript, which is off here. In JupyterLab, press <b>Trust HTML</b>
above this page, or open the file in a browser.</p></noscript>
{opening}<section id="findings">{findings}</section>
<div id="explorer"></div>
<script id="data" type="application/octet-stream">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


@collector_paused()
def report_html(result: Result, measurement: Measurement | None = None, tuning: Tuning | None = None) -> str:
    """With a `measurement` of the plan, or the `tuning` that found it, it opens with that."""
    code, snapshots = script("hosts/report.js"), list(_snapshots(result))
    others = {s.shown.target.name: s.result("optimal") for s in snapshots[1:] if s.shown.pins == result.pins}
    content = _data(result, snapshots)
    opening = "" if tuning is None else tuning_html(tuning)
    if measurement is not None:
        add_time(content["plans"], measurement, snapshots[0].scene)
        opening = opening_html(measurement, snapshots[0].result("optimal"))
    # As base64, no name from the model can end the element or be read as markup.
    data = gzip.compress(json.dumps(content, separators=(",", ":")).encode(), compresslevel=6, mtime=0)
    return _PAGE.format(
        title=escape(f"{result.graph.program.name} · layoutlab"),
        style=report_styles(),
        opening=opening,
        findings=findings_html(snapshots[0], others, len(result.graph.nodes) <= MOST_NODES_IN_FULL),
        data=base64.b64encode(data).decode(),
        script=code,
        digest=base64.b64encode(hashlib.sha256(code.encode()).digest()).decode(),
    )


def _snapshots(result: Result) -> Iterator[Snapshot]:
    """The plan's own comes first. The others are on each target, with its pins and without."""
    yield Snapshot.around(result)
    is_full = len(result.graph.nodes) <= MOST_NODES_IN_FULL
    for target in offered_targets(result).values() if is_full else [result.target]:
        pinned = result.request.with_target(target)
        requests = [] if target == result.target else [pinned]
        if result.pins:
            requests.append(pinned.with_pins(result.graph, {}))
        for request in requests:
            try:
                yield Snapshot.around(solve(result.graph, request))
            except LayoutLabError:
                continue  # this target's kernels refuse a pin


def _data(result: Result, snapshots: list[Snapshot]) -> dict[str, Any]:
    """Most boxes read the same in several plans, so each distinct text of details is kept once."""
    texts: dict[str, int] = {}
    plans = []
    for snapshot in (replace(each, strategy=strategy) for each in snapshots for strategy in each.results):
        state, is_full = snapshot.state(), len(result.graph.nodes) <= MOST_NODES_IN_FULL
        boxes = range(len(snapshot.scene.boxes)) if is_full else sorted({copy["box"] for copy in state["copies"]})
        details = {
            box: json.dumps(snapshot.details.of_box(box, editable=False), separators=(",", ":")) for box in boxes
        }
        numbers = {box: texts.setdefault(text, len(texts)) for box, text in details.items()}
        plans.append({"state": state, "details": numbers, "steps": snapshot.overlay.steps() if is_full else []})
    chosen = {"target": result.target.name, "strategy": result.strategy, "pinned": bool(result.pins)}
    scene = snapshots[0].scene
    return {
        "scene": scene.data(),
        "records": [scene.record(box) for box in range(len(scene.boxes))],
        "chosen": chosen,
        "plans": plans,
        "details": list(map(json.loads, texts)),
    }
