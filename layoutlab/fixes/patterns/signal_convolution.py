"""A Conv1d between transposes, as in speech models. It makes its input contiguous, and returns a contiguous result."""

from layoutlab.fixes.expressions import call, squeeze, unsqueeze
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.graph import aten
from layoutlab.graph.aten.defects import overruns_channels_last
from layoutlab.graph.ir import Node

_KEEP_ORDER = aten.ELEMENTWISE | aten.BATCH_NORMS | aten.DROPOUTS | aten.names("slice pad glu conv1d contiguous")
_FARTHEST_TRANSPOSE = 8


def _is_near_a_transpose(match: Match) -> bool:
    graph = match.graph

    def makers(node: Node) -> list[Node]:
        return [graph.producers[name] for name in node.operands[:1] if name in graph.producers]

    def readers(node: Node) -> list[Node]:
        return graph.readers.get(node.results[0] or "", []) if node.results else []

    for neighbours in (makers, readers):
        nodes = {match.last}
        for _ in range(_FARTHEST_TRANSPOSE):
            nodes = {each for node in nodes for each in neighbours(node)}
            if any(match.permutation(node) == (0, 2, 1) for node in nodes):
                return True
            nodes = {node for node in nodes if aten.kernel_name(node) in _KEEP_ORDER}
    return False


def _as_image(match: Match) -> Replacement:
    node = match.last
    signal, weight = match.operand(node, 0), match.operand(node, 1)
    require(len(signal.shape) == 3 and _is_near_a_transpose(match))

    def with_height(name: str, default: int) -> tuple[int, int] | None:
        given = argument(node, name, (default,))
        require(isinstance(given, tuple) and len(given) == 1 and isinstance(given[0], int))
        return None if given[0] == default else (default, given[0])

    padding, groups = argument(node, "padding"), argument(node, "groups", 1)
    shape = [size for size in match.sizes(weight) if isinstance(size, int)]
    require(isinstance(groups, int) and len(shape) == 3)
    require(not overruns_channels_last(shape, with_height("stride", 1) or (), groups))
    image = call(
        "conv2d.padding" if isinstance(padding, str) else "conv2d.default",
        unsqueeze(match.result, 2).shape,
        input=unsqueeze(signal, 2),
        weight=unsqueeze(weight, 2),
        bias=match.optional(node, "bias"),
        stride=with_height("stride", 1),
        padding=padding if isinstance(padding, str) else with_height("padding", 0),
        dilation=with_height("dilation", 1),
        groups=None if groups == 1 else groups,
    )
    stored = {weight.tensor: (0, 2, 1)} if weight.tensor in match.graph.program.weights else {}
    return Replacement(squeeze(image, 2), stored)


PATTERN = Pattern(
    "conv1d_as_conv2d",
    "run the Conv1d as a channels-last Conv2d",
    before="F.conv1d(x.mT, w, stride=2).mT",
    after="F.conv2d(x.mT.unsqueeze(2), w.unsqueeze(2), stride=(1, 2)).squeeze(2).mT",
    ends_in=aten.names("conv1d"),
    replace=_as_image,
    caveat=SUMS_DIFFER,
)
