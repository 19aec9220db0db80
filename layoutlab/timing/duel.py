"""Two plans of one model, raced as whole runs."""

from collections.abc import Callable, Mapping

from layoutlab.support.benchmark import Speedup, interleave
from layoutlab.support.errors import LayoutLabError, MeasureError
from layoutlab.timing.measurement import first_line

_SECONDS, _LEAST_ROUNDS = 3, 9
OWN, BASE = "this plan", "the plan that it is compared with"


def speedup_of(runs: Mapping[str, Callable[[], object]], runtime: str) -> Speedup:
    """Of the run called `OWN` over the one called `BASE`."""
    found = interleave(runs, _SECONDS, least_rounds=_LEAST_ROUNDS)
    for name, error in found.failures.items():
        if isinstance(error, LayoutLabError):
            raise error
        raise MeasureError(f"{runtime} cannot run {name}: {first_line(error)}") from error
    return found.speedup(OWN, over=BASE)
