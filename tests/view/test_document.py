"""One document, as text, as data and as HTML."""

import json

import pytest

from layoutlab.support.spans import Code, Link, Name, Strong, Text, listed_spans, sentence
from layoutlab.view.document import (
    Card,
    CodeBlock,
    Paragraph,
    Section,
    Table,
    block_data,
    fact_sheet,
    inline_data,
    to_html,
    to_page,
    to_text,
)


def with_text_everywhere(text):
    spans = Text(text, Name(text), Code(text), Strong(text), Link(text, text))
    card = Card(spans, spans, [(text, spans)], CodeBlock(text))
    return fact_sheet(spans, [(text, spans)], Paragraph(spans), Table([text], [[spans]]), CodeBlock(text), card)


def test_text_aligns_facts_and_tables_and_leaves_links_out():
    sheet = fact_sheet(Text("copy of ", Name("x")), [("has", "NCHW"), ("needs", Text(Code("f(x)"), Link("Show")))])
    table = Table(("line", "bytes"), [("model.py:12", Strong("3 B"))], left_out=1200)
    card = Card("3 B", "in all", [("fix", "store it so")], CodeBlock("a = 1\nb = 2"))
    assert to_text(sheet, Section("Lines", [table, card])).splitlines() == [
        "copy of 'x'",
        "  has    NCHW",
        "  needs  `f(x)`",
        "",
        "Lines",
        "line         bytes",
        "model.py:12  3 B",
        "and 1,200 more",
        "",
        "3 B in all",
        "  fix  store it so",
        "    a = 1",
        "    b = 2",
    ]


def test_text_holds_no_control_character():
    assert all(map(str.isprintable, to_text(with_text_everywhere("\x1b[2J\x07")).split("\n")))


@pytest.mark.parametrize("render", [to_html, lambda block: to_page('<i>"{{ 6 * 7 }}', block)])
def test_html_escapes_every_value(render):
    page = render(with_text_everywhere('<i>"{{ 6 * 7 }}'))
    assert "<i>" not in page
    assert page.count("&lt;i&gt;&#34;{{ 6 * 7 }}") >= 37


def test_a_name_is_a_link_by_its_type_and_not_by_its_quotes():
    assert inline_data(Text("it's ", "'a' and ", Name("it's")), {"a": 0, "it's": 1}.get) == [
        "it's 'a' and ",
        {"type": "name", "text": "it's", "box": 1},
    ]
    data = block_data(with_text_everywhere("a"))
    assert json.loads(json.dumps(data)) == data


def test_lists_and_sentences_keep_their_names():
    assert [str(listed_spans([Name(name) for name in names], 3)) for names in ("", "a", "ab", "abcd")] == [
        "",
        "'a'",
        "'a' and 'b'",
        "'a', 'b' and 2 more",
    ]
    assert [str(sentence(each)) for each in ("it is", "It is.", Text(Name("a"), " is"))] == [
        "It is.",
        "It is.",
        "'a' is.",
    ]
