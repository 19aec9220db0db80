"""Making the plans of one graph ready to run in eager PyTorch."""

from functools import cached_property, partial
from typing import Any

import torch

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.runtimes.profile import Profile
from layoutlab.runtimes.runtime import Prepared, Settings
from layoutlab.runtimes.torch_eager.feeding import Signature, array_for, as_tensor, inputs_of
from layoutlab.runtimes.torch_eager.models import ModuleModel, ProgramModel, pickled
from layoutlab.runtimes.torch_eager.modes import Conditions, program_draws, run_draws
from layoutlab.runtimes.torch_eager.originals import Originals
from layoutlab.runtimes.torch_eager.profiling.attribution import profile_of
from layoutlab.runtimes.torch_eager.profiling.runs import Profiled
from layoutlab.runtimes.torch_eager.sessions import EagerExecutable
from layoutlab.support.errors import MeasureError, ModelError
from layoutlab.support.spans import Inline
from layoutlab.writers.torch.weights import laid_out

MODULE, EXPORT = "module", "export"


class EagerPlans:
    """Makes executables for the plans of one graph, which all run on the same inputs.

    A plan runs on the user's module where it can, since an export may take other paths, and costs more to call.
    """

    def __init__(self, graph: TypedGraph, settings: Settings) -> None:
        self._graph, self._feeds, self.originals = graph, settings.feeds, Originals(graph.program)
        self.is_training = graph.is_training
        self.inputs = inputs_of(graph, self.originals, settings.feeds)
        self.conditions = Conditions(settings.threads or torch.get_num_threads(), self.originals.source.autocast)

    def form_of(self, result: Result) -> str:
        return MODULE if self.originals.can_plan_module(result) and self._module_draws is not None else EXPORT

    def executable(self, result: Result, form: str) -> EagerExecutable:
        """Describe a plan in one form. Its model is built when it is first started."""
        originals, source = self.originals, self.originals.source
        if form == MODULE:
            model: Any = ModuleModel(partial(originals.planned_module, result))
            signature, draws = Signature(source.args, source.kwargs), bool(self._module_draws)
        else:
            model = ProgramModel(partial(originals.planned_program, result))
            signature, draws = Signature.of_program(originals.present), program_draws(originals.present)
        name, inputs = self._graph.program.name, self.inputs.under(result)
        gradients = self._gradients(result)
        return EagerExecutable(name, model, signature, inputs, self.conditions, draws, gradients, source.runs_backward)

    def prepared(self, result: Result, form: str) -> Prepared:
        form = EXPORT if form == EXPORT else self.form_of(result)
        executable = self.executable(result, form)
        executable.model.original  # noqa: B018  (a plan that cannot be applied is refused now)
        notes = list(self.originals.notes)
        if form == EXPORT and self.originals.source.module is not None:
            notes.append("Its exported program was run, and not the module itself.")
        return Prepared(result, executable, form, tuple(notes), self.inputs.random, partial(_profile, result))

    @cached_property
    def _module_draws(self) -> bool | None:
        """Whether the module draws random numbers. None if its export has to run in its place."""
        source, name = self.originals.source, self._graph.program.name
        try:
            model, signature = ModuleModel(lambda: self.originals.module), Signature(source.args, source.kwargs)
            first = EagerExecutable(
                name, model, signature, self.inputs, self.conditions, False, None, source.runs_backward
            )
            with first.start() as session:
                if draws := run_draws(session, name):
                    pickled(model.original)
        except (MeasureError, ModelError) as error:
            if not self.originals.has_export:
                raise MeasureError(f"{name} cannot be run apart from your own model. {error}") from None
            return None
        return draws

    def _gradients(self, result: Result) -> list[Any] | None:
        """Draw the gradients of a training step's results, which are its other inputs."""
        if not self._graph.is_training or self.originals.source.runs_backward:
            return None
        names = [name for name in self._graph.inputs if name not in self.inputs.values]
        tensors = {name: as_tensor(array_for(self._graph, self._feeds, name)) for name in names}
        return [laid_out(tensor, result.dim_order(name) or ()) for name, tensor in tensors.items()]


def _profile(result: Result, profiled: Profiled) -> tuple[Profile, list[Inline]]:
    return profile_of(result, profiled), []
