"""Finding the figures in a lesson's prose that its outputs do not bear out."""

import re

_WORDS = dict(zip("two three four five six seven eight nine ten".split(), range(2, 11), strict=True))
_COUNTED = r"cop(?:y|ies)|lines?|cells?|dim orders?|configurations?|calls?|convolutions?"
_FIGURE = re.compile(
    r"[(\[](?P<numbers>\d+(?:, ?\d+)+)[)\]]"
    r"|(?<![\w.])(?P<product>\d+(?:×\d+)+)"
    rf"|(?<![\w.])(?P<number>\d+(?:\.\d+)?)(?: ?(?P<unit>[KMG]iB|bytes?|[µm]s|%|times|{_COUNTED}))?(?!\w)"
    rf"|\b(?P<word>{'|'.join(_WORDS)}) (?P<counted>{_COUNTED})\b",
    re.IGNORECASE,
)
_NO_FIGURES = re.compile(
    r"(?s:```.*?```)"  # a block of code
    r"|`(?P<kept>[(\[][\d, ]+[)\]])`|`[^`]*`"  # code in a sentence, unless it is a shape or an index
    r"|^#* ?\d+\. |\b(?:lesson|exercise) \d[\d.]*"  # what numbers a lesson, an exercise or a list's item
    r"|\]\([^)]*\)",  # where a link leads
    re.IGNORECASE | re.MULTILINE,
)


def _figures(text):
    """Each figure, as its numbers and its unit."""
    for match in _FIGURE.finditer(text):
        numbers = match["numbers"] or match["product"] or match["number"] or str(_WORDS[match["word"].lower()])
        unit = re.sub(r"(ies|y|(?<![µm])s)$", "", match["unit"] or match["counted"] or "")
        yield tuple(map(float, re.split(r", ?|×", numbers))), unit


def unsupported(prose, code, output):
    """The prose's figures that are not borne out, each as its numbers and its unit.

    One with a unit must be in the output with that unit. One without may also be given by the code. A shape, an index
    or a product must be there whole.
    """
    shown = set(_figures(output))
    bare = {numbers for numbers, _ in [*shown, *_figures(code)]}
    bare |= {(each,) for numbers in bare for each in numbers}
    claimed = _figures(_NO_FIGURES.sub(lambda match: f" {match['kept'] or ''} ", prose))
    return [(numbers, unit) for numbers, unit in claimed if not ((numbers, unit) in shown if unit else numbers in bare)]
