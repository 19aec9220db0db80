"""Reading a target from TOML. docs/targets.md describes the format."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from layoutlab.graph.signature import KERNEL_FAMILIES, ROLES
from layoutlab.support.errors import LayoutLabError, ModelError, TargetError
from layoutlab.support.fields import names, one, optional, refuse_unknown
from layoutlab.support.text_files import decode, unfenced, unpacked
from layoutlab.targets.patterns import ANY, FILE_ORDER, ROW_MAJOR, Pattern, parse_pattern
from layoutlab.targets.target import Demand, Target
from layoutlab.targets.tiling import Tiler

FORMAT = 1
_TOP_KEYS = ("format", "name", "description", "extends", "inputs", "outputs", "block_size", "tiles", "views", "kernel")
_KERNEL_FLAGS = ("keeps_blocks", "configurable", "spreads_back")
_KERNEL_KEYS = ("families", "ops", "order", "operands", "results", "why", "blocks", *_KERNEL_FLAGS)


class Vocabulary(NamedTuple):
    """What a target's file may name: the targets that it can extend, and the values of `tiles`."""

    bases: Mapping[str, Target]
    tilers: Mapping[str, Tiler]


def read_target(path: Path, known: Vocabulary) -> Target:
    try:
        text = unfenced(decode(unpacked(path), errors="strict"))
    except ModelError as error:
        raise TargetError(str(error)) from None
    except UnicodeDecodeError as error:
        raise TargetError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from None
    return replace(parse_target(text, path.stem, str(path), known), path=path.absolute())


def parse_target(text: str, default_name: str, where: str, known: Vocabulary) -> Target:
    try:
        return replace(_target(tomllib.loads(text), default_name, known), text=text)
    except (ValueError, RecursionError) as error:
        raise TargetError(f"{where} is not valid TOML: {error}.") from None
    except LayoutLabError as error:
        raise TargetError(f"{where}: {error}") from None


def _target(table: dict[str, Any], default_name: str, known: Vocabulary) -> Target:
    version = table.get("format")
    if type(version) is not int or version < 1:
        raise TargetError(f"a target must state its format's version: put `format = {FORMAT}` on the first line.")
    if version > FORMAT:
        raise TargetError(f"it has format {version}, and this layoutlab reads up to {FORMAT}. Upgrade layoutlab.")
    refuse_unknown(table, _TOP_KEYS, "key")
    base = Target("", "")
    if parent := _text(table, "extends").lower():
        refuse_unknown([parent], known.bases, "target that can be extended")
        base = known.bases[parent]
    families, ops = _kernels(table.get("kernel", []))
    # Replacing `norm` also replaces an inherited `norm.layer`.
    inherited = {family: demand for family, demand in base.by_family.items() if family.split(".")[0] not in families}
    block_size, tiles = table.get("block_size", base.block_size), _text(table, "tiles").lower()
    if type(block_size) is not int or not 1 < block_size <= 1024:
        raise TargetError(f"`block_size` must be a whole number from 2 to 1024, not {block_size!r}.")
    refuse_unknown([tiles] if tiles else [], known.tilers, "value of `tiles`")
    views = _text(table, "views").lower() or base.views
    refuse_unknown([views], ("none", "dense", "strided"), "value of `views`")
    return Target(
        views=views,
        block_size=block_size,
        tiler=known.tilers.get(tiles, base.tiler),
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
            refuse_unknown(kernel, _KERNEL_KEYS, "key")
            own_families, own_ops = [name.lower() for name in names(kernel, "families")], names(kernel, "ops")
            refuse_unknown(own_families, KERNEL_FAMILIES, "family")
            if not own_families and not own_ops:
                raise TargetError("it lists no `families` and no `ops`.")
            for listed, demands in ((own_families, families), (own_ops, ops)):
                if twice := [name for name in listed if name in demands]:
                    raise TargetError(f"{twice[0]!r} already has an entry.")
                demands.update(dict.fromkeys(listed, _demand(kernel)))
        except LayoutLabError as error:
            raise TargetError(f"in [[kernel]] number {number}, {error}") from None
    return families, ops


def _demand(kernel: dict[str, Any]) -> Demand:
    given = [key for key in ("order", "operands", "results") if key in kernel]
    if given not in (["order"], ["operands", "results"]):
        raise TargetError("give either `order`, or both `operands` and `results`.")
    patterns = [parse_pattern(_text(kernel, key)) for key in given]
    orders = ("any order" if pattern == ANY else repr(pattern.text) for pattern in patterns)
    why = _text(kernel, "why") or f"the target's kernel takes {' and gives '.join(orders)}"
    demand = Demand(why, patterns[0]) if given == ["order"] else Demand(why, None, patterns[0], patterns[1])
    blocks = names(kernel, "blocks")
    flags: dict[str, Any] = {key: one(kernel, key, bool) for key in _KERNEL_FLAGS if key in kernel}
    refuse_unknown(blocks, ROLES, "role")
    if given == ["order"] and (blocks or flags.get("configurable")):
        raise TargetError("`blocks` and `configurable` go with `operands` and `results`, not with `order`.")
    return replace(demand, blocks=tuple(blocks), **flags)


def _boundary(table: dict[str, Any], key: str, default: Pattern) -> Pattern:
    if key not in table:
        return default
    word = _text(table, key).lower().replace("-", "_")
    patterns = {"row_major": ROW_MAJOR, "as_file": FILE_ORDER, "any": ANY}
    refuse_unknown([word], patterns, f"value of `{key}`")
    return patterns[word]


def _text(table: dict[str, Any], key: str) -> str:
    return (optional(table, key, str) or "").strip()
