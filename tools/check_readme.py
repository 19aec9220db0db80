"""Run the README's ways in as they are printed, in the working folder, and compare what they print with the page.

The Python blocks run as one script, `example.py`. Times, shares and the machine's name may differ, and `...` stands
for what the page leaves out.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

README = Path(__file__).parents[1] / "README.md"
VARYING = re.compile(r"[\d.,]+ ?(?:%|[mµ]?s\b)|(?<=On ).*?(?=, [\d.]+%)")


def printed_by(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def missing_parts(shown: str, printed: str) -> list[str]:
    parts = (part.strip() for part in re.split(r"\.\.\.|\n", VARYING.sub("#", shown)))
    return [part for part in parts if part not in VARYING.sub("#", printed)]


def main() -> None:
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", README.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    Path("example.py").write_text("".join(code for language, code in blocks if language == "python"), encoding="utf-8")
    by_script, checked = printed_by(sys.executable, "example.py"), 0
    for language, shown in (block for block in blocks if block[0] in ("text", "console")):
        printed = by_script
        if language == "console":
            command, shown = shown.split("\n", 1)
            printed = printed_by(*shlex.split(command.removeprefix("$ ")))
        if missing := missing_parts(shown, printed):
            sys.exit(f"The README shows {missing}, but this was printed:\n{printed}")
        checked += 1
    if checked != 3:
        sys.exit(f"The README shows {checked} outputs, and not three.")


if __name__ == "__main__":
    main()
