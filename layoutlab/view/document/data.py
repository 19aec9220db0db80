"""A document as data that `json.dumps` takes. The templates and `static/shared/document.js` both draw from it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, assert_never

from layoutlab.support.spans import Code, Inline, Link, Name, Span, Strong, spans_of
from layoutlab.view.document.blocks import (
    Block,
    Button,
    Card,
    CodeBlock,
    Fact,
    Facts,
    Paragraph,
    Recommendation,
    Section,
    Table,
    Timeline,
)

# The number of the box that draws a node or writes a tensor, by name. None where there is no such box.
BoxFinder: TypeAlias = Callable[[str], int | None]


def no_boxes(name: str) -> None:
    """The `BoxFinder` of a document that has no drawing beside it."""


def inline_data(text: Inline, find: BoxFinder = no_boxes) -> list[Any]:
    """A sentence as a list of strings and typed spans. Neighbouring strings become one."""
    spans: list[Any] = []
    for span in spans_of(text):
        if isinstance(span, str) and spans and isinstance(spans[-1], str):
            spans[-1] += span
        else:
            spans.append(_span_data(span, find))
    return spans


def _span_data(span: Span, find: BoxFinder) -> Any:
    match span:
        case str():
            return span
        case Name():
            return {"type": "name", "text": span.label or span.name, "box": find(span.name)}
        case Code():
            return {"type": "code", "text": span.code}
        case Strong():
            return {"type": "strong", "text": span.text, "tone": span.tone}
        case Link():
            box = None if span.name is None else find(span.name)
            return {"type": "link", "text": span.label, "box": box, "plan": span.plan}
    assert_never(span)


def block_data(block: Block, find: BoxFinder = no_boxes) -> dict[str, Any]:
    """A block as a dict, whose `type` says which other keys it has."""
    match block:
        case Paragraph():
            return {"type": "paragraph", "text": inline_data(block.text, find), "role": block.role}
        case Facts():
            return {"type": "facts", "facts": _facts_data(block.rows, find)}
        case Table():
            rows = [[inline_data(cell, find) for cell in row] for row in block.rows]
            return {"type": "table", "columns": list(block.columns), "rows": rows, "leftOut": max(block.left_out, 0)}
        case CodeBlock():
            return {"type": "code", "code": block.code}
        case Card():
            return {
                "type": "card",
                "figure": inline_data(block.figure, find),
                "title": inline_data(block.title, find),
                "facts": _facts_data(block.facts, find),
                "code": block.code and block.code.code,
            }
        case Recommendation():
            button = block.ending if isinstance(block.ending, Button) else None
            return {
                "type": "recommendation",
                "figure": inline_data(block.figure, find),
                "tone": block.tone,
                "cause": inline_data(block.cause, find),
                "step": inline_data(block.next_step, find),
                "code": block.code,
                "button": button and {"label": button.label, "request": dict(button.request)},
                "more": _facts_data(block.more, find),
            }
        case Section():
            blocks = [block_data(each, find) for each in block.blocks]
            section = {"type": "section", "title": inline_data(block.title, find), "blocks": blocks}
            return section | ({"isFolded": True} if block.is_folded else {})
        case Timeline():
            shares = [[round(share, 3) for share in row] for row in (block.busy, block.copies, block.traffic)]
            slices = list(map(list, zip(*shares, strict=True)))
            return {"type": "timeline", "caption": inline_data(block.caption, find), "slices": slices}
    assert_never(block)


def _facts_data(facts: Sequence[Fact], find: BoxFinder) -> list[Any]:
    return [[label, inline_data(text, find)] for label, text in facts]
