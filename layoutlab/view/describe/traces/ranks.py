"""The traces of several ranks, side by side."""

from collections.abc import Sequence
from typing import Any

from layoutlab.support.wording import counted, format_seconds, percent
from layoutlab.timing.traced import TracedRun
from layoutlab.view.describe.traces.phrases import amount
from layoutlab.view.document import Section, Table

RANK_COLUMNS = (
    "rank file machine steps kernel_seconds copy_seconds layout_share copies copy_bytes traffic_seconds".split()
)


def rank_records(runs: Sequence[TracedRun]) -> list[dict[str, Any]]:
    return [
        {
            "rank": run.trace.rank,
            "file": run.name,
            "machine": run.trace.machine,
            "steps": run.report.step_count or None,
            "kernel_seconds": run.report.kernel_seconds,
            "copy_seconds": run.report.copies.seconds,
            "layout_share": run.report.copy_share,
            "copies": run.report.copies.count,
            "copy_bytes": run.report.copies.bytes,
            "traffic_seconds": run.report.traffic.seconds,
        }
        for run in runs
    ]


def rank_table(runs: Sequence[TracedRun], name: str, shown: TracedRun) -> Section:
    rows = [
        (
            "" if run.trace.rank is None else str(run.trace.rank),
            run.name,
            run.trace.machine,
            format_seconds(run.report.launched_seconds),
            percent(run.report.copy_share or 0),
            f"{format_seconds(run.report.copies.seconds)} in {amount(run.report.copies, 'copy')}",
            format_seconds(run.report.traffic.seconds),
        )
        for run in runs
    ]
    title = f"{name}: {counted(len(runs), 'trace')}. The copies took longest in {shown.name}, which follows the table."
    return Section(title, [Table(("rank", "file", "device", "kernels", "layout", "copies", "traffic"), rows)])
