"""Running the course's notebooks, all in one process that cannot import a framework.

As a script, it takes the wrong answers to try as JSON, and writes what each cell showed to `shown.json`.
"""

import json
import re
import sys
from pathlib import Path

FENCE = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
BLANK = re.compile(r"^answer = \.\.\..*$", re.MULTILINE)
# Answers of every wrong kind, which no check may raise on or accept.
JUNK = ["None", "'?'", "-7", "10**400", "float('nan')", "[]", "{}", "{'x': 3.5}", "(9, 9, 9)", "[[1], 'a']", "print"]


def cells_of(file):
    cells = json.loads(file.read_text(encoding="utf-8"))["cells"]
    return [
        {"kind": next(iter(cell["metadata"].get("tags", ())), cell["cell_type"]), "source": "".join(cell["source"])}
        for cell in cells
    ]


def _run_lesson(shell, file, wrong):
    """Add to each cell the text that it showed, and to each exercise the verdicts on its answers."""
    from IPython.utils.capture import capture_output

    def run(source):
        with capture_output() as captured:
            result = shell.run_cell(source)
        result.raise_error()
        assert not captured.stderr, captured.stderr
        texts = [captured.stdout, *(each.data.get("text/plain", "") for each in captured.outputs)]
        return result.result, "\n".join(texts)

    def verdict(cell, answer):
        """Try an answer, and forget it, so that later cells run as in a notebook that nobody touched."""
        names = dict(shell.user_ns)
        value, text = run(BLANK.sub(lambda _: answer, cell["source"]))
        shell.user_ns.clear()
        shell.user_ns.update(names)
        return value.state, text

    shell.reset()
    cells = cells_of(file)
    for place, cell in enumerate(cells):
        if cell["kind"] == "exercise":
            name = cell["name"] = re.search(r"\*\*Exercise ([\d.]+)\.\*\*", cells[place - 1]["source"])[1]
            cell["solution"] = FENCE.search(cells[place + 1]["source"])[2]
            cell["right"], cell["output"] = verdict(cell, cell["solution"])
            cell["tried"] = {each: verdict(cell, f"answer = {each}") for each in [*wrong.get(name, ()), *JUNK]}
            cell["untouched"] = run(cell["source"])[0].state
        elif cell["kind"] == "code":
            cell["output"] = run(cell["source"])[1]
        else:
            for call in re.findall(r"`(ll\.\w+\([^`]+\))`", cell["source"]):
                run(call)
    return cells


if __name__ == "__main__":
    sys.modules.update(dict.fromkeys(["torch", "jax", "executorch"]))
    from IPython.core.interactiveshell import InteractiveShell

    from layoutlab.lab import bundled_notebooks

    shell, wrong = InteractiveShell.instance(cache_size=0), json.loads(sys.argv[1])
    lessons = {file.stem: _run_lesson(shell, file, wrong) for file in bundled_notebooks()}
    Path("shown.json").write_text(json.dumps(lessons))
