"""The one model of what layoutlab says, and its renderers. Sentences are the spans of `support/spans.py`."""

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
    fact_sheet,
)
from layoutlab.view.document.data import BoxFinder, block_data, inline_data
from layoutlab.view.document.html import render_template, to_html, to_page
from layoutlab.view.document.text import to_text

__all__ = [
    "Block",
    "BoxFinder",
    "Button",
    "Card",
    "CodeBlock",
    "Fact",
    "Facts",
    "Paragraph",
    "Recommendation",
    "Section",
    "Table",
    "Timeline",
    "block_data",
    "fact_sheet",
    "inline_data",
    "render_template",
    "to_html",
    "to_page",
    "to_text",
]
