"""Loading a `.pt2` into PyTorch without running anything that it holds.

PyTorch's loader unpickles some members, evaluates size formulas and guards, and writes names into Python source. So it
is handed a copy with the graph and the raw weights alone, after the graph's texts have been checked.
"""

import ast
import io
import json
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import torch

from layoutlab.support.errors import WriteError

_KEPT = re.compile(
    r"[^/]+/(archive_format|archive_version|byteorder|\.data/(version|serialization_id)|extra/.*"
    r"|data/weights/weight_\d+|data/constants/tensor_\d+|data/\w+/model_\w+_config\.json|models/model\.json)"
)
_TARGET = r"(torch\.ops\.\w+\.\w+(\.\w+)?|_operator\.\w+|torch\.sym_\w+|math\.\w+)"
_NAME, _PATH = r"\w*", r"[\w.@-]*"
_TEXTS = {"target": _TARGET, "as_operator": _TARGET, "name": _NAME, "as_name": _NAME, "forward_arg_names": _NAME}
_TEXTS |= dict.fromkeys(("fqn", "parameter_name", "buffer_name", "tensor_constant_name", "path_name"), _PATH)
_CONTAINERS = (None, "builtins.tuple", "builtins.list", "builtins.dict", "collections.OrderedDict")


def copy_of(exported: Any) -> Any:
    """One that shares nothing with the user's own."""
    buffer = io.BytesIO()
    try:
        torch.export.save(exported, buffer)
        return torch.export.load(io.BytesIO(buffer.getvalue()))
    except Exception as error:
        raise WriteError(f"PyTorch cannot save this program as .pt2: {str(error).strip()[:300]}") from error


def load_without_code(path: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        safe = Path(folder) / "model.pt2"
        try:
            with zipfile.ZipFile(path) as old, zipfile.ZipFile(safe, "w") as new:
                for member in filter(_KEPT.fullmatch, dict.fromkeys(old.namelist())):
                    with old.open(member) as source, new.open(member, "w", force_zip64=True) as copy:
                        shutil.copyfileobj(
                            _checked(source) if member.endswith(".json") and "/extra/" not in member else source, copy
                        )
                new.writestr(f"{old.namelist()[0].partition('/')[0]}/data/sample_inputs/model.pt", b"")
            return torch.export.load(safe)
        except WriteError as error:
            raise WriteError(
                f"{path} is not handed to PyTorch: {error}. Load it yourself, and pass the program."
            ) from None
        except Exception as error:
            raise WriteError(f"PyTorch cannot load {path}: {str(error).strip()[:300]}") from error


def _checked(member: Any) -> io.BytesIO:
    record = json.load(member)
    if "guards_code" in record:
        record["guards_code"] = []
    for formula in record.get("range_constraints", ()):
        _check_formula(formula)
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
    """SymPy's classes begin with a capital, and its symbols are `s0` or `u0`."""
    allowed = (ast.Expression, ast.Call, ast.keyword, ast.Load, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
    for node in ast.walk(ast.parse(text, mode="eval")):
        word = node.id if isinstance(node, ast.Name) else str(node.value) if isinstance(node, ast.Constant) else None
        pattern = r"[A-Z][A-Za-z]+|z?[a-z]f?\d+|true|false|floor|ceiling|oo|int_oo|[-+\d.e]+"
        if not isinstance(node, allowed) and not (word and re.fullmatch(pattern, word)):
            raise WriteError(f"{text[:60]!r} is no plain formula")
