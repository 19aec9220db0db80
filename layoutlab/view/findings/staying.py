"""The findings that leave nothing to do: copies and padding that stay, each with the reason."""

from collections.abc import Iterator, Sequence

from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.diff import copy_changes
from layoutlab.support.spans import Name, Text
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.view.describe import text
from layoutlab.view.document import Recommendation
from layoutlab.view.findings.causes import cause_of, details_of
from layoutlab.view.findings.compiled import why_final
from layoutlab.view.findings.gains import is_delegated, is_final
from layoutlab.view.findings.known import Finding, Known, Rank

_LEAST_PADDING_SHARE = 0.05  # of the copies' bytes
_MOST_PADDED = 3


def staying(known: Known, group: Sequence[Copy], why: str = "") -> Finding:
    result, seconds = known.result, known.seconds_of(group)
    is_unsized = any(copy.bytes is None for copy in group)
    size = format_bytes(total_bytes(group) or (None if is_unsized else 0))
    size = f"at least {size}" if is_unsized and total_bytes(group) else size
    cause, more = cause_of(result, known.explainer, group), details_of(result, known.explainer, group)
    step = f"{why or _why(known, group)}."
    shown = Recommendation(known.time(seconds) if seconds else size, cause, step, None, more)
    return Finding(Rank.STAYS, shown, total_bytes(group), seconds, group)


def _why(known: Known, group: Sequence[Copy]) -> str:
    result, best, them = known.result, known.best, "it" if len(group) == 1 else "them"
    if known.tuning is not None:
        return "this plan was chosen for its speed, and not for its bytes"
    if known.is_decided_by_time:
        return f"the edits that were given leave {them}"
    if group[0].is_needed:
        return f"no layout avoids {them}"
    if group[0] in known.avoided and is_final(result):
        return f"strategy optimal avoids or moves {them}, but {why_final(result)}"
    if group[0] in known.avoided and is_delegated(result):
        return f"strategy optimal avoids or moves {them}, but that takes a better layout pass than the delegate has"
    if is_final(result) and result.graph.program.format != "TOSA":
        return why_final(result)
    if best is None:
        return f"the compiler decides on {them}"
    scope = "no choice of layouts" if best.is_optimal else "no choice of layouts that was tried"
    gone = [name for name in known.others if _is_gone_on(known, name, group)]
    aside = f"; on {listed(gone)} {'it is' if len(group) == 1 else 'they are'} not needed" if gone else ""
    return f"{scope} does better without {them}{text.held_phrase(best)}{aside}"


def _is_gone_on(known: Known, target: str, group: Sequence[Copy]) -> bool:
    gone = {each.before for each in copy_changes(known.result, known.others[target]) if each.after is None}
    return gone.issuperset(group)


def padding(known: Known) -> Iterator[Finding]:
    """The padding, by the axes that account for most of it."""
    result, groups = known.result, dict[str, list[str]]()
    if not result.padding or result.padding_bytes < _LEAST_PADDING_SHARE * result.moved_bytes:
        return
    for name in text.most_padded(result, len(result.padding)):
        groups.setdefault(text.padded_axes_phrase(result, name), []).append(name)
    how, names = max(groups.items(), key=lambda each: sum(result.padding[name] for name in each[1]))
    which = f"{counted(len(names), 'tensor')}, such as " if len(names) > 1 else ""
    size = format_bytes(sum(result.padding[name] for name in names))
    cause = Text(f"Tensors are stored in whole tiles or blocks, and {how} in ", which, Name(names[0]), f", for {size}.")
    why = why_final(result) if is_final(result) else "the target's kernels need them"
    step = f"{why}. A model with the padded sizes would take no more memory."
    more = [("padding", text.padding_phrase(result, name)) for name in text.most_padded(result, _MOST_PADDED)]
    shown = Recommendation(f"{format_bytes(result.padding_bytes)} of padding", cause, step, None, more)
    yield Finding(Rank.STAYS, shown, result.padding_bytes)
