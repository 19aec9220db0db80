"""All the findings about a plan, in order: failures, then measured time, then bytes."""

from collections.abc import Iterator, Sequence

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.view.describe.outlook import strategies_beside
from layoutlab.view.describe.records import awaits_compiler
from layoutlab.view.document import Recommendation
from layoutlab.view.findings import compiled, gains, timed
from layoutlab.view.findings.causes import cause_of, details_of, grouped
from layoutlab.view.findings.failures import failures
from layoutlab.view.findings.known import Finding, Known, Rank
from layoutlab.view.findings.staying import padding, staying

FIRST = 3
_MOST_GROUPS, _MOST_BOUNDARIES = 8, 2


def ranked(known: Known) -> list[Finding]:
    """The findings, the weightiest first. While the optimum `is_pending`, only those that it cannot change."""
    found = [*failures(known), *_by_time(known)]
    if known.is_pending or known.result.problems or awaits_compiler(known.result):
        return sorted(found, key=lambda finding: finding.order)
    is_timed = any(each.rank == Rank.MEASURED for each in found) and known.result.graph.program.configs is None
    found += _by_bytes(known, is_timed)
    found += _of_the_rest(known, {copy for each in found for copy in each.copies})
    found += [*padding(known), *timed.unplanned_copies(known)]
    found.sort(key=lambda finding: finding.order)
    if not known.is_decided_by_time and (tune := timed.to_tune(known)):
        # Bytes only explain, so the way to a measurement is never hidden behind them.
        found.insert(min(sum(each.order < tune.order for each in found), FIRST - 1), tune)
    return found


def _by_time(known: Known) -> Iterator[Finding]:
    if known.tuning is not None:
        yield timed.by_tuning(known, known.tuning)
    elif compared := timed.by_comparison(known):
        yield compared
    elif not known.is_pending:
        yield from timed.of_tuned_plan(known)
        yield from compiled.fastest_configuration(known)


def _by_bytes(known: Known, is_timed: bool) -> Iterator[Finding]:
    result = known.result
    if known.is_decided_by_time:
        return
    if gains.is_final(result):
        yield from compiled.at_the_entry(known)
    elif gains.is_delegated(result):
        yield from () if is_timed else gains.by_rewriting(known)
    else:
        if not timed.measured_no_faster(known):
            yield from gains.by_optimum(known)
        yield from () if is_timed else gains.by_writing(known)
        yield from gains.by_fixes(known)


def _of_the_rest(known: Known, covered: set[Copy]) -> Iterator[Finding]:
    result, tried = known.result, dict[str, Result | None]()
    if known.tuning is not None and known.tuning.result.request != result.request:
        return  # its copies are beside the point, now that the fastest plan is known
    left = [copy for copy in result.all_copies if copy not in covered]
    sides = ([copy for copy in left if (copy in known.avoided) == side] for side in (True, False))
    groups = [group for side in sides for group in grouped(result, side)]
    groups.sort(key=lambda group: (-known.seconds_of(group), -sum(copy.bytes or 0 for copy in group)))
    if groups and known.best is None and strategies_beside(result) and not known.is_decided_by_time:
        yield _unsolved(known, groups[0])
        return
    told = []
    for group in groups[:_MOST_GROUPS]:
        finding = _of_group(known, group, tried if len(tried) < _MOST_BOUNDARIES else None)
        if finding.shown.ending is None or finding.shown.ending not in told:  # one pin may remove several groups
            told.append(finding.shown.ending)
            yield finding


def _of_group(known: Known, group: Sequence[Copy], tried: dict[str, Result | None] | None) -> Finding:
    if group[0] in known.avoided and (why := timed.measured_no_faster(known)):
        return staying(known, group, why)
    result = known.result
    can_pin = not (known.is_decided_by_time or gains.is_final(result) or gains.is_delegated(result))
    return (can_pin and tried is not None and gains.at_boundary(known, group, tried)) or staying(known, group)


def _unsolved(known: Known, group: Sequence[Copy]) -> Finding:
    """The largest copies of a plan beside which the optimum would have taken too long to solve unasked."""
    cause, more = cause_of(known.result, known.explainer, group), details_of(known.result, known.explainer, group)
    step, stays = "Strategy optimal tells how much of it can be avoided.", staying(known, group)
    shown = Recommendation(stays.shown.figure, cause, step, known.optimal_button("Solve it"), more)
    return Finding(Rank.GAIN, shown, stays.bytes, stays.seconds, group)


def finding_of_copy(known: Known, copy: Copy) -> Recommendation:
    """What to do about one copy: the finding that covers it, or else one of its own."""
    result, findings = known.result, ranked(known)
    covering = next((each for each in findings if each.rank != Rank.STAYS and copy in each.copies), None)
    if covering is None and (result.problems or (known.tuning and known.tuning.result.request != result.request)):
        covering = findings[0]  # beside that, the copy is of no account
    return (covering or _of_group(known, [copy], {})).shown
