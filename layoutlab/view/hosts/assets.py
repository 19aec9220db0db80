"""The browser's script and style sheets, as single texts that need no server."""

import json
import re
from collections.abc import Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "static"
_SHEETS = ("shared/theme.css", "explorer/explorer.css", "drawing/drawing.css", "panel/panel.css", "memory/memory.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n', re.MULTILINE)
_DEFINITION = re.compile(r"^(?:export )?(?:async )?(?:const|let|var|class|function\*?) ([\w$]+)", re.MULTILINE)


def style_sheet(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """An entry module with all that it imports, and the styles that it needs."""
    return f"const STYLES = {json.dumps(''.join(map(style_sheet, _SHEETS)))};\n{joined(_FOLDER / entry)}"


def joined(entry: Path) -> str:
    """Each module after those that it imports, all in one scope."""
    sources: dict[Path, str] = {}
    imports: dict[Path, list[Path]] = {}
    pending = [entry.resolve()]
    for file in pending:
        if file not in sources:
            sources[file] = file.read_text(encoding="utf-8")
            imports[file] = [(file.parent / name).resolve() for name in _IMPORT.findall(sources[file])]
            pending += imports[file]
    _refuse_clashes(sources)
    return "\n".join(_IMPORT.sub("", sources[file]) for file in TopologicalSorter(imports).static_order())


def _refuse_clashes(sources: Mapping[Path, str]) -> None:
    """In one scope, a second definition would stop the script or replace the first."""
    homes: dict[str, Path] = {}
    for file, source in sources.items():
        for name in _DEFINITION.findall(source):
            if homes.setdefault(name, file) != file:
                raise ValueError(f"{name} is defined in both {homes[name]} and {file}. Rename one.")
