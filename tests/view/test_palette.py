import re
from pathlib import Path

from layoutlab.view import palette

SOURCES = {
    file: file.read_text() for file in Path(palette.__file__).parent.rglob("*") if file.suffix in (".py", ".js", ".css")
}


def test_no_colour_is_spelled_outside_the_palette():
    colour = re.compile(r"(?<!&)#(?:[0-9a-f]{6}|[0-9a-f]{3,4})\b")
    assert [file.name for file, source in SOURCES.items() if colour.search(source)] == ["palette.py"]


def test_each_variable_that_a_style_sheet_reads_is_defined():
    everything = "".join(SOURCES.values()) + palette.DARK.variables()
    assert set(re.findall(r"var\((--[\w-]+)\)", everything)) <= set(re.findall(r'(--[\w-]+)[:"]', everything))
