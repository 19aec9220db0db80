"""Copies of an exported program with a candidate's plan applied, verified and ready to race."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import torch

from layoutlab.backends.registry import solve
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.errors import MeasureError, WriteError
from layoutlab.tensor.orders import order_of
from layoutlab.timing.runnable import Runnable
from layoutlab.timing.torch.eager import RUNTIME, settings_kept
from layoutlab.timing.torch.inputs import input_values
from layoutlab.timing.torch.models import copy_with_names, planned_program, source_of
from layoutlab.timing.tuning.contest import cause_of
from layoutlab.timing.tuning.verifying import mismatch, refuse_blank
from layoutlab.writers.outcome import HOW_TO_FEED
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.inputs import Values, as_declared, declared_inputs
from layoutlab.writers.torch.runs import Runner, Seen, first_difference
from layoutlab.writers.torch.weights import laid_out, stored_tensors

# Rivals that shared smaller weights would find them in the cache, and those with weights of their own would not.
_LEAST_SHARED_BYTES = 64 << 20


class EagerModel:
    """Our own copy of a graph's exported program, without pins, and the inputs that all its candidates run on."""

    def __init__(self, result: Result, feeds: Feeds | None, threads: int | None) -> None:
        plain = solve(result.graph, replace(result.request.with_strategy("current"), pins={}))
        self.name, self.notes, self._threads = plain.graph.program.name, list[str](), threads
        if plain.graph.is_training:
            raise MeasureError(
                "A training step cannot be tuned, since no plan can be written into it. Load the model without "
                "`backward`, or compare plans of the step with `measure`."
            )
        source = source_of(plain)
        self.exported = planned_program(plain, source, self.notes)
        self._weights = stored_tensors(self.exported)
        self._given = dict(
            zip(declared_inputs(self.exported), input_values(plain, source, feeds).values(), strict=True)
        )
        tensors = {name: each for name, each in self._given.items() if torch.is_tensor(each)}
        if devices := [each.device for each in (*self._weights.values(), *tensors.values()) if not each.is_cpu]:
            raise MeasureError(f"Tuning plans for the CPU's kernels, and {self.name} lies on {devices[0]}.")
        self.input_orders = {name: order_of(each.stride(), each.shape) for name, each in tensors.items()}
        self.weight_storages = {each.untyped_storage().data_ptr() for each in self._weights.values()}
        self._reference: Runner | None = None
        self._wanted: list[Seen] = []

    def running(self) -> AbstractContextManager[None]:
        """With the threads that were asked for. Afterwards the process's settings are as before."""
        return settings_kept(self._threads)

    def placeholders(self) -> list[Any]:
        """The arguments of its bare graph, with fresh inputs and state."""
        inputs = iter(as_declared(declared_inputs(self.exported), self._given).values())
        stored = {**self.exported.state_dict, **self.exported.constants}
        stored |= {name: each.clone() for name, each in self._weights.items() if not _is_parameter(each)}
        specs = self.exported.graph_signature.input_specs
        return [next(inputs) if spec.kind.name == "USER_INPUT" else stored.get(spec.target) for spec in specs]

    def observe_original(self) -> None:
        """A second call shows what the first did to the model's state, if it has any."""
        self._reference = runner = Runner(self._copy(), self._weights)
        try:
            self._wanted = [runner.observe(self._given)]
            if self._wanted[0].state:
                self._wanted.append(runner.observe(self._given))
        except Exception as error:  # a model's own checks raise what they like
            raise MeasureError(f"PyTorch cannot run {self.name}: {cause_of(error)} {HOW_TO_FEED}") from None
        refuse_blank(self._wanted[0].results, self.name)

    def start(self, result: Result) -> Runnable:
        """Raises unless the plan gives the original's results, inputs and state."""
        if self._reference is not None and not result.pins and not result.edits:
            return self._runnable(self._reference, result)
        exported = self._copy()
        try:
            apply_plan(result, exported)
        except WriteError as error:
            raise MeasureError(f"it cannot be written: {cause_of(error)}") from None
        runner = Runner(exported, self._weights)
        for wanted in self._wanted:
            try:
                seen = runner.observe(self._given)
            except Exception as error:
                raise MeasureError(f"it raises: {cause_of(error)}") from None
            if how := first_difference(wanted, seen, self._weights):
                raise MeasureError(mismatch(how, is_random=self._is_random()))
        return self._runnable(runner, result)

    def _is_random(self) -> bool:
        assert self._reference is not None
        self._reference.reset()
        again = self._reference.observe(self._given, seed=1)
        return first_difference(self._wanted[0], again, self._weights) is not None

    def _copy(self) -> Any:
        parameters = list(filter(_is_parameter, self._weights.values()))
        is_large = sum(each.nbytes for each in parameters) >= _LEAST_SHARED_BYTES
        return copy_with_names(self.exported, {id(each): each for each in parameters} if is_large else {})

    def _runnable(self, runner: Runner, result: Result) -> Runnable:
        """The caller has each input as the user pinned it, or else as it was traced. The rest is part of the run."""
        values: Values = {}
        converted = {name: result.changes[name] for name in self._given if name in result.changes}

        def reset() -> None:
            runner.reset()
            values.update(as_declared(declared_inputs(self.exported), self._given))
            values.update({name: laid_out(values[name], result.pins[name]) for name in values if name in result.pins})

        def run() -> Any:
            return runner.call(values | {name: laid_out(values[name], order) for name, order in converted.items()})

        reset()
        return Runnable(run, RUNTIME, reset)


def _is_parameter(tensor: Any) -> bool:
    return isinstance(tensor, torch.nn.Parameter)
