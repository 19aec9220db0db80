"""Which module a node came from, and which line of source, as each exporter records it."""

import re
from itertools import pairwise

import onnx

from layoutlab.readers.onnx.types import as_text

_QUOTED = re.compile(r"'([^']*)'")
_FRAME = re.compile(r'File "([^"]*)", line (\d+)')


def origin_of(node: onnx.NodeProto) -> tuple[tuple[str, ...], str | None]:
    """The module scope, outermost first, and the source line."""
    if not node.metadata_props:
        return _scope_in_name(node), None
    metadata = {entry.key: entry.value for entry in node.metadata_props}
    frames = _FRAME.findall(as_text(metadata.get("pkg.torch.onnx.stack_trace", "")))
    own_frames = [frame for frame in frames if "/torch/nn/" not in frame[0].replace("\\", "/")] or frames
    source = ":".join(own_frames[-1]) if own_frames else None
    if "pkg.torch.onnx.name_scopes" in metadata:
        # Each entry is a module's full dotted path, but the last is the op.
        paths = [path for path in _QUOTED.findall(as_text(metadata["pkg.torch.onnx.name_scopes"]))[:-1] if path]
        return tuple(path.removeprefix(f"{outer}.") for outer, path in pairwise(["", *paths])), source
    return _scope_in_name(node), source


def _scope_in_name(node: onnx.NodeProto) -> tuple[str, ...]:
    return tuple(filter(None, as_text(node.name).split("/")[:-1]))
