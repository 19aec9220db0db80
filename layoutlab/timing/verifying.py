"""Deciding whether a model behaves as the original does. A child process imports this, so it is light."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session, cause_of
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.timing.tolerance import difference, gradient_difference, is_as_accurate, is_state_rounding

RUNNING_THE_ORIGINAL, RUNNING_THE_OTHER = "running the original", "comparing its results"


class Obstacle(NamedTuple):
    """What keeps a comparison from showing anything. `detail` is an error, a mismatch, or a blank result."""

    kind: Literal["loading", "running", "random", "blank"]
    detail: str = ""


class Verdict(NamedTuple):
    """The end of a comparison: a `mismatch` as a clause, an `obstacle`, or agreement.

    A mismatch may be that the model `raises`. On agreement `purposes` name the inputs, `parts` what was compared, and
    `reference` with which model. `refused` name the inputs on which both raise.
    """

    mismatch: str | None = None
    raises: bool = False
    obstacle: Obstacle | None = None
    purposes: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    reference: int = 0


class _Calls(NamedTuple):
    """What a model did on one set of inputs. `behaviours` end where it raised `error`."""

    inputs: InputSet
    behaviours: list[Behaviour]
    error: str | None


@dataclass
class Reference:
    """What the original does on each set of inputs. It pickles without its `session`."""

    calls: list[_Calls] = field(default_factory=list)
    obstacle: Obstacle | None = None
    session: Session | None = None
    _exact: dict[int, list[Behaviour]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return Reference, (self.calls, self.obstacle)

    @cached_property
    def accepted(self) -> list[_Calls]:
        return [each for each in self.calls if each.behaviours]

    def compare(self, session: Session, name: str) -> Verdict:
        """Run another model on the same inputs. `name` is what to call it in a mismatch."""
        if self.obstacle is not None and self.obstacle.kind != "blank":
            return Verdict(obstacle=self.obstacle)
        parts: set[str] = set()
        for wanted in (each for each in self.calls if each.behaviours or not each.inputs.may_be_taken):
            got = _called(session, wanted.inputs, RUNNING_THE_OTHER)
            if mismatch := self._mismatch(wanted, got, name):
                if len(got.behaviours) < len(wanted.behaviours):
                    return Verdict(mismatch, raises=True)
                return Verdict(obstacle=Obstacle("random", mismatch)) if self._depends_on_seed() else Verdict(mismatch)
            for one, other in zip(wanted.behaviours, got.behaviours, strict=False):
                parts |= {part for part in Behaviour._fields if _both_have(one, other, part)}
        return Verdict(
            obstacle=self.obstacle,
            purposes=_purposes(each for each in self.accepted if not _blank_result(each.behaviours)),
            refused=_purposes(each for each in self.calls if not each.behaviours),
            parts=tuple(part for part in Behaviour._fields if part in parts),
        )

    def _mismatch(self, wanted: _Calls, got: _Calls, name: str) -> str | None:
        if len(got.behaviours) < len(wanted.behaviours):
            return f"{name} does not run: {got.error}"
        if got.behaviours and not wanted.behaviours:
            return f"{name} takes {wanted.inputs.purpose} that the original refuses with: {wanted.error}"
        for index, (one, other) in enumerate(zip(wanted.behaviours, got.behaviours, strict=False)):
            if (how := _difference(one, other)) is not None:
                exact = self._in_float64(wanted)
                how = _difference(one, other, exact[index]) if index < len(exact) else how
            if how is not None:
                return f"in {f'call {index + 1} of ' if index else ''}{name} {how}"
        return None

    def _in_float64(self, calls: _Calls) -> list[Behaviour]:
        if id(calls) not in self._exact:
            behaviours = self.session.observe_in_float64(calls.inputs) if self.session else iter(())
            self._exact[id(calls)] = _until_error(behaviours, RUNNING_THE_ORIGINAL)[0]
        return self._exact[id(calls)]

    def _depends_on_seed(self) -> bool:
        """Tell whether the original draws random numbers, which another layout hands to other elements."""
        return self.session is not None and _varies(self.session, self.accepted[0], seed=1)


def observe_reference(original: Executable, input_sets: Sequence[InputSet], sessions: ExitStack) -> Reference:
    """Start the original, and run it on the inputs. Its session stays open in `sessions`."""
    reached(RUNNING_THE_ORIGINAL)
    try:
        session = sessions.enter_context(original.start())
    except MeasureError as error:
        return Reference(obstacle=Obstacle("loading", str(error)))
    calls: list[_Calls] = []
    for inputs in input_sets:
        if not inputs.is_fallback or inputs.purpose not in _purposes(each for each in calls if each.behaviours):
            calls.append(_called(session, inputs, RUNNING_THE_ORIGINAL))
    reference = Reference(calls, None, session)
    if not reference.accepted:
        reference.obstacle = Obstacle("running", calls[0].error or "")
    elif _varies(session, reference.accepted[0], seed=0):
        reference.obstacle = Obstacle("random")
    elif blank := _blank_result([behaviour for each in calls for behaviour in each.behaviours]):
        reference.obstacle = Obstacle("blank", blank)
    return reference


class Verifier:
    """Compares models with the original, or failing that with another reference. Each reference runs once at most."""

    def __init__(
        self, references: Sequence[Executable | Reference], input_sets: Sequence[InputSet], sessions: ExitStack
    ) -> None:
        self._references, self._input_sets, self._sessions = list(references), input_sets, sessions

    def obstacle(self) -> Obstacle | None:
        """Say what keeps the original from being compared with anything, if it does not even run."""
        obstacle = self._reference(0).obstacle
        return obstacle if obstacle is not None and obstacle.kind != "blank" else None

    def verify(self, session: Session, name: str) -> Verdict:
        """Give the first verdict of agreement, or else that of the original."""
        verdicts = []
        for index in range(len(self._references)):
            verdicts.append(self._reference(index).compare(session, name)._replace(reference=index))
            if verdicts[-1].mismatch is None and verdicts[-1].obstacle is None:
                return verdicts[-1]
        return verdicts[0]

    def _reference(self, index: int) -> Reference:
        if not isinstance(reference := self._references[index], Reference):
            reference = self._references[index] = observe_reference(reference, self._input_sets, self._sessions)
        return reference


def for_host(
    references: Sequence[Executable], input_sets: Sequence[InputSet], others: Iterable[Executable]
) -> list[Executable | Reference]:
    """Make the references fit for the process in which `others` run. One that need not go to a child is run here."""
    if not any(each.needs_child for each in (*references, *others)):
        return list(references)
    with ExitStack() as sessions:
        return [each if each.needs_child else observe_reference(each, input_sets, sessions) for each in references]


def _called(session: Session, inputs: InputSet, stage: str, seed: int = 0) -> _Calls:
    return _Calls(inputs, *_until_error(session.observe(inputs, seed), stage))


def _until_error(behaviours: Iterator[Behaviour], stage: str) -> tuple[list[Behaviour], str | None]:
    found: list[Behaviour] = []
    while True:
        reached(stage)
        try:
            found.append(next(behaviours))
        except StopIteration:
            return found, None
        except Exception as error:  # a model's own checks raise what they like
            return found, cause_of(error)


def _varies(session: Session, first: _Calls, seed: int) -> bool:
    inputs = first.inputs._replace(calls=first.inputs.calls[:1], with_gradients=False)
    again = _called(session, inputs, RUNNING_THE_ORIGINAL, seed).behaviours
    return bool(again) and _difference(first.behaviours[0], again[0]) is not None


def _purposes(calls: Iterable[_Calls]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.inputs.purpose for each in calls))


def _both_have(one: Behaviour, other: Behaviour, part: str) -> bool:
    return getattr(one, part) is not None and getattr(other, part) is not None


def _difference(wanted: Behaviour, got: Behaviour, exact: Behaviour | None = None) -> str | None:
    """Say what differs and how, as a clause. With the `exact` behaviour, a value may differ if it is as accurate."""
    subjects = {"results": "{}", "inputs": "the input {!r} afterwards", "state": "the state {!r} afterwards"}
    for part, subject in subjects.items():
        if not _both_have(wanted, got, part):
            continue
        ours, theirs, true = getattr(wanted, part), getattr(got, part), getattr(exact, part, None) or {}
        for name in (*ours, *theirs):
            if name not in ours or name not in theirs:
                return f"{subject.format(name)} is {'changed' if part == 'state' else 'there'} in only one of the two"
        for name, value in ours.items():
            how = difference(value, theirs[name])
            if how and part == "state" and is_state_rounding(name, ours, theirs[name], true):
                continue
            if how and not is_as_accurate(value, theirs[name], true.get(name)):
                return f"{subject.format(name)} {how}"
    if wanted.gradients is not None and got.gradients is not None:
        return gradient_difference(wanted.gradients, got.gradients, (exact and exact.gradients) or {})
    return None


def _blank_result(behaviours: Sequence[Behaviour]) -> str | None:
    """Name a result whose agreement shows nothing: always NaN throughout, or empty when all that is seen is empty."""
    results: Mapping[str, Any] = behaviours[0].results
    values = [value for each in behaviours for value in (*each.results.values(), *(each.state or {}).values())]
    if values and all(isinstance(value, np.ndarray) and value.size == 0 for value in values):
        return next(iter(results))
    return next((name for name in results if all(_is_all_nan(each.results.get(name)) for each in behaviours)), None)


def _is_all_nan(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size > 0 and bool(np.isnan(value).all())
