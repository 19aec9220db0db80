"""Loading a `.pt2` into PyTorch without running anything that it holds.

PyTorch's loader unpickles some members, evaluates size formulas and guards, and writes names into Python source. So it
is handed a copy with the graph and the raw weights alone, after the graph's texts have been checked.
"""

import ast
import copy
import io
import json
import pickle
import re
import shutil
import warnings
import zipfile
from pathlib import Path
from typing import IO, Any

import torch

from layoutlab.support.errors import WriteError
from layoutlab.support.files import scratch_folder
from layoutlab.writers.torch.guards import check_guard

_KEPT = re.compile(
    r"[^/]+/(archive_format|archive_version|byteorder|\.data/(version|serialization_id)"
    r"|data/weights/weight_\d+|data/constants/tensor_\d+|data/\w+/model_\w+_config\.json|models/model\.json)"
)
GRAPH = re.compile(r"serialized_exported_program\.json|[^/]+/models/model\.json")
_EXAMPLES = re.compile(r"serialized_example_inputs\.pt|[^/]+/data/sample_inputs/model\.pt")
_OLD_MEMBERS = {
    "graph": GRAPH,
    "weights": re.compile(r"serialized_state_dict\.(pt|json)|[^/]+/data/weights/model\.pt"),
    "constants": re.compile(r"serialized_constants\.(pt|json)|[^/]+/data/constants/model\.pt"),
}
_TARGET = r"(torch\.ops\.\w+\.\w+(\.\w+)?|_operator\.\w+|torch\.sym_\w+|math\.\w+)"
_NAME, _PATH = r"\w*", r"[\w.@/: -]*"  # PyTorch quotes a part of a path that is no identifier
_TEXTS = {"target": _TARGET, "as_operator": _TARGET, "name": _NAME, "as_name": _NAME, "forward_arg_names": _NAME}
_TEXTS |= dict.fromkeys(("fqn", "parameter_name", "buffer_name", "tensor_constant_name"), _PATH)
_TEXTS["path_name"] = _NAME
_CONTAINERS = (None, "builtins.tuple", "builtins.list", "builtins.dict", "collections.OrderedDict")


def is_part_of_program(member: str) -> bool:
    """Whether a member of an archive belongs to its one program, so that saving that program writes it anew."""
    return member == "version" or any(each.fullmatch(member) for each in (_KEPT, _EXAMPLES, *_OLD_MEMBERS.values()))


def save(exported: Any, file: Path | IO[bytes], **options: Any) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No complete tensor found")  # said of any weight that is not contiguous
        torch.export.save(exported, file, **options)


def copy_of(exported: Any) -> Any:
    """A copy of an exported program that shares nothing with it, and has no example inputs."""
    buffer, bare = io.BytesIO(), copy.copy(exported)
    bare._example_inputs = None  # they would be pickled, and may be objects of the user's
    try:
        save(bare, buffer)
        return torch.export.load(io.BytesIO(buffer.getvalue()))
    except Exception as error:
        raise WriteError(f"PyTorch cannot save this program as .pt2: {str(error).strip()[:300]}") from error


def load_without_code(path: Path) -> Any:
    """The `ExportedProgram` in a file, with its guards and its example inputs."""
    try:
        with zipfile.ZipFile(path) as archive:
            is_old = any(map(_OLD_MEMBERS["weights"].fullmatch, archive.namelist()))
            exported = _load_old(archive) if is_old else _load(archive)
            exported.example_inputs = _example_inputs(archive)
            return exported
    except WriteError as error:
        raise WriteError(f"{path} is not handed to PyTorch: {error}. Load it yourself, and pass the program.") from None
    except Exception as error:
        raise WriteError(f"PyTorch cannot load {path}: {str(error).strip()[:300]}") from error


def _example_inputs(archive: zipfile.ZipFile) -> Any:
    name = next(filter(_EXAMPLES.fullmatch, archive.namelist()), None)
    if name is None or not archive.getinfo(name).file_size:
        return None
    try:
        return torch.load(io.BytesIO(archive.read(name)), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise WriteError("its example inputs hold a pickled object") from None


def _load(archive: zipfile.ZipFile) -> Any:
    with scratch_folder() as folder:
        safe = folder / "model.pt2"
        with zipfile.ZipFile(safe, "w") as new:
            for member in filter(_KEPT.fullmatch, dict.fromkeys(archive.namelist())):
                is_record = member.endswith(".json")
                with archive.open(member) as source, new.open(member, "w", force_zip64=True) as goal:
                    shutil.copyfileobj(_checked(source) if is_record else source, goal)
            new.writestr(f"{archive.namelist()[0].partition('/')[0]}/data/sample_inputs/model.pt", b"")
        return torch.export.load(safe)


def _load_old(archive: zipfile.ZipFile) -> Any:
    """Load an archive of PyTorch 2.8 or older, whose weights are a checkpoint, in the mode that builds only tensors."""
    from torch._export.serde.serialize import SerializedArtifact, deserialize

    def member(part: str) -> io.BytesIO:
        name = next(filter(_OLD_MEMBERS[part].fullmatch, archive.namelist()), None)
        return io.BytesIO(b"" if name is None else archive.read(name))

    def tensors(part: str) -> Any:
        file = member(part)
        try:
            found = torch.load(file, map_location="cpu", weights_only=True) if file.getbuffer() else {}
        except pickle.UnpicklingError:
            raise WriteError(f"its {part} hold a pickled object") from None
        if not isinstance(found, dict) or not all(re.fullmatch(_PATH, name) for name in found):
            raise WriteError(f"its {part} are no tensors with plain names")
        return found

    graph = _checked(member("graph")).getvalue()
    return deserialize(SerializedArtifact(graph, tensors("weights"), tensors("constants"), b""))


def _checked(member: Any) -> io.BytesIO:
    record = json.load(member)
    for guard in record.get("guards_code", ()):
        check_guard(guard)
    for formula in record.get("range_constraints", ()):
        _check_formula(formula)
    for entry in record.get("graph_module", {}).get("graph", {}).get("inputs", ()):
        if re.search(r"['\"\\\n]", entry.get("as_string", "")):  # PyTorch puts it into a guard, between quotes
            raise WriteError(f"its input {entry['as_string'][:60]!r} is no plain text")
    _check(record, "")
    return io.BytesIO(json.dumps(record).encode())


def _check(value: Any, key: str) -> None:
    if isinstance(value, dict):
        for name, each in value.items():
            if key != "metadata":
                _check(each, name)
    elif isinstance(value, list):
        for each in value:
            _check(each, key)
    elif (key == "use_pickle" and value) or key == "custom_obj_name":
        raise WriteError("it holds a pickled object")
    elif key == "expr_str":
        _check_formula(value)
    elif key in ("in_spec", "out_spec"):
        _check_containers(json.loads(value)[1])
    elif key in _TEXTS and isinstance(value, str) and not re.fullmatch(_TEXTS[key], value):
        raise WriteError(f"{value[:60]!r} is no plain name")


def _check_containers(spec: dict[str, Any]) -> None:
    if spec["type"] not in _CONTAINERS or not re.fullmatch(r'[\w\s",\[\]]*', spec["context"] or ""):
        raise WriteError(f"its inputs or outputs are in a {spec['type']}, which needs code to be built")
    for child in spec["children_spec"]:
        _check_containers(child)


def _check_formula(text: str) -> None:
    """Refuse a size formula that holds anything but numbers, SymPy's classes, and symbols such as `s0` or `u0`."""
    allowed = (ast.Expression, ast.Call, ast.keyword, ast.Load, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
    for node in ast.walk(ast.parse(text, mode="eval")):
        word = node.id if isinstance(node, ast.Name) else str(node.value) if isinstance(node, ast.Constant) else None
        pattern = r"[A-Z][A-Za-z]+|z?[a-z]f?\d+|true|false|floor|ceiling|oo|int_oo|[-+\d.e]+"
        if not isinstance(node, allowed) and not (word and re.fullmatch(pattern, word)):
            raise WriteError(f"{text[:60]!r} is no plain formula")
