"""Saving a rewritten program with all else that the original's `.pt2` held, and with no absolute path."""

import copy
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.graph.ir import Program
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import WriteError
from layoutlab.support.paths import shortest_names
from layoutlab.support.wording import listed
from layoutlab.writers.torch.archive import GRAPH, is_part_of_program, save

_EXTRA = re.compile(r"(?:[^/]+/extra|extra_files)/(.+)", re.DOTALL)  # the second is PyTorch 2.7's
_FILE = re.compile(r'(?<=File ")[^"\n]+(?=", line )')
_INSTALLED = re.compile(r"(site|dist)-packages[/\\].*|lib/python3[\w.]*/(?!.*-packages/).*")


def save_rewrite(rewritten: Any, original: Any, program: Program, file: Path) -> None:
    """Write `rewritten` as a `.pt2`. It must have example inputs, without which PyTorch checks no shape guard."""
    extra_files, opset_version = ({}, None) if program.path is None else _beside_the_program(program.path)
    written = copy.copy(rewritten)
    # A traced module's inputs are the user's data, which they never put into a program.
    is_ours = isinstance(program.source, LiveSource) and program.source.module is not None
    if original.example_inputs and not is_ours:
        written._example_inputs = _with_values_of(original.example_inputs, rewritten.example_inputs)
    _shorten_paths(written.graph_module)
    save(written, file, extra_files=extra_files, opset_version=opset_version)


def _beside_the_program(path: Path) -> tuple[dict[str, str], dict[str, int] | None]:
    """An archive's extra files, and the versions of its op sets."""
    with zipfile.ZipFile(path) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        if others := [name for name in names if not (_EXTRA.fullmatch(name) or is_part_of_program(name))]:
            raise WriteError(
                f"Nothing was written, because {path.name} also holds {listed([repr(name) for name in others], 3)}, "
                "which a rewrite would lose or leave out of date. Save the program on its own, and rewrite that."
            )
        graph = json.loads(archive.read(next(filter(GRAPH.fullmatch, names))))
        try:
            extra = {found[1]: archive.read(name).decode() for name in names if (found := _EXTRA.fullmatch(name))}
        except UnicodeDecodeError:
            raise WriteError(f"Nothing was written, because PyTorch cannot save {path.name}'s binary files.") from None
    return extra, graph.get("opset_version")


def _with_values_of(old_inputs: Any, new_inputs: Any) -> Any:
    """The original's example inputs, with the strides that the rewritten program takes."""

    def kept(old: Any, new: Any) -> Any:
        if not (torch.is_tensor(old) and torch.is_tensor(new)) or old.shape != new.shape or old.is_meta:
            return new
        laid_out = torch.empty_strided(new.shape, new.stride(), dtype=old.dtype, device=old.device)
        return laid_out.copy_(old.detach()).requires_grad_(old.requires_grad)

    olds, (news, structure) = pytree.tree_leaves(old_inputs), pytree.tree_flatten(new_inputs)
    return structure.unflatten(map(kept, olds, news)) if len(olds) == len(news) else new_inputs


def _shorten_paths(root: torch.fx.GraphModule) -> None:
    """Cut the paths in the nodes' stack traces. A library's keep `site-packages`, by which a reader knows them."""
    nodes = [node for module in root.modules() for node in module.graph.nodes if node.meta.get("stack_trace")]
    files = {file for trace in {node.meta["stack_trace"] for node in nodes} for file in _FILE.findall(trace)}
    installed = {file: found[0] for file in files if (found := _INSTALLED.search(file))}
    short = installed | shortest_names(files - installed.keys())
    for node in nodes:
        node.meta["stack_trace"] = _FILE.sub(lambda found: short[found[0]], node.meta["stack_trace"])
