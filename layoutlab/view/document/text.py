"""A document as plain text, without the control characters that a terminal would obey."""

from collections.abc import Sequence
from math import ceil
from typing import assert_never

from layoutlab.support.spans import Inline, joined
from layoutlab.support.wording import printable
from layoutlab.view.document.blocks import (
    Block,
    Card,
    CodeBlock,
    Facts,
    Paragraph,
    Recommendation,
    Section,
    Table,
    Timeline,
)

_BARS = " ▁▂▃▄▅▆▇█"


def to_text(*blocks: Block) -> str:
    """The blocks, with an empty line between them."""
    return "\n\n".join(filter(None, ("\n".join(_lines(block)) for block in blocks)))


def _lines(block: Block) -> list[str]:
    match block:
        case Paragraph():
            return [_line(block.text)]
        case Facts():
            return _indented(_aligned(block.rows))
        case Table():
            rest = [f"and {block.left_out:,} more"] if block.left_out > 0 else []
            return _aligned([block.columns, *block.rows] if block.columns and block.rows else block.rows) + rest
        case CodeBlock():
            return _indented(_indented(list(map(printable, block.code.splitlines()))))
        case Card():
            head = _line(joined(" ", [block.figure, block.title]))
            return [head, *_indented(_aligned(block.facts)), *(_lines(block.code) if block.code else ())]
        case Recommendation():
            head = _line(joined(": ", [block.figure, block.cause]))
            return [head, *_indented([_line(block.next_step)]), *(_lines(CodeBlock(block.code)) if block.code else ())]
        case Section():
            return [_line(block.title), *filter(None, [to_text(*block.blocks)])]
        case Timeline():
            rows = ("busy", block.busy), ("copies", block.copies), ("traffic", block.traffic)
            bars = [(label, f"|{_bars(shares)}|") for label, shares in rows if any(shares)]
            return [_line(block.caption), *_indented(_aligned(bars))]
    assert_never(block)


def _bars(shares: Sequence[float]) -> str:
    """A character for each two slices, which is blank only if both are empty."""
    means = (sum(shares[index : index + 2]) / 2 for index in range(0, len(shares), 2))
    return "".join(_BARS[ceil(mean * (len(_BARS) - 1))] for mean in means)


def _line(text: Inline) -> str:
    return printable(str(text)).rstrip()


def _indented(lines: Sequence[str]) -> list[str]:
    return [line and f"  {line}" for line in lines]


def _aligned(rows: Sequence[Sequence[Inline]]) -> list[str]:
    cells = [list(map(_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
