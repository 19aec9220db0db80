"""The one place that advice comes from. It takes all that is known of a plan or a run, and ranks what to do."""

from layoutlab.view.findings.commands import Names
from layoutlab.view.findings.known import Known
from layoutlab.view.findings.opening import opening, trace_opening
from layoutlab.view.findings.ranking import finding_of_copy, ranked

__all__ = ["Known", "Names", "finding_of_copy", "opening", "ranked", "trace_opening"]
