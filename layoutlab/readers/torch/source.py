"""How a live module or function is to be traced, and what a program keeps of it."""

import io
import pickle
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Example:
    """A call to trace, as `torch.export` takes it. With `backward`, its gradients are traced too."""

    args: Sequence[Any] | None = None
    kwargs: Mapping[str, Any] | None = None
    dynamic_shapes: Any = None
    backward: bool = False

    @property
    def given(self) -> list[str]:
        """The names of the parts that only a module or a function can take."""
        return [name for name in ("args", "kwargs", "dynamic_shapes") if getattr(self, name) is not None]


@dataclass(frozen=True, eq=False)
class LiveSource:
    """The live objects that a program was read from. `module` is the user's own: run only a `private_copy` of it.

    `module(*args, **kwargs)` is the traced call, with the inputs as they were then. It may write to them, as a model
    does to its cache. A pickle leaves out what cannot be saved, and that is None afterwards.
    """

    exported: Any
    module: Any = None
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    autocast: Mapping[str, Any] = field(default_factory=dict)  # the dtype for each device type that had it on
    dynamic_shapes: Any = None
    backward: bool = False
    input_names: tuple[str | None, ...] = ()  # the graph's name for each leaf of the opened inputs that is a tensor
    weight_paths: Mapping[str, str] = field(default_factory=dict)  # the module's parameters and buffers, by graph name
    is_recorded: bool = False  # the graph is that of a real run, and there is no exported program
    runs_backward: bool = False  # the call itself does, as a training loop's step, so it needs gradients on
    compiler: Any = None  # the settings of a `torch.compile` around `module`, which is what that was given
    compiled_parts: tuple[Any, ...] = ()  # those of the compiled modules and functions inside it
    fingerprint: int | None = None  # of the module when it was traced

    @contextmanager
    def autocast_on(self) -> Iterator[None]:
        """Turn autocast on or off, as it was when the call was loaded."""
        import torch

        with ExitStack() as stack:
            for device in {"cpu", *self.autocast}:
                stack.enter_context(torch.autocast(device, self.autocast.get(device), device in self.autocast))
            yield

    def __reduce__(self) -> tuple[Any, ...]:
        call = [getattr(self, each.name) for each in fields(self)[1:-1]]
        return _restored, (_saved(self.exported), *(call if _can_pickle(call) else ()))


def _can_pickle(value: object) -> bool:
    try:
        pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError, RuntimeError):
        return False
    return True


def _saved(exported: Any) -> bytes | None:
    import torch

    buffer = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.export.save(exported, buffer)
    except Exception:  # PyTorch's serialiser has no error class that covers what it cannot save
        return None
    return buffer.getvalue()


def _restored(archive: bytes | None, *call: Any) -> LiveSource:
    import torch

    return LiveSource(None if archive is None else torch.export.load(io.BytesIO(archive)), *call)
