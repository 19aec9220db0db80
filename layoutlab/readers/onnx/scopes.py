"""Which module a node came from, and which line of source, as each exporter records it."""

import re
from functools import lru_cache

import onnx

from layoutlab.graph.origins import Frame, SourceLine, line_in, line_of, scope_of
from layoutlab.readers.onnx.types import as_text

_QUOTED = re.compile(r"'([^']*)'")
_TRACED_FRAME = re.compile(r"^(\S[^\n]*?)\((\d{1,9})\): \S+$", re.MULTILINE)
_NO_LINE = SourceLine()


def origin_of(node: onnx.NodeProto, name: str) -> tuple[tuple[str, ...], SourceLine]:
    """The module scope, outermost first, and the source line."""
    if not (node.metadata_props or node.doc_string or "/" in name):
        return (), _NO_LINE
    metadata = {entry.key: as_text(entry.value) for entry in node.metadata_props[:]}
    if "pkg.torch.onnx.stack_trace" in metadata:
        line = line_in(metadata["pkg.torch.onnx.stack_trace"])
    else:
        line = _traced_line(as_text(node.doc_string))
    if "pkg.torch.onnx.name_scopes" in metadata:  # each entry is a module's full dotted path, but the last is the op
        return scope_of(_QUOTED.findall(metadata["pkg.torch.onnx.name_scopes"])[:-1]), line
    return tuple(filter(None, name.split("/")[:-1])), line


@lru_cache(maxsize=1024)
def _traced_line(doc_string: str) -> SourceLine:
    """The source line in a node's doc string.

    A verbose TorchScript export writes the stack as `file.py(12): forward`, innermost first.
    """
    return line_of([Frame(file, int(line)) for file, line in reversed(_TRACED_FRAME.findall(doc_string))])
