"""A first look at a whole model: whether it is too large, or newer than what is known here."""

from collections.abc import Mapping

import onnx

from layoutlab.readers.limits import check_written_out


def version_notes(model: onnx.ModelProto, opsets: Mapping[str, int]) -> tuple[str, ...]:
    versions = (
        ("opset", opsets.get("", 0), onnx.defs.onnx_opset_version()),
        ("IR version", model.ir_version, onnx.IR_VERSION),
    )
    return tuple(
        f"Its {what} is {own}, and the onnx package here knows up to {known}, so what is newer may be misread."
        for what, own, known in versions
        if own > known
    )


def check_size(model: onnx.ModelProto) -> None:
    functions = {(f.domain, f.name, f.overload): f.node for f in model.functions}

    def contents(function: tuple[str, str, str] | None) -> tuple[int, list[tuple[str, str, str] | None]]:
        if not functions:
            return len(model.graph.node), []
        nodes = list(model.graph.node if function is None else functions[function])
        for node in nodes:
            nodes += [inner for attribute in node.attribute for inner in attribute.g.node]
        keys = ((node.domain, node.op_type, node.overload) for node in nodes)
        return len(nodes), [key for key in keys if key in functions]

    check_written_out(None, contents)
