"""The report's opening, in words: the total, what can be avoided, and the largest copies with reasons and mends."""

from collections.abc import Mapping
from html import escape
from importlib.metadata import version

from layoutlab.plan.pins import describe_pin
from layoutlab.plan.result import Result
from layoutlab.support.inputs import digest_phrase
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.view.describe import delegates, text
from layoutlab.view.describe.lines import Finding, findings_of
from layoutlab.view.describe.mends import Mend, Mender
from layoutlab.view.explorer.session import QUOTED, Snapshot

_LARGEST, _FEWEST_STAYING, _MOST_PROBLEMS = 5, 2, 3


def findings_html(snapshot: Snapshot, others: Mapping[str, Result], is_full: bool) -> str:
    """`others` are the optimal plans on the other targets."""
    result, best = snapshot.shown, snapshot.result("optimal")
    problems = "".join(f'<p class="notice error">⚠ {escape(p.message)}</p>' for p in result.problems[:_MOST_PROBLEMS])
    if problems:
        shown = f", the first {_MOST_PROBLEMS}" if len(result.problems) > _MOST_PROBLEMS else ""
        problems = f"<h2>{counted(len(result.problems), 'predicted failure')}{shown}</h2>{problems}"
    warnings = (*text.plan_warnings(result), delegates.rewrite_outlook(result))
    notes = "".join(f'<p class="notice note">{escape(line)}</p>' for line in warnings if line)
    largest = _copies_html(snapshot, Mender(result, best, others))
    record = "".join(f"<dt>{label}</dt><dd>{escape(fact)}</dd>" for label, fact in _record(result))
    return (
        f'<div class="summary"><h1>{escape(result.graph.program.name)}</h1><p class="lead">{_lead(snapshot)}</p>'
        f'{notes}<p class="muted">{escape(text.basis(result))} '
        f'<a href="#explorer">Explore the graph ↓</a></p><dl class="record">{record}</dl></div>'
        f"<div>{problems}{largest}{_delegates_html(result) if is_full else ''}</div>"
    )


def _delegates_html(result: Result) -> str:
    if not delegates.can_compare(result.graph):
        return ""
    head = "".join(f'<th scope="col">{title}</th>' for title in delegates.COLUMNS)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in delegates.delegate_rows(result.graph))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        f'<h2>Across the delegates of ExecuTorch</h2><table class="delegates"><tr>{head}</tr>{body}</table>'
        f'<p class="muted">{escape(delegates.BASIS)}</p>'
    )


def _copies_html(snapshot: Snapshot, mender: Mender) -> str:
    """What can be saved comes first, and then the largest of what stays."""

    def listing(title: str, findings: list[Finding], aside: str = "") -> str:
        rows = "".join(_finding_html(snapshot, finding, mender.mend(finding.copies)) for finding in findings)
        return f"<h2>{title}</h2><ol>{rows}</ol>{aside}" if rows else ""

    result, best = snapshot.shown, snapshot.result("optimal")
    savings = [(sum(map(mender.saving, each.copies)), each) for each in findings_of(result.graph, result.all_copies)]
    avoidable = [each for saving, each in sorted(savings, key=lambda pair: -pair[0]) if saving][:_LARGEST]
    staying = [each for saving, each in savings if not saving]
    added = sum(map(mender.saving, result.all_copies)) - (result.moved_bytes - best.moved_bytes)
    aside = f'<p class="muted">The optimal plan copies {format_bytes(added)} more elsewhere.</p>' if added > 0 else ""
    rest = f"The largest {'copy' if len(result.all_copies) == 1 else 'copies'}{' that stay' if avoidable else ''}"
    shown = staying[: max(_LARGEST - len(avoidable), _FEWEST_STAYING)]
    return listing("What can be saved", avoidable, aside) + listing(rest, shown)


def _mend_html(snapshot: Snapshot, mend: Mend, box: int) -> str:
    boxes = snapshot.boxes_named(mend.text)

    def named(place: int, part: str) -> str:
        if place % 2 == 0:
            return escape(part)
        return (
            f'<a href="#explorer" data-box="{boxes[part]}">{escape(repr(part))}</a>'
            if part in boxes
            else escape(repr(part))
        )

    show = (
        f'. <a href="#explorer" data-box="{box}" data-optimal>Show it ↓</a>'
        if mend.is_possible and not mend.pin
        else ""
    )
    return "".join(named(*each) for each in enumerate(QUOTED.split(mend.text))) + show


def _finding_html(snapshot: Snapshot, finding: Finding, mend: Mend) -> str:
    """Several copies from one line are explained by the largest."""
    result, copy, line = snapshot.shown, finding.copies[0], finding.line
    told = snapshot.overlay.told(copy)
    node = result.graph.nodes.get(copy.at, repr(copy.at))
    change = f" in {told['from']}, {told['same']}" if told["same"] else f" from {told['from']} to {told['to']}"
    title = place = f"{copy.where} {node}: {copy.tensor!r}{change}"
    causes = (str(cause.text) for cause in result.explainer().copy(copy).causes)
    terms = list(zip(("has", "needs", "and"), causes, strict=False))
    if len(finding.copies) > 1:
        title = finding.spread(result.graph)
        terms.insert(0, ("e.g.", f"{format_bytes(copy.bytes)} {place}"))
    where = [
        ("line", line.place),
        ("code", line.source_text),
        ("in", line.module if len(finding.copies) == 1 else None),
    ]
    terms = [*((tag, fact) for tag, fact in where if fact), *terms]
    facts = "".join(f'<dt>{tag}</dt><dd class="{tag}">{escape(fact)}</dd>' for tag, fact in terms)
    facts += (
        f'<dt>mend</dt><dd class="{"mend" if mend.is_possible else ""}">{_mend_html(snapshot, mend, told["box"])}</dd>'
    )
    link = f'<a href="#explorer" data-box="{told["box"]}">{escape(title)}</a>'
    return f"<li><b>{finding.size}</b><div>{link}<dl>{facts}</dl></div></li>"


def _lead(snapshot: Snapshot) -> str:
    result, best = snapshot.shown, snapshot.result("optimal")
    count = counted(len(result.all_copies), "copy", "copies")
    copies = f"copies <b>{text.total(result)}</b> on each run, in {count}" if result.all_copies else "copies nothing"
    padding = f", and is padded by <b>{format_bytes(result.padding_bytes)}</b>" if result.padding_bytes else ""
    sentences = [f"On target {escape(result.target.name)}, the {result.strategy} plan {copies}{padding}."]
    if result.problems:
        sentences.append("It does not run correctly.")
        if not best.problems:
            sentences.append(f"The optimal plan does, with {text.total(best)}.")
    elif result.cost > best.cost:
        sentences.append(f'<b class="good">{format_bytes(result.cost - best.cost)}</b> can be avoided.')
        if best.cost:
            sentences.append(f"The rest, {format_bytes(best.cost)}, is {escape(text.verdict(best))}.")
    elif result.cost:
        sentences.append(f"None of it is known to be avoidable: this is {escape(text.verdict(best))}.")
    if snapshot.cost_of_pins > 0:
        lift = '<a href="#explorer" data-lift>See it without pins ↓</a>'
        sentences.append(f"Your pins add <b>{format_bytes(snapshot.cost_of_pins)}</b> to the optimum. {lift}")
    return " ".join(sentences)


def _record(result: Result) -> list[tuple[str, str]]:
    graph = result.graph
    inputs = [f"{name}: {graph.types[name]}" for name in graph.inputs]
    pins = [describe_pin(graph, key, order) for key, order in result.pins.items()]
    return [
        ("model", text.graph_headline(graph)),
        ("SHA-256", digest_phrase(graph.given.program.files, graph.program.path)),
        ("target", f"{result.target.name}. {result.target.description}"),
        ("sizes", f"{listed(inputs)}; counted at {text.sizes_phrase(graph)}" if graph.sizes else listed(inputs)),
        (
            "pins",
            f"configuration {result.request.config}"
            if result.request.config is not None
            else ", ".join(pins) or "none",
        ),
        ("made with", f"layoutlab {version('layoutlab')}"),
    ]
