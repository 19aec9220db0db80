"""The course runs without the frameworks, its checks tell right from wrong, and its prose says what its cells show."""

import getpass
import gzip
import json
import os
import re
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from helpers import lessons
from helpers.figures import unsupported

import layoutlab as ll
from layoutlab import course
from layoutlab.lab import bundled_notebooks

ROOT = Path(__file__).parents[2]
LESSONS = [file.stem for file in bundled_notebooks()]
RUNS = ("before", "after", "trace")
# For each exercise, likely mistakes and what the student must be told about each.
MISTAKES = {
    "1.1": {
        '{"image": "NHWC"}': "whoever calls the model",
        '{"active": "NCHW"}': "The least is 12.0 KiB",
        '{"activ": "NHWC"}': "'active'",
    },
    "1.2": {"0": "input arrives row-major", "2": "needs fewer"},
    "2.1": {
        "(24, 8, 4, 1)": "row-major",
        "(24, 12, 3, 1)": "order of the shape",
        "(96, 4, 48, 12)": "count bytes",
        "(24, 1, 4, 3)": "axis 2",
    },
    "2.2": {"20": "row-major", "56": "bytes", "15": "one too far"},
    "2.3": {"(0, 2, 3, 1)": "`transpose` was given", "(0, 1, 2, 3)": "row-major", "(2, 1, 3, 0)": "backwards"},
    "2.4": {"True": "at offset 12 before, and at 12 after"},
    "3.1": {"12": "each line just once", "16": "touches 6 lines", "768": "only 96 reads"},
    "3.2": {"5": "still loads 96", "12": "a smaller cache"},
    "3.3": {"matrix.T": "must stay", "matrix.copy()": "still loads 96", "matrix.T.reshape(6, 16)": "values"},
    "4.1": {"(2, 12, 5)": "NumPy copies", "(8, -1, 5)": "NumPy copies", "(2, 15, 4)": "leave the others"},
    "4.2": {"1": "gaps", "3": "gaps", "0": "size 1"},
    "5.1": {"2": "`optimal`", "3": "needs more", "5": "needs fewer"},
    "5.2": {
        '{"relu1": "NCHW"}': "4 copies",
        '{"relu1": "NHWC"}': "whoever calls the model",
        'dict.fromkeys(graph.outputs, "NCHW")': "One pin is enough",
    },
    "6.1": {"30": "only the elements", "18": "padding alone", "40": "Axis 0 needs padding"},
    "6.2": {"(0, 1, 2)": "32 times its size. A dim order ends", "(1, 2, 0)": "axis 2 from 4 to 8"},
    "6.3": {'"W"': "4 times", '"c"': "8 times"},
    "7.1": {"20": "looks like MiB", "20_000_000": "more than a million", "today.copy_bytes": "guards nothing"},
    "7.2": {'{"x": "contiguous"}': "must stay", '{"view": "contiguous"}': "would still fail"},
    "8.1": {"2": "converted back", "1": "would gain 250 µs", "4": "fewer would too"},
    "8.2": {'trials["seconds"][trials["bytes"].idxmin()]': "That is its time"},
    "9.1": {"13": "Another copies more", "15": "copies nothing", "11": "traffic", "1": "No op ran"},
    "9.2": {"28.5": "whole trace", "8": "only the largest", "11": "includes the traffic"},
    "9.3": {"16": "another shape", "12": "another shape"},
    "10.1": {'{"n": 10, "k": 3, "m": 3}': "(20, 16)", '{"n": 5, "k": 3, "m": 16}': "must be equal"},
    "10.2": {"[True, True, True]": "transposed array", "[False, True, False]": "Could `x.shape[0]` differ"},
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """Each lesson's cells, with what they showed."""
    folder = tmp_path_factory.mktemp("course")
    environment = os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": str(folder / "ipython")}
    command = [sys.executable, lessons.__file__, json.dumps(MISTAKES)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert (folder / "convnext_tiny.html").read_text().startswith("<!doctype html>")
    return json.loads((folder / "shown.json").read_text())


@pytest.mark.parametrize("name", MISTAKES)
def test_a_check_takes_the_printed_answer_and_explains_each_mistake(shown, name):
    [cell] = [cell for cells in shown.values() for cell in cells if cell.get("name") == name]
    assert (cell["untouched"], cell["right"]) == ("unanswered", "right"), cell["output"]
    assert {answer: told for answer, (state, told) in cell["tried"].items() if state != "not yet"} == {}
    for answer, reason in MISTAKES[name].items():
        assert reason in cell["tried"][answer][1]


@pytest.mark.parametrize("file", bundled_notebooks(), ids=LESSONS)
def test_a_lesson_has_exercises_with_hints_and_its_links_lead_somewhere(file):
    nbformat.validate(nbformat.read(file, 4))
    cells = lessons.cells_of(file)
    tasks = [cells[place - 1]["source"] for place, cell in enumerate(cells) if cell["kind"] == "exercise"]
    names = [re.search(r"Exercise ([\d.]+)\.", task)[1] for task in tasks]
    assert names == [name for name in MISTAKES if name.startswith(f"{int(file.stem[:2])}.")] != []
    assert all("<summary>Hint</summary>" in task for task in tasks)
    for text, target in re.findall(r"\[([^]]+)\]\((\w+)\.ipynb\)", "\n".join(cell["source"] for cell in cells)):
        assert target in LESSONS
        assert re.findall(r"\d+", text) in ([], [str(int(target[:2]))])


def sections(cells):
    """The prose, the code and the output between each heading and the next."""
    parts = [["", "", ""]]
    for cell in cells:
        if "output" in cell:
            parts[-1][1] += f"{cell['source']}\n{cell.get('solution', '')}\n"
            parts[-1][2] += f"{cell['output']}\n"
        else:
            first, *others = re.split(r"^(?=## )", f"{cell['source']}\n", flags=re.MULTILINE)
            parts[-1][0] += first
            parts += [[prose, "", ""] for prose in others]
    return parts


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_figure_in_the_prose_is_borne_out_in_its_own_section(shown, lesson):
    found = {prose.partition("\n")[0]: unsupported(prose, *evidence) for prose, *evidence in sections(shown[lesson])}
    assert {heading: figures for heading, figures in found.items() if figures} == {}


@pytest.mark.parametrize(
    "prose",
    ["It copies 22.8 MiB.", "22.7 KiB", "in 3 copies", "in three copies", "of `(3, 2)`", "a 3×2 matrix", "at 14."],
)
def test_a_false_figure_is_found(prose):
    code, output = "x = np.zeros((2, 3))", "22.7 MiB in 44 copies, and 3 lines"
    assert len(unsupported(prose, code, output)) == 1
    assert unsupported("A 2×3 matrix of `float32`: 22.7 MiB, 44 copies, three lines. See lesson 7.", code, output) == []


def test_the_outputs_show_what_the_prose_says_in_words(shown):
    said = {
        "04_views": [
            r"planes: .* view\npixels: .* copy",
            r"1: \['dense view'.*\nbatch 2: \['strided view'",
            r"view of y: True\ncopied: \['x'\]",
        ],
        "03_cache": [r"by columns: +[\d.]+ ms"],
        "06_tiles": [r"NCHW .*\nHWNC .*\nHWCN .* 16\n", r"config *\n.* [NHW]{3}C\n.* [NHW]{3}C\n.*[NHW]\n.*[NHW]\n"],
        "07_your_model": ["Wrote better.onnx", "view size is not compatible"],
        "09_recording": [r"from 2 copies \(9.5 MiB\) to (0|no) copies"],
        "10_dynamic": [r"f32\[2\*n, 16\]", "k == m", r"is 8\n.* is 1\n", r"x.strides\[0\] +1 +plan"],
    }
    for lesson, patterns in said.items():
        output = "\n".join(cell.get("output", "") for cell in shown[lesson]) + "\n"
        assert [pattern for pattern in patterns if not re.search(pattern, output)] == []


def test_a_check_works_out_the_truth_from_what_it_is_given():
    array = np.zeros((3, 32), np.float32)
    assert course.check_strides(ll.Layout(array.shape, (1, 0)), (1, 3))
    assert course.check_moves(ll.Layout((2, 8, 2, 1)), "NHWC", True)
    assert course.check_column_loads(array, 3, 6)
    assert course.check_smallest_cache(array, 3)
    assert course.check_dense_split(array.T, 1)
    assert course.check_merge(np.zeros((2, 3, 4)), (6, 4))
    assert course.check_break_even(100, 100, 3)
    trials = pd.DataFrame({"bytes": [9, 1, 0], "seconds": [0.5, 2, None]}, index=["as written", "lean", "failed"])
    assert course.check_slowdown(trials, 4)
    assert "upside down" in course.check_slowdown(trials, 0.25).reason


def test_the_printed_pytorch_code_finds_what_the_bundled_runs_hold(tmp_path):
    runpy.run_path(str(ROOT / "tools/record_course_examples.py"))["record"](tmp_path)
    for name in RUNS:
        files = tmp_path / f"{name}.json.gz", course.recording(name)
        fresh, bundled = (
            ll.measure(file).folded[["category", "op", "source", "code", "bytes", "why"]] for file in files
        )
        assert fresh.sort_values("op").to_numpy().tolist() == bundled.sort_values("op").to_numpy().tolist() != []
        for file in files:
            text = gzip.decompress(file.read_bytes()).decode()
            assert not re.search(rf'"/|site-packages|"({socket.gethostname()}|{getpass.getuser()})"|host_name', text)


def test_binder_opens_the_first_lesson():
    workspace = json.loads((ROOT / "binder/workspace.json").read_text())
    assert workspace["data"]["layout-restorer:data"]["main"]["current"] == f"notebook:notebooks/{LESSONS[0]}.ipynb"
