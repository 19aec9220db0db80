"""The target `xnnpack`."""

from layoutlab.backends.delegates.backend import backend_for
from layoutlab.backends.delegates.kernels import Delegate
from layoutlab.backends.delegates.lowering import Toolchain
from layoutlab.backends.xnnpack.ops import OPS

_TOOLCHAIN = Toolchain("XNNPACK", "layoutlab.backends.xnnpack.real")
XNNPACK = backend_for(Delegate("xnnpack", "XNNPACK", OPS, _TOOLCHAIN, leaves_expands=True, can_run=True))
