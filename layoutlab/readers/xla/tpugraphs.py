"""Reading a TpuGraphs layout graph. The file sorts each node's operands, so shapes must tell them apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from layoutlab.graph.call import Rule
from layoutlab.graph.configs import MOST_AXES, Configs, Slot
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules import general, windows
from layoutlab.readers.xla.conventions import COMPILED
from layoutlab.readers.xla.features import COLUMNS, OPCODES, Features
from layoutlab.readers.xla.npz import CONFIGS, config_shape, read_array, read_configs
from layoutlab.readers.xla.operators import ALIASES, rule_by_shapes
from layoutlab.support.errors import ModelError

_COMBINERS = ("reduce", "reduce-window", "reduce-scatter", "all-reduce", "scatter", "select-and-scatter", "sort", "map")
_NOTE = (
    "The file keeps no names, trip counts or tuple indices. So each instruction counts once, and what goes into a "
    "tuple or comes out of one keeps the file's layout."
)


def read_tpugraphs(path: Path) -> Program:
    nodes, edges = _nodes_and_edges(path)
    kept = _without_combiners(nodes, edges)
    doubts, built = dict[str, str](), dict[int, Node]()
    for own in (nodes[number] for number in kept):
        if own.op != "parameter" and (own.op != "constant" or len(own.shape) > 1):
            operands, is_sure = _in_operand_order(own, [nodes[number] for number in edges[own.number]])
            if not is_sure:
                doubts[own.name] = "the file does not tell its input from its kernel, so the earlier is taken as input"
            read = tuple(operand.name for operand in operands)
            rule = _rule(own, operands)
            built[own.number] = Node(own.name, own.op, rule, read, (own.name,), is_alias=own.op in ALIASES)
    arrays = {nodes[number].name: nodes[number].array for number in kept}
    inputs = tuple(nodes[number].name for number in kept if nodes[number].op == "parameter")
    constants = (nodes[number] for number in kept if nodes[number].op == "constant" and number not in built)
    used = {operand for number in kept for operand in edges[number]}
    outputs = tuple(nodes[number].name for number in kept if nodes[number].is_root and number not in used)
    return Program(
        path.name,
        "TpuGraphs",
        "xla-tpu",
        Region("main", inputs, tuple(built.values()), outputs),
        {own.name: replace(own.array.type, constant=True) for own in constants},
        {name: array.type for name, array in arrays.items()},
        path=path.absolute(),
        dim_orders={name: array.order for name, array in arrays.items() if array.type.shape is not None},
        notes=(_NOTE,),
        conventions=COMPILED,
        doubts=doubts,
        configs=_configs(path.absolute(), built, {name: len(array.order) for name, array in arrays.items()}),
    )


def _nodes_and_edges(path: Path) -> tuple[list[Features], list[list[int]]]:
    rows, codes, pairs = (
        read_array(path, "node_feat", 2),
        read_array(path, "node_opcode", 1),
        read_array(path, "edge_index", 2),
    )
    if rows.shape != (len(codes), COLUMNS) or pairs.shape[1] != 2:
        raise ModelError(f"{path}: 'node_feat' has shape {rows.shape}, where {(len(codes), COLUMNS)} is needed.")
    ops = [OPCODES[code] if 0 <= code < len(OPCODES) else OPCODES[0] for code in codes.tolist()]
    nodes = [Features(number, op, row) for number, (op, row) in enumerate(zip(ops, rows.tolist(), strict=True))]
    edges: list[list[int]] = [[] for _ in nodes]
    for user, operand in pairs.tolist():
        if not 0 <= operand < user < len(nodes):
            raise ModelError(f"{path}: node {user} is said to use node {operand}, which does not come before it.")
        edges[user].append(operand)
    return nodes, edges


def _without_combiners(nodes: Sequence[Features], edges: list[list[int]]) -> list[int]:
    """The numbers of the nodes outside all combiners.

    The scalar computations that reductions call look like operands. They are taken out of `edges` too.
    """
    inside: set[int] = set()
    for own in nodes:
        if own.op in _COMBINERS:
            inside.update(number for number in edges[own.number] if nodes[number].is_root)
            edges[own.number] = [number for number in edges[own.number] if not nodes[number].is_root]
    for own in reversed(nodes):
        if own.number in inside:
            inside.update(edges[own.number])
    used = {number for operands in edges for number in operands}
    idle = {
        own.number for own in nodes if own.op == "parameter" and own.array.type.shape == () and own.number not in used
    }
    return [own.number for own in nodes if own.number not in inside and own.number not in idle]


def _in_operand_order(own: Features, operands: list[Features]) -> tuple[list[Features], bool]:
    """A node's operands in their likeliest order, and whether that is certain wherever it matters to a layout."""
    if own.op in ("convolution", "dot") and operands:
        fits = _fits_convolution if own.op == "convolution" else _fits_dot
        first, last = operands[0], operands[-1]
        ways = [pair for pair in ([first, last], [last, first]) if fits(own, pair[0].shape, pair[1].shape)]
        return (ways or [[first, last]])[0], len(ways) == 1 or first is last
    is_condition = [own.op == "select" and operand.array.type.dtype == "bool" for operand in operands]
    ranks = [
        (not flag, -len(one.shape), one.shape != own.shape) for flag, one in zip(is_condition, operands, strict=True)
    ]
    if own.op == "concatenate" or own.array.type.foreign:
        return operands, True
    return [operands[place] for place in sorted(range(len(operands)), key=ranks.__getitem__)], True


def _fits_convolution(own: Features, image: tuple[int, ...], kernel: tuple[int, ...]) -> bool:
    shapes, (groups, batch_groups) = (image, kernel, own.shape), own.groups
    if any(sorted(axes) != list(range(len(shape))) for axes, shape in zip(own.convolution_axes, shapes, strict=True)):
        return False
    x, w, y = ([shape[axis] for axis in axes] for axes, shape in zip(own.convolution_axes, shapes, strict=True))
    return (x[0], x[1], w[0], tuple(w[2:])) == (y[0] * batch_groups, w[1] * groups, y[1], own.window)


def _fits_dot(own: Features, left: tuple[int, ...], right: tuple[int, ...]) -> bool:
    """Whether the result can be batch axes, then the left operand's own, then the right one's."""
    for batch in range(len(own.shape) + 1):
        for end in range(batch, len(own.shape) + 1):
            rests = (
                _rest(left, own.shape[:batch], own.shape[batch:end]),
                _rest(right, own.shape[:batch], own.shape[end:]),
            )
            if rests[0] and rests[0] == rests[1]:
                return True
    return False


def _rest(shape: tuple[int, ...], batch: tuple[int, ...], free: tuple[int, ...]) -> list[int] | None:
    """The sizes left to contract, if `free` appears in order among the others."""
    sizes, remaining = list(shape), iter(shape)
    if not all(size in remaining for size in free):
        return None
    for size in (*batch, *free):
        if size not in sizes:
            return None
        sizes.remove(size)
    return sorted(sizes)


def _rule(own: Features, operands: Sequence[Features]) -> Rule | None:
    rank, first = len(own.shape), len(operands[0].shape) if operands else 0
    if own.op == "convolution" and operands and _fits_convolution(own, operands[0].shape, operands[1].shape):
        image, kernel, result = own.convolution_axes
        return general.InAxisOrder(windows.stated_convolution, (image, kernel), result)
    if own.op in ("dot", "convolution"):
        return general.Rearranged("matmul.einsum", (rank,))
    if own.op == "get-tuple-element" or (own.array.type.foreign and own.op != OPCODES[0]):
        return general.Rearranged("library", (None if own.array.type.foreign else rank,))
    count = {"transpose": rank, "broadcast": first, "reduce": max(first - rank, 0)}.get(own.op, 0)
    arrays = [operand.array for operand in operands]
    return (
        rule_by_shapes(own.op, own.dimensions(count), arrays, [own.array])
        if arrays or own.op in ("iota", "constant", "partition-id", "replica-id")
        else None
    )


def _configs(path: Path, built: dict[int, Node], ranks: dict[str, int]) -> Configs:
    numbers, runtimes = read_array(path, "node_config_ids", 1).tolist(), read_array(path, "config_runtime", 1)
    wanted = (len(runtimes), len(numbers), 3 * MOST_AXES)
    if config_shape(path) != wanted:
        raise ModelError(f"{path}: {CONFIGS!r} has shape {config_shape(path)}, where {wanted} is needed.")
    if stray := [number for number in numbers if number not in built]:
        raise ModelError(f"{path}: node {stray[0]} is listed as configurable, but is no instruction.")
    slots = (slot for place, number in enumerate(numbers) for slot in _slots(built[number], place, ranks))
    return Configs(tuple(slots), runtimes, partial(read_configs, path))


def _slots(node: Node, place: int, ranks: dict[str, int]) -> Iterator[Slot]:
    keys: list[str | tuple[str, int]] = [node.name, (node.name, 0), (node.name, 1)]
    for part, (key, tensor) in enumerate(zip(keys, (node.name, *node.operands), strict=False)):
        yield Slot(key, ranks[tensor or ""], place, part * MOST_AXES)
