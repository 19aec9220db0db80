"""The target `xnnpack`."""

from layoutlab.backends.delegates.backend import backend_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp
from layoutlab.backends.xnnpack import conditions, failures
from layoutlab.backends.xnnpack.opt_in import effects_of
from layoutlab.backends.xnnpack.passes import MODULES
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Xnnpack


def _kernel(op: Xnnpack) -> DelegateOp:
    accepts = getattr(conditions, op.when) if op.when else None
    return DelegateOp(op.wants, accepts, getattr(failures, op.fails) if op.fails else None, op.takes_scalars)


_OPS = {name: _kernel(op.xnnpack) for name, op in aten.OPS.items() if op.xnnpack}
XNNPACK = backend_for(
    Delegate(
        "xnnpack",
        "XNNPACK",
        _OPS,
        refuses=conditions.refuses,
        failure=failures.too_many_axes,
        model_passes=effects_of,
        leaves_expands=True,
    ),
    is_in_reports=True,
    passes=tuple(MODULES),
)
