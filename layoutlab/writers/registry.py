"""Writing the formats that no runtime here can run."""

from pathlib import Path

from layoutlab.plan.result import Result
from layoutlab.readers.tosa.program import TosaSource
from layoutlab.support.errors import WriteError
from layoutlab.support.files import write_whole
from layoutlab.writers.tosa import refined_text
from layoutlab.writers.tpugraphs import write_config


def write_without_runtime(result: Result, path: Path) -> str:
    """Write a plan into its model's format, and say what the file holds."""
    program = result.graph.program
    if isinstance(program.source, TosaSource):
        write_whole(path, refined_text(result.graph, program.source).encode())
        return "Its types are refined, and its layouts are as they were."
    if program.configs is not None and program.path is not None:
        return write_config(result, path)
    instead = "Keep it with `plan.save`." if program.format == "built" else "Its compiler assigns the layouts."
    raise WriteError(f"{program.name} cannot be rewritten. {instead}")
