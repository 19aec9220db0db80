"""Running a `.pte` on ExecuTorch's runtime. A kernel can crash its process, so this is for a child."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session, cause_of
from layoutlab.runtimes.torch_eager.behaviour import named_results
from layoutlab.runtimes.torch_eager.inputs import as_declared
from layoutlab.support.errors import MeasureError

RUNTIME = "ExecuTorch"


@dataclass(frozen=True, eq=False)
class LoweredExecutable(Executable):
    """A `.pte` with its inputs, as it takes them. Of its outputs, the last `result_count` are the model's own."""

    name: str
    pte: bytes
    inputs: Mapping[str, Any]
    result_count: int
    threads: int | None = None
    runtime = RUNTIME
    needs_child = True

    @contextmanager
    def start(self, *, is_alone: bool = False) -> Iterator[Session]:
        with on_threads(self.threads) as threads:
            yield _LoweredSession(self, threads)


class _LoweredSession(Session):
    def __init__(self, executable: LoweredExecutable, threads: int) -> None:
        self._executable, self._inputs = executable, list(executable.inputs.values())
        self._method = self._loaded()
        self.runtime, self.threads = f"{RUNTIME} {version('executorch')}", threads

    def _loaded(self) -> Callable[[Sequence[Any]], Sequence[Any]]:
        try:
            return loaded_method(self._executable.pte)
        except RuntimeError as error:
            raise MeasureError(f"{RUNTIME} cannot load {self._executable.name}: {cause_of(error)}") from None

    def __call__(self) -> object:
        return self._method(self._inputs)

    def observe(self, inputs: InputSet, seed: int = 0) -> Iterator[Behaviour]:
        method, own = self._loaded(), self._executable
        for values in inputs.calls:
            outputs = method(list(as_declared(dict(own.inputs), dict(values)).values()))
            yield Behaviour(named_results(outputs[len(outputs) - own.result_count :]))


@contextmanager
def on_threads(threads: int | None) -> Iterator[int]:
    """Use so many threads, and give their number. A delegate takes the pool that it finds on loading."""
    from executorch.extension.pybindings import portable_lib

    before = portable_lib._threadpool_get_thread_count()
    if (threads or before) != before:
        portable_lib._unsafe_reset_threadpool(threads)
    try:
        yield threads or before
    finally:
        if (threads or before) != before:
            portable_lib._unsafe_reset_threadpool(before)


def loaded_method(pte: bytes) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Load a program's main method. Both this and the method raise `RuntimeError`."""
    from executorch.runtime import Runtime

    program = Runtime.get().load_program(pte)
    names = sorted(program.method_names)
    method = program.load_method("forward" if "forward" in names else names[0])

    def execute(inputs: Sequence[Any], _kept: object = program) -> Sequence[Any]:  # the method lives in its memory
        return list(method.execute(inputs))

    return execute
