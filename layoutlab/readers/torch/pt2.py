"""Reading a `.pt2` archive. Only its graph, which is JSON, is unpacked: no weight is read, and nothing is unpickled."""

import json
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from layoutlab.graph.ir import Program
from layoutlab.graph.origins import line_in, scope_of
from layoutlab.graph.quotes import quotes_in_stacks
from layoutlab.readers.strangers import HOW_TO_EXPORT
from layoutlab.readers.torch.program import build_program
from layoutlab.readers.torch.trace import (
    LARGEST_INTEGER,
    Named,
    TensorMeta,
    Trace,
    TracedCall,
    add_hint,
    parse_sympy,
    writes_operands,
)
from layoutlab.support.errors import ModelError
from layoutlab.support.text_files import LARGEST_UNPACKED
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED

SCHEMA_MAJOR = 8
_DTYPES = dict(
    enumerate(
        ["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64", "complex32", "complex64"], 1
    )
)
_DTYPES |= {11: "complex128", 12: "bool", 13: "bfloat16", 28: "uint16", 34: "uint32", 35: "uint64"}
_DTYPES |= dict(enumerate(["float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e5m2fnuz", "float8_e8m0fnu"], 29))
_MEMORY_FORMATS = {1: "contiguous_format", 2: "channels_last", 3: "channels_last_3d", 4: "preserve_format"}


def read_pt2(path: Path) -> Program:
    try:
        model = json.loads(_graph_text(path))
        if (major := model["schema_version"]["major"]) != SCHEMA_MAJOR:
            raise ModelError(f"it has export schema {major}, and only {SCHEMA_MAJOR} can be read.")
        reader, module = _Reader(), model["graph_module"]
        trace, paths = reader.trace(module["graph"]), {}
        for spec in module["signature"]["input_specs"]:
            ((kind, entry),) = spec.items()
            if kind in ("parameter", "buffer", "tensor_constant"):
                trace.weights.add(name := entry["arg"]["name"])
                paths[name] = str(entry.get(f"{kind}_name", name))
        trace.quotes = quotes_in_stacks(reader.stacks)
        is_edge = any("EDGE" in verifier for verifier in model.get("verifiers", ()))
        program = build_program(trace, path.name, "PyTorch", "edge" if is_edge else "aten", reader.hints)
        updates = _state_updates(module["signature"], program)
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError) as error:
        raise ModelError(f"{path} is a damaged or cut-off archive ({error}).") from None
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError) as error:
        raise ModelError(f"{path}: its graph is malformed ({type(error).__name__}: {error}).") from None
    return replace(program, path=path.absolute(), state_updates=updates, weight_paths=paths)


def _state_updates(signature: dict[str, Any], program: Program) -> dict[str, str]:
    """The buffer or input that each output of a functional program replaces."""
    buffers = [spec["buffer"] for spec in signature["input_specs"] if "buffer" in spec]
    names, updates = {entry["buffer_name"]: entry["arg"]["name"] for entry in buffers}, {}
    for spec in signature["output_specs"]:
        if entry := spec.get("buffer_mutation"):
            updates[entry["arg"]["name"]] = names.get(entry["buffer_name"], "")
        elif entry := spec.get("user_input_mutation"):
            updates[entry["arg"]["name"]] = entry["user_input_name"]
    return {new: old for new, old in updates.items() if new in program.declared and old in program.declared}


def _graph_text(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        pattern = r"(^|/)(models/[^/]+|serialized_exported_program)\.json$"
        graphs = [member for member in archive.infolist() if re.search(pattern, member.filename)]
        if not graphs:
            raise ModelError(f"this archive holds no graph; it may be a checkpoint or TorchScript. {HOW_TO_EXPORT}")
        graphs = [member for member in graphs if member.filename.endswith("/model.json")] or graphs
        if len(graphs) > 1:
            raise ModelError(f"it holds {len(graphs)} programs, and none is called 'model'. Save one on its own.")
        if graphs[0].file_size > LARGEST_UNPACKED:
            raise ModelError(f"its graph would unpack to more than {LARGEST_UNPACKED >> 30} GiB.")
        return archive.read(graphs[0])


def _integer(value: Any) -> int:
    if not isinstance(value, int) or not -LARGEST_INTEGER - 1 <= value <= LARGEST_INTEGER:
        raise ModelError(f"it has {str(value)[:40]} where PyTorch takes a 64-bit integer.")
    return value


class _Reader:
    """A reader of one archive's graphs. `hints` collects the example values of their symbols."""

    def __init__(self) -> None:
        self.hints: dict[str, int] = {}
        self.stacks: set[str] = set()
        self._parsed: dict[str, Size] = {}

    def trace(self, graph: dict[str, Any]) -> Trace:
        trace = Trace()
        for name, meta in graph["tensor_values"].items():
            shape, strides = (tuple(map(self._size, meta[key])) for key in ("sizes", "strides"))
            device = str(meta.get("device", {}).get("type", "cpu"))
            trace.tensors[name] = TensorMeta(shape, _DTYPES.get(meta["dtype"]), strides, device)
        symbolic = {name: self._size(value) for name, value in graph["sym_int_values"].items()}
        trace.inputs, trace.outputs = (self._tensor_names(graph[key]) for key in ("inputs", "outputs"))
        for node in graph["nodes"]:
            op = re.sub(r"^(torch\.ops|executorch\.exir\.dialects\.(edge|backend)\.ops)\.", "", node["target"])
            results = self._tensor_names(node["outputs"])
            if not results and not (writes_operands(op) and all("as_none" in each for each in node["outputs"])):
                continue  # arithmetic on sizes, whose formulas are known already, or an assertion
            metadata = node.get("metadata", {})
            modules = [entry.split(",") for entry in metadata.get("nn_module_stack", "").split(";") if "," in entry]
            arguments = {
                entry["name"] or str(index): self._argument(entry["arg"], symbolic)
                for index, entry in enumerate(node["inputs"])
            }
            scope, types = scope_of(each[1] for each in modules), tuple(each[-1] for each in modules)
            self.stacks.add(stack := metadata.get("stack_trace", ""))
            origin = scope, line_in(stack), types
            name = node.get("name") or (results[0] if results else f"{op}#{len(trace.calls)}")
            trace.calls.append(TracedCall(name, op, arguments, tuple(results), *origin))
        return trace

    def _tensor_names(self, arguments: list[dict[str, Any]]) -> list[str]:
        tensors = (one.get("as_tensors") or [one.get("as_tensor")] for one in arguments)
        return [str(tensor["name"]) for group in tensors for tensor in group if tensor]

    def _size(self, value: dict[str, Any]) -> Size:
        if "as_int" in value:
            return _integer(value["as_int"])
        text, hint = value["as_expr"]["expr_str"], value["as_expr"].get("hint")
        if text not in self._parsed:
            size = self._parsed[text] = parse_sympy(text)
            if hint and "as_int" in hint:
                add_hint(self.hints, size, _integer(hint["as_int"]))
        return self._parsed[text]

    def _argument(self, argument: dict[str, Any], symbolic: dict[str, Size]) -> Any:
        ((kind, value),) = argument.items()
        match kind:
            case "as_none":
                return None
            case "as_tensor":
                return Named(value["name"])
            case "as_tensors":
                return tuple(Named(tensor["name"]) for tensor in value)
            case "as_name":
                return symbolic.get(value, UNNAMED)
            case "as_sym_int" | "as_sym_float" | "as_sym_bool" | "as_optional_tensor":
                return self._argument(value, symbolic)
            case "as_sym_ints" | "as_sym_floats" | "as_sym_bools" | "as_optional_tensors":
                return tuple(self._argument(each, symbolic) for each in value)
            case "as_scalar_type":
                return _DTYPES.get(value)
            case "as_memory_format":
                return _MEMORY_FORMATS.get(value)
            case "as_graph":
                return self.trace(value["graph"])
            case "as_int":
                return _integer(value)
            case "as_ints":
                return tuple(map(_integer, value))
            case "as_floats" | "as_bools":
                return tuple(value)
        return value if isinstance(value, int | float | str) and kind != "as_layout" else None
