"""Every built-in target, modelled or observed, and the one way in to solving."""

from collections.abc import Iterator

from layoutlab.backends.backend import Backend
from layoutlab.backends.registry import MODELLED, Registry
from layoutlab.runtimes.registry import RUNTIMES


def _all_backends() -> Iterator[Backend]:
    """Yield each observed back end after the modelled one that plans for it."""
    observed = [backend for runtime in RUNTIMES for backend in runtime.observed_backends]
    for backend in MODELLED.backends.values():
        yield backend
        yield from (each for each in observed if each.planner is backend)


_ALL = Registry(_all_backends())
BACKENDS, VOCABULARY = _ALL.backends, _ALL.vocabulary
find_target, is_built_in, backend_of = _ALL.find_target, _ALL.is_built_in, _ALL.backend_of
offered_targets, solve = _ALL.offered_targets, _ALL.solve
OPTION_NAMES, with_options = _ALL.option_names, _ALL.with_options
