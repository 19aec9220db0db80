"""The table of argument names that is generated from PyTorch's schemas."""

import runpy
from itertools import islice
from pathlib import Path

from layoutlab.readers.torch.pte_arguments import argument_names


def test_the_generated_table_is_current():
    generator = runpy.run_path(str(Path(__file__).parents[3] / "tools/generate_pte_signatures.py"))
    assert generator["DESTINATION"].read_text() == generator["source"](), "run tools/generate_pte_signatures.py"


def test_overloads_have_their_own_names():
    assert list(islice(argument_names("aten.arange.out"), 2)) == ["end", "1"]
    assert list(islice(argument_names("aten.arange.start_out"), 3)) == ["start", "end", "step"]
