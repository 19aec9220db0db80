"""A model that runs in eager PyTorch, with its backward pass if the graph has one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch

from layoutlab.readers.torch.private import private_generators
from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session
from layoutlab.runtimes.torch_eager.behaviour import State, as_array, flat, gradient_samples, named_results
from layoutlab.runtimes.torch_eager.feeding import Inputs, Signature, in_orders
from layoutlab.runtimes.torch_eager.inputs import Values, as_declared
from layoutlab.runtimes.torch_eager.models import Model, named_tensors
from layoutlab.runtimes.torch_eager.modes import Conditions, InFloat64, widened
from layoutlab.runtimes.torch_eager.profiling.runs import Profiled, profile
from layoutlab.support.child import is_child

RUNTIME = "eager PyTorch"


@dataclass(frozen=True, eq=False)
class EagerExecutable(Executable):
    """A model with its inputs. A training step has `gradients`: those of its results, or none if it gives a loss.

    One that draws random numbers `needs_child`, since here it would use up those of the user.
    """

    name: str
    model: Model
    signature: Signature
    inputs: Inputs
    conditions: Conditions
    needs_child: bool
    gradients: Sequence[Any] | None = None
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
        self._executable, self._trains = executable, executable.gradients is not None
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
        model, gradients = self._executable.model, None
        if inputs.with_gradients:
            learner = model.instance()
            gradients = gradient_samples(
                lambda fed: self._call(learner, fed, seed), learner, self._fed(inputs.calls[0])
            )
        for behaviour in self._behaviours(model.instance(), inputs, seed, is_wide=False):
            yield behaviour._replace(gradients=gradients)
            gradients = None

    def observe_in_float64(self, inputs: InputSet) -> Iterator[Behaviour]:
        original = self._executable.model.original
        wide = {id(each): _widened_weight(each) for each in named_tensors(original).values()}
        return self._behaviours(self._executable.model.instance(wide), inputs, 0, is_wide=True)

    def _behaviours(self, instance: Any, inputs: InputSet, seed: int, *, is_wide: bool) -> Iterator[Behaviour]:
        state = State(instance, self._executable.model.original)
        for values in inputs.calls:
            fed = {name: widened(each) if is_wide else each for name, each in self._fed(values).items()}
            with torch.no_grad(), InFloat64() if is_wide else nullcontext():
                results = flat(self._call(instance, fed, seed))
            inputs_after, changed = ({k: as_array(each) for k, each in part.items()} for part in (fed, state.changed()))
            yield Behaviour(named_results(results), inputs_after, changed if self._executable.shows_state else None)

    def _fed(self, values: Any) -> Values:
        inputs = self._executable.inputs
        return in_orders(as_declared(inputs.values, values), {**(inputs.pinned or {}), **(inputs.converted or {})})

    def _call(self, instance: Any, values: Values, seed: int) -> Any:
        if is_child():
            torch.manual_seed(seed)
        with private_generators():  # so that every call draws the same from NumPy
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
