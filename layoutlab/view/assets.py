"""The browser's script and style sheets, as single texts that need no server."""

import json
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_FOLDER = Path(__file__).with_name("static")
_SHEETS = ("theme.css", "explorer.css", "drawing.css", "panel.css", "memory.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


def style_sheet(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """An entry module with all that it imports, joined. So top-level names must differ from module to module."""
    sources: dict[str, str] = {}
    pending = [entry]
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name] = (_FOLDER / name).read_text(encoding="utf-8")
            pending += _IMPORT.findall(sources[name])
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in sources.items()}).static_order()
    styles = json.dumps("".join(map(style_sheet, _SHEETS)))
    return "\n".join([f"const STYLES = {styles};", *(_IMPORT.sub("", sources[name]) for name in order)])
