"""Writing a plan back into its model."""

import os
from pathlib import Path

from layoutlab.api.plan import Plan
from layoutlab.errors import LayoutLabError
from layoutlab.files import write_output
from layoutlab.readers.tosa.program import TosaSource
from layoutlab.writers.tosa import refined_text


def rewrite(plan: Plan, path: str | os.PathLike[str]) -> Path:
    """Write a TOSA program with its inferred types."""
    graph, file = plan._result.graph, Path(path).expanduser()
    if not isinstance(graph.program.source, TosaSource):
        raise LayoutLabError(f"A {graph.program.format} model cannot be rewritten.")
    write_output(file, refined_text(graph, graph.program.source).encode(), graph.program.path)
    return file
