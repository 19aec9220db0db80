"""The target `xnnpack`."""

from layoutlab.backends.delegates.backend import backend_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp
from layoutlab.backends.delegates.lowering import Toolchain
from layoutlab.backends.xnnpack import conditions
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Xnnpack


def _kernel(op: Xnnpack) -> DelegateOp:
    return DelegateOp(op.wants, getattr(conditions, op.when) if op.when else None, op.takes_scalars)


_OPS = {name: _kernel(op.xnnpack) for name, op in aten.OPS.items() if op.xnnpack}
_TOOLCHAIN = Toolchain("XNNPACK", "layoutlab.backends.xnnpack.real")
XNNPACK = backend_for(Delegate("xnnpack", "XNNPACK", _OPS, _TOOLCHAIN, leaves_expands=True, can_run=True))
