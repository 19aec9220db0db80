"""Making the plans of one graph ready to be compiled, on the eager runtime's private copies and inputs."""

from dataclasses import replace
from functools import cached_property

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.torch.compiled import Compiler
from layoutlab.runtimes.inductor.listing import Listing
from layoutlab.runtimes.inductor.observation import Answer, profile_of
from layoutlab.runtimes.inductor.options import InductorOptions
from layoutlab.runtimes.inductor.sessions import CompiledExecutable, listings_of
from layoutlab.runtimes.inductor.settings import GlobalSettings
from layoutlab.runtimes.runtime import Prepared, Settings
from layoutlab.runtimes.torch_eager.models import pickled
from layoutlab.runtimes.torch_eager.preparing import EXPORT, MODULE, EagerPlans
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError
from layoutlab.support.wording import listed
from layoutlab.writers.torch.weights import weight_names


class CompiledPlans:
    """Makes executables for the plans on `torch` of one graph, compiled as the user compiled the model.

    A model that the user did not compile gets `torch.compile` with its defaults.
    """

    def __init__(self, graph: TypedGraph, settings: Settings) -> None:
        self.eager, self._name = EagerPlans(graph, settings), graph.program.name
        source, self._settings = self.eager.originals.source, GlobalSettings.of_this_process()
        self.compilers = [*filter(None, [source.compiler]), *source.compiled_parts] or [Compiler()]
        try:
            pickled(self.compilers)
        except MeasureError as error:
            raise MeasureError(f"The compiler of {self._name} cannot run apart from your own code. {error}") from None
        self.has_inductor = any(each.is_inductor for each in self.compilers)
        self._others = list(dict.fromkeys(repr(each.name) for each in self.compilers if not each.is_inductor))
        self.runtime = "torch.compile with " + listed(
            [*(["Inductor"] if self.has_inductor else []), *(f"the back end {name}" for name in self._others)]
        )

    def form_of(self, planned: Result) -> str:
        return MODULE if self.eager.form_of(planned) == MODULE and self._can_send_module else EXPORT

    def executable(self, planned: Result, options: InductorOptions, form: str) -> CompiledExecutable:
        source = self.eager.originals.source
        is_partly_compiled = form == MODULE and source.compiler is None and source.compiled_parts
        whole = None if is_partly_compiled else self.compilers[0]
        # The eager session would watch a model's draws with a dispatch mode, under which nothing is compiled.
        eager = replace(self.eager.executable(planned, form), needs_child=False)
        return CompiledExecutable(self._name, self.runtime, eager, whole, options, self._settings)

    def ask(self, planned: Result, options: InductorOptions) -> Answer:
        """Have Inductor list one call, in a child process."""
        form = self.form_of(planned)
        (listing,) = in_child(self.runtime, listings_of, [self.executable(planned, options, form)])
        if isinstance(listing, MeasureError):
            raise listing
        return self.answer(listing, form)

    def answer(self, listing: Listing, form: str) -> Answer:
        notes = self.notes(form)
        if self._others:
            notes.append(
                f"It is compiled with the back end {listed(self._others)}, which does not list its copies. "
                "They are modelled as on 'torch'."
            )
        elif not listing.runs:
            notes.append("PyTorch compiled none of it, so its copies are modelled as on 'torch'.")
        return Answer(listing, self._weights, tuple(notes))

    def notes(self, form: str) -> list[str]:
        originals = self.eager.originals
        is_stand_in = form == EXPORT and originals.source.module is not None
        exported = ["Its exported program was compiled as one graph, and not the module itself."] if is_stand_in else []
        return [*map(str, originals.notes), *exported]

    def prepared(self, result: Result, form: str) -> Prepared:
        planned = result.for_writing
        form = EXPORT if form == EXPORT else self.form_of(planned)
        executable = self.executable(planned, InductorOptions.of(result.request.options), form)
        executable.eager.model.original  # noqa: B018  (a plan that cannot be applied is refused now)
        return Prepared(
            result,
            executable,
            form,
            tuple(self.notes(form)),
            self.eager.inputs.random,
            lambda listings: (profile_of(result, self._weights, listings), _about_profile(result)),
        )

    @cached_property
    def _weights(self) -> dict[str, str]:
        originals = self.eager.originals
        paths = weight_names(originals.present) if originals.has_export else originals.source.weight_paths
        return {path: name for name, path in paths.items()}

    @cached_property
    def _can_send_module(self) -> bool:
        try:
            pickled(self.eager.originals.module)
        except MeasureError as error:
            if not self.eager.originals.has_export:
                raise MeasureError(f"{self._name} cannot be compiled apart from your own model. {error}") from None
            return False
        return True


def _about_profile(result: Result) -> list[str]:
    is_fused = any(copy.fusion for copy in result.all_copies)
    return ["A fused copy has no time of its own, so the share of layout leaves those out."] if is_fused else []
