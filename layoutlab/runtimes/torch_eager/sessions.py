"""A model that runs in eager PyTorch, with its backward pass if the graph has one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from layoutlab.readers.torch.private import private_generators
from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session
from layoutlab.runtimes.torch_eager.behaviour import (
    State,
    as_array,
    flat,
    gradient_samples,
    left_gradients,
    named_results,
)
from layoutlab.runtimes.torch_eager.feeding import Inputs, Signature, in_orders
from layoutlab.runtimes.torch_eager.inputs import Values, as_declared
from layoutlab.runtimes.torch_eager.models import Model
from layoutlab.runtimes.torch_eager.modes import Conditions, DrawingInOrder, InFloat64, widened
from layoutlab.runtimes.torch_eager.profiling.runs import Profiled, profile
from layoutlab.support.child import is_child
from layoutlab.writers.torch.weights import named_tensors

RUNTIME = "eager PyTorch"


@dataclass(frozen=True, eq=False)
class EagerExecutable(Executable):
    """A model with its inputs. A training step has `gradients`: those of its results, or none if it gives a loss.

    One that `runs_backward` itself, as a training loop's step does, has None. One that draws random numbers
    `needs_child`, since here it would use up those of the user.
    """

    name: str
    model: Model
    signature: Signature
    inputs: Inputs
    conditions: Conditions
    needs_child: bool
    gradients: Sequence[Any] | None = None
    runs_backward: bool = False
    shows_state: bool = True
    runtime = RUNTIME

    @contextmanager
    def start(self, *, is_alone: bool = False) -> Iterator[Session]:
        if is_child():
            self.conditions.adopt()
        with self.conditions.applied():
            yield _EagerSession(self)


class _EagerSession(Session):
    def __init__(self, executable: EagerExecutable) -> None:
        self._executable, self._trains = executable, executable.gradients is not None or executable.runs_backward
        self._instance = executable.model.instance()
        self._state = State(self._instance, executable.model.original)
        self._feed()
        self._tensors = [*named_tensors(self._instance).values()]
        devices = (each.device for each in filter(torch.is_tensor, (*self._tensors, *self._values.values())))
        self._device = next((each for each in devices if each.type != "cpu"), None)
        self.runtime, self.threads = f"{RUNTIME} {torch.__version__}", torch.get_num_threads()
        if self._device is not None:
            self.device = torch.cuda.get_device_name(self._device) if self._device.type == "cuda" else str(self._device)

    def _feed(self) -> None:
        self._values = self._executable.inputs.fresh()
        self._arguments, self._versions = self._executable.signature.bind(self._values), self._input_versions()

    def _input_versions(self) -> list[int]:
        return [each._version for each in self._values.values() if torch.is_tensor(each)]

    def __call__(self) -> object:
        own = self._executable
        converted = own.inputs.converted
        with torch.set_grad_enabled(self._trains):
            args, kwargs = own.signature.bind(in_orders(self._values, converted)) if converted else self._arguments
            results = own.conditions.call(self._instance, args, kwargs)
            if own.gradients is not None:
                _backward(results, own.gradients)
        if self._device is not None:
            torch.accelerator.synchronize(self._device)
        return results

    def reset(self) -> None:
        self._state.reset()
        for tensor in filter(torch.is_tensor, (*self._tensors, *self._values.values()) if self._trains else ()):
            tensor.grad = None
        if self._executable.signature.has_holders or self._input_versions() != self._versions:
            self._feed()  # or a cache would grow from run to run

    def observe(self, inputs: InputSet, seed: int = 0) -> Iterator[Behaviour]:
        return self._behaviours(inputs, seed, is_wide=False)

    def observe_in_float64(self, inputs: InputSet) -> Iterator[Behaviour]:
        return self._behaviours(inputs, 0, is_wide=True)

    def _behaviours(self, inputs: InputSet, seed: int, *, is_wide: bool) -> Iterator[Behaviour]:
        own, precision, gradients = self._executable, InFloat64 if is_wide else nullcontext, None

        def new_instance() -> Any:
            weights = named_tensors(own.model.original).values() if is_wide else ()
            return own.model.instance({id(each): _widened_weight(each) for each in weights})

        def fed(values: Any) -> Values:
            made = {name: widened(each) if is_wide else each for name, each in self._fed(values).items()}
            learning = (name for name, each in own.inputs.values.items() if getattr(each, "requires_grad", False))
            return made | {name: made[name].requires_grad_() for name in learning if self._trains}

        if inputs.with_gradients and not self._trains:
            learner, values = new_instance(), fed(inputs.calls[0])
            with precision():
                gradients = gradient_samples(
                    partial(self._call, learner, seed), learner, values, own.conditions.autocast
                )
        instance = new_instance()
        state = State(instance, own.model.original)
        for values in map(fed, inputs.calls):
            with torch.set_grad_enabled(self._trains), precision():  # a step is observed exactly as it is timed
                results = flat(self._call(instance, seed, values))
                if own.gradients is not None:
                    _backward(results, own.gradients)
            if self._trains:
                gradients = left_gradients(named_tensors(instance) | values, own.conditions.autocast)
            after, changed = ({key: as_array(each) for key, each in part.items()} for part in (values, state.changed()))
            yield Behaviour(named_results(results), after, changed if own.shows_state else None, gradients)
            gradients = None

    def _fed(self, values: Any) -> Values:
        inputs = self._executable.inputs
        return in_orders(as_declared(inputs.values, values), {**(inputs.pinned or {}), **(inputs.converted or {})})

    def _call(self, instance: Any, seed: int, values: Values) -> Any:
        """Make one call, which draws the same random numbers as any other with this seed."""
        if is_child():
            torch.manual_seed(seed)
        with private_generators(), DrawingInOrder() if self._executable.needs_child else nullcontext():
            return self._executable.conditions.call(instance, *self._executable.signature.bind(values))

    def trace(self, runs: int) -> Profiled:
        module = self._instance if isinstance(self._instance, torch.nn.Module) else None
        return profile(self, module, runs, len(self._executable.inputs.converted or ()))


def _widened_weight(weight: Any) -> Any:
    values = widened(weight.detach().clone())
    return torch.nn.Parameter(values, weight.requires_grad) if isinstance(weight, torch.nn.Parameter) else values


def _backward(results: Any, gradients: Sequence[Any]) -> None:
    """Go back from the first scalar result, or else from a gradient for each result, as the graph does."""
    roots = list({id(each): each for each in flat(results) if torch.is_tensor(each) and each.requires_grad}.values())
    if loss := [root for root in roots if root.dim() == 0][:1]:
        loss[0].backward()
    else:
        torch.autograd.backward(roots, [each.to(root.device) for each, root in zip(gradients, roots, strict=True)])
