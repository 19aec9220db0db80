"""Reading a target from TOML: the built-in ones, and a user's own."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from layoutlab.graph.signature import KERNEL_FAMILIES, ROLES
from layoutlab.support.errors import ModelError, TargetError, suggestion
from layoutlab.support.text_files import decode, unfenced, unpacked
from layoutlab.targets.patterns import ANY, FILE_ORDER, ROW_MAJOR, Pattern, parse_pattern
from layoutlab.targets.runtimes import RUNTIMES
from layoutlab.targets.target import Demand, Target

FORMAT = 1
_DENSE = ("onnx", "nhwc", "hlo", "xla-tpu", "tosa", "onednn")
BUILT_IN = (*RUNTIMES, *_DENSE)
_TOP_KEYS = ("format", "name", "description", "extends", "inputs", "outputs", "block_size", "tiles", "views", "kernel")
_KERNEL_FLAGS = ("keeps_blocks", "configurable", "spreads_back")
_KERNEL_KEYS = ("families", "ops", "order", "operands", "results", "why", "blocks", *_KERNEL_FLAGS)


def find_target(target: str | os.PathLike[str]) -> Target:
    """A built-in target by its name, or the one that a TOML file describes."""
    if not isinstance(target, str | os.PathLike):
        raise TargetError(f"A target is a name or the path of a TOML file, not {target!r}.")
    if isinstance(target, str) and (name := target.strip().lower().replace("_", "-")) in BUILT_IN:
        return _built_in(name)
    path = Path(target).expanduser()
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise TargetError(
            f"There is no target called {str(target)!r}.{suggestion(str(target).lower(), BUILT_IN)} "
            f"Use {', '.join(BUILT_IN)}, or the path of a TOML file."
        )
    return _read(path)


@lru_cache(maxsize=8)
def reordering_dense_rows(target: Target) -> Target:
    if target.replayed:
        raise TargetError(f"Dense rows can be reordered on a dense target only, and {target.name!r} is replayed.")
    return replace(target, reorders_dense_rows=True)


@cache
def _built_in(name: str) -> Target:
    return RUNTIMES.get(name) or _read(next(Path(__file__).parents[1].glob(f"backends/**/{name}.toml")))


def _read(path: Path) -> Target:
    try:
        text = unfenced(decode(unpacked(path), errors="strict"))
    except ModelError as error:
        raise TargetError(str(error)) from None
    except UnicodeDecodeError as error:
        raise TargetError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None
    return parse_target(text, path.stem, str(path))


def parse_target(text: str, default_name: str, where: str) -> Target:
    try:
        return replace(_target(tomllib.loads(text), default_name), text=text)
    except (ValueError, RecursionError) as error:
        raise TargetError(f"{where} is not valid TOML: {error}.") from None
    except TargetError as error:
        raise TargetError(f"{where}: {error}") from None


def _target(table: dict[str, Any], default_name: str) -> Target:
    version = table.get("format")
    if type(version) is not int or version < 1:
        raise TargetError(f"a target must state its format's version: put `format = {FORMAT}` on the first line.")
    if version > FORMAT:
        raise TargetError(f"it has format {version}, and this layoutlab reads up to {FORMAT}. Upgrade layoutlab.")
    _refuse_unknown(table, _TOP_KEYS, "key")
    base = Target("", "", {}, {})
    if parent := _text(table, "extends").lower():
        _refuse_unknown([parent], _DENSE, "target that can be extended")
        base = _built_in(parent)
    families, ops = _kernels(table.get("kernel", []))
    # Replacing `norm` also replaces an inherited `norm.layer`.
    inherited = {family: demand for family, demand in base.by_family.items() if family.split(".")[0] not in families}
    block_size, tiles = table.get("block_size", base.block_size), _text(table, "tiles").lower() or base.tiles
    if type(block_size) is not int or not 1 < block_size <= 1024:
        raise TargetError(f"`block_size` must be a whole number from 2 to 1024, not {block_size!r}.")
    _refuse_unknown([tiles] if tiles else [], ("file", "tpu"), "value of `tiles`")
    views = _text(table, "views").lower() or base.views
    _refuse_unknown([views], ("none", "dense", "strided"), "value of `views`")
    return Target(
        views=views,
        block_size=block_size,
        tiles=tiles,
        name=_text(table, "name") or default_name,
        description=_text(table, "description"),
        by_family=inherited | families,
        by_op={**base.by_op, **ops},
        inputs=_boundary(table, "inputs", base.inputs),
        outputs=_boundary(table, "outputs", base.outputs),
    )


def _kernels(kernels: Any) -> tuple[dict[str, Demand], dict[str, Demand]]:
    if not isinstance(kernels, list) or not all(isinstance(kernel, dict) for kernel in kernels):
        raise TargetError("each kernel is a table under `[[kernel]]`, with double brackets.")
    families: dict[str, Demand] = {}
    ops: dict[str, Demand] = {}
    for number, kernel in enumerate(kernels, 1):
        try:
            _refuse_unknown(kernel, _KERNEL_KEYS, "key")
            own_families, own_ops = [name.lower() for name in _names(kernel, "families")], _names(kernel, "ops")
            _refuse_unknown(own_families, KERNEL_FAMILIES, "family")
            if not own_families and not own_ops:
                raise TargetError("it lists no `families` and no `ops`.")
            for names, demands in ((own_families, families), (own_ops, ops)):
                if twice := [name for name in names if name in demands]:
                    raise TargetError(f"{twice[0]!r} already has an entry.")
                demands.update(dict.fromkeys(names, _demand(kernel)))
        except TargetError as error:
            raise TargetError(f"in [[kernel]] number {number}, {error}") from None
    return families, ops


def _demand(kernel: dict[str, Any]) -> Demand:
    given = [key for key in ("order", "operands", "results") if key in kernel]
    if given not in (["order"], ["operands", "results"]):
        raise TargetError("give either `order`, or both `operands` and `results`.")
    patterns = [parse_pattern(_text(kernel, key)) for key in given]
    why = _text(kernel, "why") or f"the target's kernel takes {' and gives '.join(repr(p.text) for p in patterns)}"
    demand = Demand(why, patterns[0]) if given == ["order"] else Demand(why, None, patterns[0], patterns[1])
    blocks, flags = _names(kernel, "blocks"), {key: kernel[key] for key in _KERNEL_FLAGS if key in kernel}
    _refuse_unknown(blocks, ROLES, "role")
    if odd := [key for key, value in flags.items() if not isinstance(value, bool)]:
        raise TargetError(f"`{odd[0]}` must be true or false, not {flags[odd[0]]!r}.")
    if given == ["order"] and (blocks or flags.get("configurable")):
        raise TargetError("`blocks` and `configurable` go with `operands` and `results`, not with `order`.")
    return replace(demand, blocks=tuple(blocks), **flags)


def _boundary(table: dict[str, Any], key: str, default: Pattern) -> Pattern:
    if key not in table:
        return default
    word = _text(table, key).lower().replace("-", "_")
    patterns = {"row_major": ROW_MAJOR, "as_file": FILE_ORDER, "any": ANY}
    _refuse_unknown([word], patterns, f"value of `{key}`")
    return patterns[word]


def _text(table: dict[str, Any], key: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise TargetError(f"`{key}` must be text in quotes, not {value!r}.")
    return value.strip()


def _names(table: dict[str, Any], key: str) -> list[str]:
    value = table.get(key, [])
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise TargetError(f"`{key}` must be a list of names in quotes, not {value!r}.")
    return [name.strip() for name in names]


def _refuse_unknown(names: Collection[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise TargetError(f"{name!r} is no {what}.{suggestion(name.lower(), known)} Use {', '.join(known)}.")
