"""Every notebook runs in a real kernel without the frameworks, and prints what its text reveals."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from layoutlab.lab import bundled_notebooks

WITHOUT_FRAMEWORKS = "import sys; sys.modules.update(dict.fromkeys(['torch', 'jax', 'executorch']))"
REVEALED = {
    "01_tour": ["in 44 copies", "588 KiB in 1 copy"],
    "02_strides": ["((24, 1, 12, 3), 14)", "((0, 3, 1, 2), True)", "(True, 12)"],
    "03_propagation": ["[4, 4, 2, 2]"],
    "04_views": ["{(1, 4, 6): True, (1, 8, 3): False}", "1: ['dense view'", "2: ['strided view'", "views: True"],
    "05_dynamic": ["f32[2*n, 16]", "k == m", "[8, 1]"],
    "06_tiles": ["'{2,1,0:T(8,128)}': 32, '{0,1,2:T(8,128)}': 1", "11764352  15434368  19628672"],
    "07_your_model": ["4 removed", "Wrote better.onnx", "view size is not compatible"],
    "08_time": ["1 copy in the file", "ms a run", "optimisation level"],
}


def snippets_in(cell):
    """The calls that a text prints, as cells."""
    calls = re.findall(r"`((?:ll|best)\.[^`]*\))`", cell.source) if cell.cell_type == "markdown" else []
    return map(nbformat.v4.new_code_cell, calls)


@pytest.mark.parametrize("file", bundled_notebooks(), ids=lambda file: file.stem)
def test_it_runs_and_still_shows_a_picture_without_its_kernel(file, tmp_path):
    notebook = nbformat.read(file, 4)
    assert any("**Predict.**" in cell.source for cell in notebook.cells)
    notebook.cells = [each for cell in notebook.cells for each in (cell, *snippets_in(cell))]
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WITHOUT_FRAMEWORKS))
    NotebookClient(notebook, store_widget_state=False, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "\n".join(output.get("text") or output["data"].get("text/plain", "") for output in outputs)
    assert [phrase for phrase in REVEALED[file.stem] if phrase not in printed] == []
    assert [output["text"] for output in outputs if output.get("name") == "stderr"] == []
    assert 'src="data:image/' in HTMLExporter().from_notebook_node(notebook)[0]
