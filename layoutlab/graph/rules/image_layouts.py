"""Image ops whose own definition has another layout in it: channels last, or channels in blocks.

A blocked tensor keeps the shape N x C x H x W, with C padded to whole blocks. Only the kernels that read it know that
its elements lie otherwise, so to every other op it is a plain tensor of that shape.
"""

from dataclasses import dataclass

from layoutlab.graph.call import Call, Rule
from layoutlab.graph.rules.general import InAxisOrder
from layoutlab.graph.signature import Output, Signature, image_roles, labels
from layoutlab.tensor.sizes import Size

_LEAST_BLOCK = 8


@dataclass(frozen=True)
class ChannelsLast:
    """A channels-first rule, for results and the first `operands` operands that have their channels last."""

    rule: Rule
    operands: int = 1

    def __call__(self, call: Call) -> Signature:
        rank = call.rank(0, least=2)
        order = (0, rank - 1, *range(1, rank - 1))
        return InAxisOrder(self.rule, (order,) * self.operands, order)(call)


@dataclass(frozen=True)
class Reorder:
    """Write an image's channels into blocks, or out of them. The plain side may have its channels last.

    `channels` is how many the result has. A file does not state its block size, so without that number the padding is
    known only where there can be none.
    """

    into_blocks: bool
    channels_last: bool
    channels: int | None

    def __call__(self, call: Call) -> Signature:
        blocked = labels(4)
        plain = (blocked[0], *blocked[2:], blocked[1]) if self.channels_last else blocked
        before, after = (plain, blocked) if self.into_blocks else (blocked, plain)
        channels: Size | None = self.channels
        if channels is None and (own := call.shape(0, 4)[before.index(blocked[1])]) % _LEAST_BLOCK == 0:
            channels = own
        output = Output(after, call.dtype(), {blocked[1]: channels})
        return Signature("library", [before], [output], image_roles(blocked))
