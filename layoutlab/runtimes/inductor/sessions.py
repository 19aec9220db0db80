"""A compiled model in a child process: the eager runtime's session, on instances that are compiled."""

import _thread
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Timer
from typing import Any, NoReturn

import torch
import torch._dynamo  # now, so that it does not count as the first candidate's time to compile

from layoutlab.readers.torch.compiled import Compiler
from layoutlab.readers.torch.private import regions_in
from layoutlab.runtimes.budget import NO_TIME, Budget
from layoutlab.runtimes.inductor.listing import Listing
from layoutlab.runtimes.inductor.options import InductorOptions
from layoutlab.runtimes.inductor.settings import GlobalSettings
from layoutlab.runtimes.inductor.watching import Watcher
from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session, cause_of
from layoutlab.runtimes.torch_eager.models import Model
from layoutlab.runtimes.torch_eager.sessions import EagerExecutable
from layoutlab.support.errors import LayoutLabError, MeasureError
from layoutlab.support.progress import reached

_NO_COMPILER = (
    "Inductor needs a C++ compiler to run compiled code, and finds none. Install g++ or clang++, or name one in the "
    "environment variable CXX. Listing the copies with ll.assign needs none."
)


@dataclass(frozen=True, eq=False)
class CompiledExecutable(Executable):
    """An eager executable under `torch.compile`, with `whole` around the call, and its parts as the user compiled them.

    It runs only in a child process, where compiling can be stopped and touches nothing of the user's. Compiling is
    given up when the `deadline` has passed.
    """

    name: str
    runtime: str
    eager: EagerExecutable
    whole: Compiler | None
    options: InductorOptions
    settings: GlobalSettings
    deadline: Budget | None = None
    needs_child = True
    _compilers: dict[bytes, Any] = field(default_factory=dict)  # its sessions share their compiled code

    @contextmanager
    def start(self, *, is_alone: bool = False) -> Iterator[Session]:
        with self._started(self._compilers, None) as session:
            yield _CompiledSession(self, session)

    def listings(self, runs: int = 1, *, is_timed: bool = False) -> list[Listing]:
        """List what Inductor does in some calls. Only with `is_timed` is any code compiled."""
        watcher = Watcher(self.name, self.title, list(self.eager.inputs.values), is_timed=is_timed)
        with self._started({}, watcher) as session:
            found = [] if is_timed else [watcher.listing]
            while len(found) < runs:
                session.reset()
                session()
                found.append(watcher.listing)
        return found

    @property
    def title(self) -> str:
        return f"{self.runtime}, PyTorch {torch.__version__}"

    @contextmanager
    def _started(self, compilers: dict[bytes, Any], watcher: Watcher | None) -> Iterator[Session]:
        """Start a session, and make the first call, which compiles."""
        reached(f"compiling {self.name}")
        self.settings.adopt()
        torch._dynamo.pgo.reset_code_state()  # or an earlier candidate's strides would make this one's dynamic
        freezing = {} if self.options.freezing is None else {"freezing": self.options.freezing}
        model = _CompiledModel(self, compilers, watcher, freezing.get("freezing", torch._inductor.config.freezing))
        try:
            model.original  # noqa: B018  (it is unpickled now)
        except Exception as error:  # each object's own reconstruction may raise
            raise MeasureError(f"{self.name} cannot be loaded in another process: {cause_of(error)}") from None
        with replace(self.eager, model=model).start() as session:
            with _given_up_after(self.deadline), torch._inductor.config.patch(freezing):
                self._first_call(session)
            yield session

    def _first_call(self, session: Session) -> None:
        try:
            session()
        except Exception as error:  # the compiler's errors and the model's own share no base class
            causes = _causes(error)
            if ours := [each for each in causes if isinstance(each, LayoutLabError)]:
                raise MeasureError(str(ours[0])) from None
            if any(type(each).__name__ == "InvalidCxxCompiler" for each in causes):
                raise MeasureError(_NO_COMPILER) from None
            raise MeasureError(f"{self.runtime} cannot compile or run {self.name}: {cause_of(causes[-1])}") from None


def listings_of(executables: Sequence[CompiledExecutable]) -> list[Listing | MeasureError]:
    """List one call of each, or say why not. A child process calls this."""
    found: list[Listing | MeasureError] = []
    for each in executables:
        try:
            found += each.listings()
        except MeasureError as error:
            found.append(error)
    return found


class _Compiled:
    """A compiled instance. Its weights keep their paths, which PyTorch's own wrapper would lengthen."""

    def __init__(self, instance: Any, call: Callable[..., Any]) -> None:
        self.named_modules, self._call = instance.named_modules, call

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)


class _CompiledModel(Model):
    """Compiles the instances of an eager model. Frozen code holds its weights, so that has one instance only."""

    def __init__(
        self, own: CompiledExecutable, compilers: dict[bytes, Any], watcher: Watcher | None, is_frozen: bool
    ) -> None:
        self._own, self._compilers, self._watcher, self._is_frozen = own, compilers, watcher, is_frozen
        self._latest: _Compiled | None = None

    @property
    def original(self) -> Any:
        return self._own.eager.model.original

    def instance(self, stand_ins: Mapping[int, Any] | None = None) -> Any:
        if stand_ins:  # it is for a run in float64, which only says how large the rounding errors are
            return self._own.eager.model.instance(stand_ins)
        if self._latest is None or not self._is_frozen:
            instance = self._own.eager.model.instance()
            for region in (regions := regions_in(instance)):
                region.compile(self._compiler(region.compiler))
            call = instance if self._own.whole is None else self._compiler(self._own.whole)(instance)
            if self._watcher is not None:
                is_whole = call is not instance or any(region.target is instance for region in regions)
                call = partial(self._watcher.call, instance, call, is_whole)
            self._latest = _Compiled(instance, call)
        return self._latest

    def _compiler(self, compiler: Compiler) -> Any:
        if compiler.identity not in self._compilers:
            chosen = compiler.with_options(self._own.options.for_compile)
            if self._watcher is not None and chosen.is_inductor:
                chosen = chosen.through(self._watcher.backend(chosen.options))
            self._compilers[compiler.identity] = chosen.decorator(is_isolated=True)
        return self._compilers[compiler.identity]


class _CompiledSession(Session):
    def __init__(self, executable: CompiledExecutable, eager: Session) -> None:
        self._executable, self._eager = executable, eager
        self.runtime, self.threads, self.device = executable.title, eager.threads, eager.device

    def __call__(self) -> object:
        return self._eager()

    def reset(self) -> None:
        self._eager.reset()

    def observe(self, inputs: InputSet, seed: int = 0) -> Iterator[Behaviour]:
        self.reset()
        return self._eager.observe(inputs, seed)

    def observe_in_float64(self, inputs: InputSet) -> Iterator[Behaviour]:
        return self._eager.observe_in_float64(inputs)

    def trace(self, runs: int) -> list[Listing]:
        if self.device is not None:
            raise MeasureError("On a device, record the compiled model with ll.record() for its kernels' times.")
        listings = self._executable.listings(runs, is_timed=True)
        if not any(run.seconds for run in listings[-1].runs):
            raise MeasureError("Only code that Inductor generates is timed step by step.")
        return listings


def _causes(error: BaseException) -> list[BaseException]:
    """List an error and those that the compiler wrapped in it, outermost first."""
    inner = getattr(error, "inner_exception", None)
    return [error, *(_causes(inner) if inner else ())]


class _PastDeadline(BaseException):
    """Ends a compilation from wherever it is, past the compiler's own `except Exception`."""


@contextmanager
def _given_up_after(deadline: Budget | None) -> Iterator[None]:
    """Interrupt the block at the deadline, so that the candidates which are ready can still be timed."""

    def interrupt(*_: object) -> NoReturn:
        raise _PastDeadline

    if deadline is None:
        yield
        return
    if deadline.left <= 0:
        raise MeasureError(NO_TIME)
    timer, before = Timer(deadline.left, _thread.interrupt_main), signal.signal(signal.SIGINT, interrupt)
    try:
        try:
            timer.start()
            yield
        finally:
            timer.cancel()
            timer.join()
    except _PastDeadline:
        raise MeasureError(NO_TIME) from None
    finally:
        signal.signal(signal.SIGINT, before)
