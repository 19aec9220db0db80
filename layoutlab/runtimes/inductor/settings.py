"""The compiler's global settings in the user's process, which a child process takes over."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import cloudpickle

from layoutlab.runtimes.torch_eager.models import pickled
from layoutlab.runtimes.torch_eager.pickling import ops_of_the_script
from layoutlab.support.errors import MeasureError

_DYNAMO, _AUTOGRAD, _INDUCTOR = "torch._dynamo.config", "torch._functorch.config", "torch._inductor.config"
# A failure must show. Nothing is kept for the user's next run, or sent to a remote cache, even where their own code is.
_TURNED_OFF = {
    _DYNAMO: ("suppress_errors", "automatic_dynamic_local_pgo", "automatic_dynamic_remote_pgo"),
    _AUTOGRAD: ("enable_remote_autograd_cache",),
    _INDUCTOR: ("fx_graph_remote_cache", "autotune_remote_cache", "bundled_autotune_remote_cache"),
}


@dataclass(frozen=True)
class GlobalSettings:
    """The settings that the user has changed, and the operators that they have defined, each pickled."""

    changed: tuple[tuple[str, bytes], ...]
    ops: tuple[bytes, ...] = field(compare=False)  # a model may reach one through `torch.ops` alone

    @classmethod
    def of_this_process(cls) -> "GlobalSettings":
        """Read them without importing a module that the user has not."""
        loaded = {name: sys.modules[name] for name in _TURNED_OFF if name in sys.modules}
        changed = {name: _changed(name, module) for name, module in loaded.items()}
        ops = []
        for op in ops_of_the_script():
            with suppress(MeasureError):  # this model may not use it
                ops.append(pickled(op))
        return cls(tuple((name, pickled(values)) for name, values in changed.items() if values), tuple(ops))

    def adopt(self) -> None:
        """Make this process compile as the user's does. It is only for a child."""
        for op in self.ops:
            cloudpickle.loads(op)
        changed = {name: cloudpickle.loads(values) for name, values in self.changed}
        for name, switches in _TURNED_OFF.items():
            module = import_module(name)
            module.load_config(changed.get(name, {}))
            # Only those that are on, since a setting is part of the key under which compiled code is cached.
            module.load_config({switch: False for switch in switches if getattr(module, switch, None)})
        os.environ.pop("TORCH_INDUCTOR_INSTALL_GXX", None)  # with it, PyTorch downloads a C++ compiler


def _changed(name: str, module: Any) -> dict[str, Any]:
    """Give the settings that differ from their defaults, but for the registries that PyTorch fills by itself."""
    values = module._get_dict(skip_default=True)
    return {
        key: value
        for key, value in values.items()
        if key not in _TURNED_OFF[name] and (name == _INDUCTOR or isinstance(value, bool | int | float | str | None))
    }
