"""The findings and the explorer as one HTML file that makes no request. Each plan in it is worked out beforehand."""

import base64
import gzip
import hashlib
import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import msgspec

from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import PinError
from layoutlab.support.gc import collector_paused
from layoutlab.targets.target import Target
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.targets import backend_of, offered_targets, solve
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.text import failure_phrase
from layoutlab.view.document import Block, block_data, render_template
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.explorer.timed import measured_state
from layoutlab.view.findings import opening
from layoutlab.view.hosts.assets import script

MOST_NODES_IN_FULL = 3000  # a larger graph gets its own target alone, and reasons only where it copies
_MOST_COPIES_OF_OTHERS = 300  # there, the other strategies have reasons for this many of their largest
_MOST_NODES_WITH_ALL_REASONS = 300  # in a larger graph the other targets have reasons only where they copy


@collector_paused()
def report_html(result: Result, measurement: Measurement | None = None, tuning: Tuning | None = None) -> str:
    """A plan's report. Its findings know a `measurement` of the plan, or the `tuning` that found it."""
    plans = _EmbeddedPlans(result, offered_targets(result).values())
    own = plans.own
    if measurement is not None and measurement.times:
        plans.own_state["time"] = {"measured": measured_state(measurement, own.scene)}
    notes = [f"Target {name} is left out of this report: {reason}" for name, reason in plans.failures.items()]
    findings = opening(
        result,
        own.best,
        measurement,
        tuning,
        cost_of_pins=own.cost_of_pins,
        others=plans.best_elsewhere,
        in_report=True,
        notes=notes,
    )
    return _page(result.graph.program.name, plans, findings)


@collector_paused()
def drawn_trace_html(title: str, drawn: Measurement) -> str:
    """A trace's findings over its code and its graph. That has no other target, as the run was on this one."""
    plans = _EmbeddedPlans(drawn.result, ())
    plans.own_state["time"] = {"measured": measured_state(drawn, plans.own.scene)}
    return _page(title, plans, opening(drawn.result, None, drawn, in_report=True))


def _page(title: str, plans: "_EmbeddedPlans", findings: list[Block]) -> str:
    # As base64, no name from the model can end the element or be read as markup.
    data, code = gzip.compress(plans.encoded(), compresslevel=6, mtime=0), script("report")
    return render_template(
        "report.html",
        title=title,
        blocks=[block_data(block, plans.own.scene.box_named) for block in findings],
        data=base64.b64encode(data).decode(),
        script=code,
        digest=base64.b64encode(hashlib.sha256(code.encode()).digest()).decode(),
    )


class _EmbeddedPlans:
    """The plans that a report can switch among: every strategy on each of `targets`, with the pins and without.

    `failures` has the reason for each target that could not be added, and `best_elsewhere` the others' optimal plans.
    """

    def __init__(self, result: Result, targets: Collection[Target]) -> None:
        self.own, self.is_full = Snapshot.around(result), len(result.graph.nodes) <= MOST_NODES_IN_FULL
        self.failures: dict[str, str] = {}
        self.best_elsewhere: dict[str, Result] = {}
        self._details: dict[bytes, int] = {}  # most boxes read the same in several plans, so each text is kept once
        self._plans = self._strategies_of(self.own)
        for target in targets if self.is_full else [result.target]:
            if backend_of(target).compiles:  # its only plan is the one that was asked for
                continue
            request = result.request.with_target(target)
            if target != result.target and (snapshot := self._add(request)):
                self.best_elsewhere[target.name] = snapshot.result("optimal")
            if result.pins:
                self._add(request.with_pins(result.graph, {}))

    @property
    def own_state(self) -> dict[str, Any]:
        """The state of the plan that the report is about."""
        states: list[dict[str, Any]] = [plan["state"] for plan in self._plans]
        return next(state for state in states if state["strategy"] == self.own.strategy)

    def encoded(self) -> bytes:
        """All that `static/hosts/report.js` reads."""
        result, scene = self.own.shown, self.own.scene
        data = {
            "scene": scene.data(),
            "records": [scene.record(box) for box in range(len(scene.boxes))],
            "chosen": {"target": result.target.name, "strategy": result.strategy, "pinned": bool(result.pins)},
            "plans": self._plans,
        }
        return _compact(data | {"details": list(map(msgspec.Raw, self._details))})

    def _add(self, request: Request) -> Snapshot | None:
        try:
            snapshot = Snapshot.around(solve(self.own.shown.graph, request))
            self._plans += self._strategies_of(snapshot)
        except PinError:
            return None  # the target is still offered without the pins
        except Exception as error:  # the user did not ask for this plan, so no fault in it may cost them the report
            self.failures[request.target.name] = failure_phrase(error)
            return None
        return snapshot

    def _strategies_of(self, snapshot: Snapshot) -> list[dict[str, Any]]:
        plans, unedited = [], None
        for strategy, result in snapshot.results.items():
            own = replace(snapshot, strategy=strategy)
            state = own.state()
            if result.strided_tensors and not (result.changes or result.removed or result.fixed):
                reasons = unedited = unedited or self._reasons(own, state)  # such replays are one and the same
            else:
                reasons = self._reasons(own, state)
            plans.append({"state": state, **reasons})
        return plans

    def _reasons(self, snapshot: Snapshot, state: dict[str, Any]) -> dict[str, Any]:
        result, kept = snapshot.shown, self._details
        is_own = result.target == self.own.shown.target
        has_all = self.is_full and (is_own or len(result.graph.nodes) <= _MOST_NODES_WITH_ALL_REASONS)
        copies = sorted(state["copies"], key=lambda copy: -(copy["bytes"] or 0))
        copies = copies if self.is_full or result is self.own.shown else copies[:_MOST_COPIES_OF_OTHERS]
        boxes = range(len(snapshot.scene.boxes)) if has_all else sorted({copy["box"] for copy in copies})
        return {
            "details": {
                box: kept.setdefault(_compact(snapshot.details.of_box(box, editable=False)), len(kept)) for box in boxes
            },
            "steps": snapshot.overlay.steps() if self.is_full else [],
        }


def _compact(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except (TypeError, ValueError, OverflowError):  # half of a surrogate pair in a name, or one of NumPy's numbers
        return json.dumps(value, separators=(",", ":"), default=lambda raw: json.loads(bytes(raw))).encode()
