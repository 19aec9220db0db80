"""The browser's script and style sheets, as single texts that need no server."""

import json
import re
from collections.abc import Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from layoutlab.view.palette import DARK, FIRST_ORDERS, LIGHT, PLAIN_ORDER

_FOLDER = Path(__file__).parents[1] / "static"
_SHEETS = (
    "shared/theme.css",
    "explorer/explorer.css",
    "drawing/drawing.css",
    "panel/panel.css",
    "memory/memory.css",
    "time/time.css",
    "explorer/stepper.css",
    "explorer/media.css",
)
_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[\w./-]+\.js)";\n', re.MULTILINE)
_DEFINITION = re.compile(r"^(?:export )?(?:async )?(?:const|let|var|class|function\*?) ([\w$]+)", re.MULTILINE)


def _style_sheet(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def script(entry: str) -> str:
    """An entry module with all that it imports, and the styles that it needs."""
    themes = f".explorer {{ {LIGHT.variables()} }}\n.explorer.dark {{ {DARK.variables()} }}\n"
    styles = themes + "".join(map(_style_sheet, _SHEETS))
    slots = {"count": len(LIGHT.orders), "first": FIRST_ORDERS, "plain": PLAIN_ORDER}
    return f"const STYLES = {json.dumps(styles)};\nconst ORDER_SLOTS = {json.dumps(slots)};\n{joined(_FOLDER / entry)}"


def report_styles() -> str:
    """For the page around the explorer, which follows the system's theme."""
    dark = f"@media screen and (prefers-color-scheme: dark) {{ html {{ {DARK.variables()} }} }}"
    return f"html {{ {LIGHT.variables()} }}\n{dark}\n{_style_sheet('hosts/report.css')}"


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
