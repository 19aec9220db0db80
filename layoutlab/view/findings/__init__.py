"""The one place that advice comes from. It takes all that is known of a plan or a run, and ranks what to do."""

from layoutlab.view.findings.opening import opening, trace_opening

__all__ = ["opening", "trace_opening"]
