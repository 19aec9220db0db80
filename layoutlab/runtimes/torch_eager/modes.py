"""Dispatch modes for single runs that are not timed, and the process's settings that decide how a run goes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from layoutlab.graph.aten.defects import overruns_channels_last
from layoutlab.readers.torch.private import private_generators
from layoutlab.support.progress import reached

_ASSERT_METADATA = torch.ops.aten._assert_tensor_metadata.default
_OFF_SWITCHES = ("train", "training", "dropout_p", "dropout")


@dataclass(frozen=True)
class Conditions:
    """The threads and the autocast of a run, and this process's choice of kernels, which a child process takes over."""

    threads: int
    autocast: Mapping[str, Any]
    uses_onednn: bool = field(default_factory=lambda: torch.backends.mkldnn.enabled)
    tunes_cudnn: bool = field(default_factory=lambda: torch.backends.cudnn.benchmark)
    matmul_precision: str = field(default_factory=torch.get_float32_matmul_precision)

    def adopt(self) -> None:
        """Make a child process choose kernels as its parent does."""
        torch.backends.mkldnn.enabled, torch.backends.cudnn.benchmark = self.uses_onednn, self.tunes_cudnn
        torch.set_float32_matmul_precision(self.matmul_precision)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Run the block on these threads, with generators of its own for NumPy and `random`."""
        before = torch.get_num_threads()
        try:
            if self.threads != before:
                torch.set_num_threads(self.threads)
            with private_generators(), torch.inference_mode(False), ExitStack() as stack:
                for device in ("cpu", "cuda"):  # the caller's own autocast has no say
                    if torch.is_autocast_enabled(device):
                        stack.enter_context(torch.autocast(device, enabled=False))
                yield
        finally:
            if self.threads != before:
                torch.set_num_threads(before)

    def call(self, model: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        if not self.autocast:
            return model(*args, **kwargs)
        with self.autocasting():
            return model(*args, **kwargs)

    @contextmanager
    def autocasting(self) -> Iterator[None]:
        with ExitStack() as stack:
            for device, dtype in self.autocast.items():
                stack.enter_context(torch.autocast(device, dtype))
            yield


def _by_name(op: Any, args: Any, kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """A call's arguments by name, with their defaults."""
    parameters = op._schema.arguments
    given = {each.name: each.default_value for each in parameters if each.has_default_value()}
    return given | {each.name: value for each, value in zip(parameters, args, strict=False)} | dict(kwargs)


def draws(op: Any, args: Any, kwargs: Mapping[str, Any]) -> bool:
    """Tell whether a call takes numbers from PyTorch's global generator."""
    if torch.Tag.nondeterministic_seeded not in getattr(op, "tags", ()):
        return False
    given = _by_name(op, args, kwargs)
    switches = (*_OFF_SWITCHES, "p") if "dropout" in op.name() else _OFF_SWITCHES
    return given.get("generator") is None and not any(given.get(name) in (0, False) for name in switches)


def _nodes(exported: Any) -> Iterator[Any]:
    """The nodes of a program and of all its subgraphs."""
    graphs = (each.graph for each in exported.graph_module.modules() if isinstance(each, torch.fx.GraphModule))
    return (node for graph in graphs for node in graph.nodes)


def program_draws(exported: Any) -> bool:
    return any(draws(node.target, node.args, node.kwargs) for node in _nodes(exported))


def program_may_overrun(exported: Any) -> bool:
    """Tell whether a program has a convolution whose gradient can crash the process in some layout."""
    calls = (node for node in _nodes(exported) if isinstance(node.target, torch._ops.OpOverload))
    arguments = (_by_name(node.target, node.args, node.kwargs) for node in calls if "conv" in node.target.name())
    return any(
        overruns_channels_last(each["weight"].meta["val"].shape, each["stride"], each["groups"])
        for each in arguments
        if {"weight", "stride", "groups"} <= each.keys()
    )


class _Stopped(BaseException):
    """Ends a run from inside an op, past any `except Exception` of the model's."""


class _Watching(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, stage: str) -> None:
        super().__init__()
        self._stage, self.would_draw = stage, False
        self.interruption: Exception | None = None

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        self.would_draw = draws(func, args, kwargs or {})
        try:
            reached(self._stage)
        except Exception as error:
            self.interruption = error
        if self.would_draw or self.interruption:
            raise _Stopped
        return func(*args, **(kwargs or {}))


def run_draws(run: Callable[[], object], name: str) -> bool:
    """Make a first run, and tell whether it would draw random numbers. It ends before it does.

    Each op reports progress, so that even a very long run can be stopped. An error is left for the next run to raise.
    """
    with suppress(Exception, _Stopped), _Watching(f"running {name}") as watching:
        run()
    if watching.interruption is not None:
        raise watching.interruption
    return bool(watching.would_draw)


class DrawingInOrder(TorchDispatchMode):  # type: ignore[misc]
    """Hands out random numbers by the elements' indices, and not by their addresses, so that no layout changes them."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        kwargs = kwargs or {}
        if not draws(func, args, kwargs) or not (args and isinstance(args[0], torch.Tensor)) or args[0].is_contiguous():
            return func(*args, **kwargs)
        result = func(args[0].contiguous(), *args[1:], **kwargs)
        return args[0].copy_(result) if func._schema.arguments[0].is_write else result


class InFloat64(TorchDispatchMode):  # type: ignore[misc]
    """Computes in float64 whatever dtype the code asks for. The tensors that it writes to must be wide already."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        if func is _ASSERT_METADATA:
            return None
        args, kwargs = pytree.tree_map(widened, (args, kwargs or {}))
        return pytree.tree_map(widened, func(*args, **kwargs))


def widened(value: Any) -> Any:
    """Give float64 in place of a narrower float tensor or dtype."""
    if isinstance(value, torch.dtype):
        return torch.float64 if value.is_floating_point else value
    return value.double() if isinstance(value, torch.Tensor) and value.is_floating_point() else value
