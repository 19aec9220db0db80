"""A plan's fixes in words, and those that its model allows and it does not make."""

from collections.abc import Iterable

from layoutlab.fixes.catalogue import fixes_beside, fixes_in, without_overlaps
from layoutlab.fixes.fix import Fix
from layoutlab.plan.result import Result
from layoutlab.support.spans import Code, Inline, Text
from layoutlab.writers.places import library_of, place_of


def by_line(fixes: Iterable[Fix]) -> list[list[Fix]]:
    """Group the fixes that are one edit in equal blocks of a model."""
    groups: dict[object, list[Fix]] = {}
    for fix in fixes:
        groups.setdefault(fix.line, []).append(fix)
    return list(groups.values())


def fix_sentences(result: Result, fixes: list[Fix], *, with_example: bool = False) -> Text:
    """Say where the fixes of one line are, what to do there, whose line it is, and what to know."""
    pattern, nodes = fixes[0].pattern, [fix.node for fix in fixes]
    example = Text(". For example, ", Code(pattern.before), " becomes ", Code(pattern.after)) if with_example else ""
    whose: Inline = ""
    if library := library_of(result.graph, nodes[0]):
        outside = pattern.in_transformers if library == "transformers" else ""
        advice = outside or Text(
            "tune the model, and use what ", Code("ll.apply"), " or ", Code("ll.rewrite"), " gives"
        )
        whose = Text(
            f" That line is in {library}.", Text(" From outside, ", advice, ".") if outside or fixes[0].value else ""
        )
    return Text(f"{place_of(nodes)}: ", pattern.remedy, example, ".", whose, f" {pattern.caveat}".rstrip())


def made_fixes(result: Result) -> list[Text]:
    return [fix_sentences(result, fixes) for fixes in by_line(result.fixes)]


def open_fixes(result: Result) -> list[Fix]:
    """The fixes and the advice that the plan leaves out, where the calls that they replace move data."""
    graph, copying = result.graph, {copy.at for copy in result.all_copies}
    possible = {fix.key for fix in fixes_beside(graph, result.pins)}

    def moves_data(fix: Fix) -> bool:
        return fix.saves_traffic or any(node.name in copying for node in fix.nodes)

    found = [fix for fix in fixes_in(graph).values() if (fix.value is None or fix.key in possible) and moves_data(fix)]
    apart = without_overlaps([*result.fixes, *(fix for fix in found if fix.value or graph.is_training)])
    return [*apart[len(result.fixed) :], *(fix for fix in found if not (fix.value or graph.is_training))]
