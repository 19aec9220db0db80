"""The types of what a loop carries: those that hold on every trip, and those that a counted loop ends with."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from layoutlab.graph.call import Call, InvalidNodeError
from layoutlab.tensor.lists import Growth, TensorList, common_element
from layoutlab.tensor.sizes import Formula, Size, substitute, symbols
from layoutlab.tensor.terms import Atom
from layoutlab.tensor.types import UNNAMED, TensorType

# A change may be handed from one carried value to the next, a pass for each. After so many, all are given up at once.
_PASSES_WITH_SIZES = 12
_PASSES_WITH_RANKS = 24
_MOST_TRIPS_FOLLOWED = 256
_LONGEST_FOLLOWED = 200  # characters of a formula


def common_type(left: TensorType, right: TensorType) -> TensorType:
    """What is true of both types, with `UNNAMED` where their sizes differ."""
    both = common_element(left, right) or left
    agree = left.content is not None and right.content is not None and left.content.tolist() == right.content.tolist()
    foreign = left.foreign if left.foreign == right.foreign else None
    if isinstance(left.foreign, TensorList) and isinstance(right.foreign, TensorList):
        foreign = left.foreign.or_else(right.foreign)
    return TensorType(both.shape, both.dtype, left.content if agree else None, foreign=foreign)


def fixed_point(
    call: Call, lead: list[TensorType], first: Sequence[TensorType], tail: list[TensorType], skip: int
) -> tuple[list[TensorType], list[TensorType]]:
    """Types that hold on every trip, and what the body returns for them. Each pass only loses detail, so it ends.

    A loop inside another begins with what it lost the last time. Otherwise each level would multiply the passes.
    """
    names, last = call.context.region_parameters(0)[len(lead) :], call.context.last_carried()
    if len(names) != len(first) + len(tail):
        raise InvalidNodeError(f"its body takes {len(lead) + len(names)} values, not {len(lead + tail) + len(first)}")
    general = [_varying(type_) for type_ in first]
    general = list(map(_losing_as, general, last)) if last else general
    outer = _outer_symbols(call)
    for passes in count(1):
        carried = [
            _as_parameter(type_, name, partial(call.context.new_size, name))
            for type_, name in zip(general, names, strict=False)
        ]
        returned = call.context.infer_region(0, [*lead, *carried, *tail], always_runs=False)
        if len(returned) < skip + len(carried):
            raise InvalidNodeError(f"its body returns {len(returned)} values, too few for what it carries")
        pairs = list(zip(general, returned[skip:], strict=False))
        for old, new in pairs:
            if None not in (old.dtype, new.dtype) and old.dtype != new.dtype:
                raise InvalidNodeError(f"it carries a {old.dtype}, for which its body returns a {new.dtype}")
        wider = [common_type(old, _across_trips(new, outer)) for old, new in pairs]
        if all(map(_is_same, general, wider)):
            break
        general = [_given_up(type_, passes) for type_ in wider]
    last[:] = general
    return carried, returned


def _varying(type_: TensorType) -> TensorType:
    foreign = type_.foreign.without_values() if isinstance(type_.foreign, TensorList) else type_.foreign
    return replace(type_, constant=False, foreign=foreign)


def _is_same(old: TensorType, new: TensorType) -> bool:
    return old == new and old.content is new.content and old.foreign == new.foreign


def _losing_as(first: TensorType, last: TensorType) -> TensorType:
    """`first`, without the kinds of detail that `last` lacks."""
    shape, foreign = None, first.foreign
    if first.shape is not None and last.shape is not None and len(first.shape) == len(last.shape):
        shape = tuple(UNNAMED if old == UNNAMED else new for new, old in zip(first.shape, last.shape, strict=True))
    if isinstance(foreign, TensorList) and isinstance(last.foreign, TensorList):
        foreign = foreign.or_else(last.foreign) if last.foreign.items is None else foreign
    content = None if last.content is None else first.content
    return TensorType(shape, first.dtype or last.dtype, content, foreign=foreign)


def _given_up(type_: TensorType, passes: int) -> TensorType:
    if passes < _PASSES_WITH_SIZES:
        return type_
    shape = None if type_.shape is None or passes >= _PASSES_WITH_RANKS else (UNNAMED,) * len(type_.shape)
    foreign = type_.foreign
    if isinstance(foreign, TensorList):
        foreign = TensorList(_given_up(foreign.element or TensorType(), passes))
    return TensorType(shape, type_.dtype, foreign=foreign)


def _as_parameter(type_: TensorType, name: str, open_size: Callable[[int], Size]) -> TensorType:
    """A carried type as the body takes it, with a symbol for whatever differs from trip to trip."""
    if isinstance(type_.foreign, TensorList) and type_.foreign.count is None:
        return replace(type_, foreign=replace(type_.foreign, growth=Growth(name, 0)))
    if type_.shape is None:
        return type_
    shape = tuple(open_size(axis) if size == UNNAMED else size for axis, size in enumerate(type_.shape))
    return replace(type_, shape=shape)


def _outer_symbols(call: Call) -> frozenset[str]:
    """Symbols that are sure to be the same on every trip."""
    elements = [type_.foreign.element for type_ in call.types if isinstance(type_.foreign, TensorList)]
    own = {name for type_ in (*call.types, *filter(None, elements)) for name in type_.symbols}
    return call.known.input_symbols | (own - UNNAMED.symbols)


def _across_trips(type_: TensorType, outer: frozenset[str]) -> TensorType:
    """Drop one trip's own symbols from a list's type, since the list keeps items from many trips."""
    held = type_.foreign
    if not isinstance(held, TensorList) or held.element is None or set(held.element.symbols) <= outer:
        return type_
    shape = tuple(size if symbols(size) <= outer else UNNAMED for size in held.element.shape or ())
    return replace(type_, foreign=TensorList(replace(held.element, shape=shape), held.count, growth=held.growth))


def after_trips(
    call: Call,
    first: Sequence[TensorType],
    carried: Sequence[TensorType],
    returned: Sequence[TensorType],
    trips: Size | None,
) -> list[TensorType]:
    """The carried types when the loop ends, with each changing size worked out where the trips can be counted."""
    starts: dict[str, Size] = {}
    steps: dict[str, Size] = {}
    for before, during, after in zip(first, carried, returned, strict=False):
        for start, size, step in zip(before.shape or (), during.shape or (), after.shape or (), strict=False):
            if isinstance(size, Formula) and size != start:
                starts[size.text], steps[size.text] = start, step
    outer = _outer_symbols(call)
    ends = {} if trips is None else _sizes_after(call, starts, steps, trips, outer)
    names = call.context.region_parameters(0)[-len(carried) :]
    found = []
    for name, before, during, after in zip(names, first, carried, returned, strict=False):
        if isinstance(during.foreign, TensorList) and during.foreign.count is None:
            found.append(_grown(before, during.foreign, _steady_growth(name, after, outer), trips))
        else:
            shape = during.shape and tuple(ends.get(str(size), size) for size in during.shape)
            found.append(replace(during, shape=shape))
    return found


def _sizes_after(
    call: Call, starts: dict[str, Size], steps: dict[str, Size], trips: Size, outer: frozenset[str]
) -> dict[str, Size]:
    """The final value of each changing size, by its symbol. `steps` has its next value, as a formula of this trip's."""
    ends: dict[str, Size] = {}
    for name, step in steps.items():
        own = next((Formula({(atom,): 1}) for atom in _atoms(step) if atom.text == name), None)
        if own is not None and symbols(step - own) <= outer:
            ends[name] = starts[name] + trips * (step - own)
        elif symbols(step) <= outer and call.known.at_least(trips, 1):
            ends[name] = step
    if len(ends) < len(steps) and isinstance(trips, int) and trips <= _MOST_TRIPS_FOLLOWED:
        return _followed(starts, steps, trips, outer) | ends
    return ends


def _atoms(size: Size) -> Sequence[Atom]:
    return () if isinstance(size, int) else size.atoms


def _followed(starts: dict[str, Size], steps: dict[str, Size], trips: int, outer: frozenset[str]) -> dict[str, Size]:
    """Follow the sizes trip by trip. One is dropped once it rests on an unknown one, or grows too long."""
    sizes = starts
    for _ in range(trips):
        try:
            following = {
                name: substitute(step, sizes) for name, step in steps.items() if symbols(step) - outer <= sizes.keys()
            }
        except ZeroDivisionError:
            return {}
        sizes = {name: size for name, size in following.items() if len(str(size)) <= _LONGEST_FOLLOWED}
    return sizes


def _steady_growth(parameter: str, returned: TensorType, outer: frozenset[str]) -> Growth | None:
    """What every trip adds to a carried list, if that is the same each time."""
    growth = returned.foreign.growth if isinstance(returned.foreign, TensorList) else None
    if growth is None or growth.parameter != parameter or not symbols(growth.added) <= outer:
        return None
    return growth._replace(totals=growth.totals and tuple(s if symbols(s) <= outer else UNNAMED for s in growth.totals))


def _grown(first: TensorType, during: TensorList, growth: Growth | None, trips: Size | None) -> TensorType:
    if growth is None or trips is None or not isinstance(first.foreign, TensorList):
        return TensorType(foreign=TensorList(during.element))
    totals = growth.totals and tuple(size * trips for size in growth.totals)
    return TensorType(foreign=replace(first.foreign.longer_by(growth.added * trips, totals), element=during.element))
