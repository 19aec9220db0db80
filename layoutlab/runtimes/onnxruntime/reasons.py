"""Why a layout kernel runs, from what was seen on each side of it."""

from functools import cached_property

from layoutlab.plan.reasons import Cause
from layoutlab.readers.onnx.runtime_operators import BLOCKED_DOMAIN
from layoutlab.runtimes.onnxruntime.kernels import REORDER_IN, REORDER_OUT, TRANSPOSE, Kernel
from layoutlab.runtimes.onnxruntime.matching import Matching

# Only the wording rests on these: no op is said to lack a blocked kernel that has one for some operands.
_JOINING = frozenset("Add Concat Mul Sum".split())
_SOMETIMES_BLOCKED = _JOINING | frozenset(
    "AveragePool BatchNormalization Conv FusedConv Gelu GlobalAveragePool GlobalMaxPool HardSigmoid HardSwish MaxPool "
    "QuickGelu Relu Resize Sigmoid Tanh Upsample".split()
)


class Causes:
    """What a layout kernel's tensor has, and what is needed of it."""

    def __init__(self, matching: Matching, block: int) -> None:
        self._matching, self._block, self._blocked = matching, block, f"nChw{block}c"

    def of(self, kernel: Kernel) -> tuple[Cause, Cause]:
        maker, user = kernel.makers[0], next(iter(kernel.users), None)
        if kernel.op == REORDER_OUT:
            has, needs = f"runs blocked, and writes {self._blocked}", self._leaves_blocks(kernel, user)
            return self._has(kernel, has), self._needs(kernel, user, needs)
        if kernel.op == REORDER_IN:
            has = f"writes it without blocks: {self._why_plain(maker)}" if maker else ""
            return self._has(kernel, has), self._needs(kernel, user, f"runs blocked, and reads {self._blocked}")
        return self._has(kernel, self._transposed_from(kernel)), self._needs(kernel, user, self._transposed_for(kernel))

    def _subject(self, kernel: Kernel) -> str:
        node = self._matching.main_node(kernel)
        if node is None:
            return f"a {kernel.op} that the runtime added"
        return str(node) if node.op.rpartition(".")[2] == kernel.op else f"{node}, run as {kernel.op},"

    def _about(self, kernel: Kernel, text: str) -> Cause:
        node = self._matching.main_node(kernel)
        text = f"{self._subject(kernel)} {text}"
        return Cause(text, node.name, (node.name,)) if node else Cause(text)

    def _has(self, kernel: Kernel, text: str) -> Cause:
        if maker := kernel.makers[0]:
            return self._about(maker, text)
        name = kernel.inputs[0]
        if name in self._matching.graph.inputs:
            return Cause(f"{name!r} is an input, which the caller lays out", boundary=name)
        return Cause(f"{name!r} comes as it is stored, or as it is handed to this subgraph")

    def _needs(self, kernel: Kernel, user: Kernel | None, text: str) -> Cause:
        if user is not None:
            return self._about(user, text)
        name = kernel.outputs[0]
        if name in self._matching.graph.outputs:
            return Cause(f"{name!r} is an output, which the caller gets in the stated layout", boundary=name)
        return Cause(f"{name!r} is handed into or out of a subgraph, in the stated layout")

    def _leaves_blocks(self, kernel: Kernel, user: Kernel | None) -> str:
        if user is None:
            return ""
        returns = " and returns" if kernel in self._before_blocks else ""
        return f"reads it: {self._why_plain(user)}, so the tensor leaves {self._blocked}{returns}"

    @cached_property
    def _before_blocks(self) -> set[Kernel]:
        """The kernels whose results reach a blocked one."""
        found: set[Kernel] = set()
        for kernel in reversed(self._matching.kernels):
            if any(user.writes_blocked or user in found for user in kernel.users):
                found.add(kernel)
        return found

    @cached_property
    def _blockable_ops(self) -> frozenset[str]:
        seen = {kernel.op for kernel in self._matching.kernels if kernel.writes_blocked}
        return _SOMETIMES_BLOCKED | (seen - {"Reshape"})  # the runtime's own reshapes only line up a broadcast

    def _why_plain(self, kernel: Kernel) -> str:
        op = kernel.op
        if kernel.domain == BLOCKED_DOMAIN and op == "Conv" and kernel.input_shapes[0][1] < self._block:
            return f"a blocked Conv takes its {kernel.input_shapes[0][1]} channels plain, as they fill no block"
        if op == REORDER_OUT:
            return "it had left the blocks to be transposed"
        if op == REORDER_IN:
            return "the runtime puts it in blocks again along another axis"
        if op not in self._blockable_ops:
            return f"{op} has no blocked kernel"
        if op in _JOINING and (obstacle := self._obstacle_to_joining(kernel)):
            return f"this {op} runs plain, since {obstacle}"
        if op.endswith("Conv") and len(kernel.makers) > 1 and kernel.makers[1]:
            return "Conv runs blocked only with a stored weight, and this one is computed"
        if len(kernel.shape) != 4:
            return f"{op} runs blocked only on four axes, and here there are {len(kernel.shape)}"
        if not op.endswith(("Conv", "Pool")) and not _was_blocked(kernel.makers[0]):
            return f"this {op} runs plain, since its operand is not blocked"
        channels = kernel.input_shapes[0][1] if kernel.input_shapes and len(kernel.input_shapes[0]) > 1 else 0
        if op.endswith(("Conv", "Pool")) and channels % self._block:
            return f"the runtime leaves this {op} plain, whose {channels} channels fill no whole blocks"
        return f"the runtime has a blocked {op}, but does not use it for these operands and attributes"

    def _obstacle_to_joining(self, kernel: Kernel) -> str | None:
        for name, maker in zip(kernel.inputs, kernel.makers, strict=True):
            if not _was_blocked(maker):
                held = self._matching.holding(name)
                is_constant = maker is None and (held is None or self._matching.graph.types[held.tensor].constant)
                what = "a constant without blocks" if is_constant else "not blocked"
                return f"its operand {(held.tensor if held else name)!r} is {what}"
        shapes = kernel.input_shapes
        if kernel.op != "Concat":
            return "its operands differ in shape" if len(set(shapes)) > 1 else None
        if kernel.attributes.get("axis") != 1:
            return f"its axis is {kernel.attributes.get('axis')} and not 1"
        odd = next((shape[1] for shape in shapes if shape[1] % self._block), None)
        return None if odd is None else f"a part of {odd} channels fills no whole blocks"

    def _transposed_from(self, kernel: Kernel) -> str:
        maker = kernel.makers[0]
        if maker is not None and maker.is_channels_last and not maker.is_layout:
            return "writes channels-last"
        return "writes it in this order"

    def _transposed_for(self, kernel: Kernel) -> str:
        user, node = next(iter(kernel.users), None), self._matching.main_node(kernel)
        if node is not None and node.op == TRANSPOSE:
            return "reads it transposed, and the runtime neither cancels that Transpose nor folds it into a kernel"
        if user is not None and user.is_channels_last and not user.is_layout:
            return "reads channels-last"
        return "reads it in the other order, and the runtime does not carry the first order past it"


def _was_blocked(maker: Kernel | None) -> bool:
    return maker is not None and (maker.writes_blocked or (maker.op == REORDER_OUT and not maker.is_channels_last))
