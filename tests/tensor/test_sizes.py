"""Symbolic sizes against Python's integers."""

import itertools
import operator
import random

import pytest
from helpers.models import evaluated

from layoutlab.graph.conditions import Assumptions, Condition
from layoutlab.tensor import sizes
from layoutlab.tensor.formulas import parse_size, symbol_name

H, W = sizes.symbol("h"), sizes.symbol("w")
POINTS = [{"h": h, "w": w} for h, w in itertools.product([1, 2, 3, 5, 8, 13, 32, 97], [1, 2, 7, 12, 64])]
OPERATIONS = [
    *[(op, op) for op in (operator.add, operator.add, operator.sub, operator.mul)],
    (sizes.minimum, min),
    (sizes.maximum, max),
]


def random_size(rng, depth):
    """A size, and its value at each point."""
    if depth == 0 or rng.random() < 0.15:
        leaf = rng.choice([H, H, W, rng.randint(-4, 9)])
        return leaf, [point.get(str(leaf), leaf) for point in POINTS]
    left, lefts = random_size(rng, depth - 1)
    if rng.random() < 0.4:
        symbolic = plain = rng.choice([operator.floordiv, operator.floordiv, operator.mod])
        right = rng.choice([2, 2, 3, 4, 8, -3, H, 2 * W, H + 1])
        rights = [evaluated(right, point) for point in POINTS]
    else:
        (symbolic, plain), (right, rights) = rng.choice(OPERATIONS), random_size(rng, depth - 1)
    return symbolic(left, right), list(map(plain, lefts, rights))


def test_formulas_print_evaluate_and_bound_as_integers_do():
    proved = 0
    for seed in range(1200):
        size, values = random_size(random.Random(seed), 4)
        code = compile(str(size), "formula", "eval")
        assert [eval(code, {}, point) for point in POINTS] == values, (seed, size)
        assert [sizes.evaluate(size, point) for point in POINTS[::7]] == values[::7], (seed, size)
        low, high = sizes.bounds(size)
        assert low <= min(values) <= max(values) <= high, (seed, size)
        assert not sizes.is_nonnegative(size - min(values) - 1), (seed, size)
        proved += sizes.is_nonnegative(size - min(values))
    assert proved > 500


def test_conclusions_from_assumptions_hold_wherever_the_assumptions_do():
    answered = 0
    for seed in range(1500):
        rng = random.Random(seed)
        (a, a_values), (b, b_values), (c, c_values) = (random_size(rng, 2) for _ in range(3))
        relation = rng.choice(["==", ">="])
        condition, known = Condition(a, relation, b), Assumptions(frozenset("hw"))
        known.assume(condition)
        holds = list(map(operator.eq if relation == "==" else operator.ge, a_values, b_values))
        assert [evaluated(condition.plainly(), point) for point in POINTS] == holds, seed
        for answer, compare in ((known.at_least(a, c), operator.ge), (known.equal(a, c), operator.eq)):
            truths = set(itertools.compress(map(compare, a_values, c_values), holds))
            assert answer is None or truths <= {answer}, seed
            answered += answer is not None
    assert answered > 500


@pytest.mark.parametrize(
    ("size", "text"),
    [
        (((H - 1) // 2 + 1 - 1) // 2 + 1, "(h + 3)//4"),
        (H + (7 - H % 7) % 7, "7*((h + 6)//7)"),
        ((H * W * 12 + W * 12) // (H + 1), "12*w"),
        (sizes.maximum(sizes.minimum(512, H), H), "h"),
        (sizes.minimum(H // 2, H), "h//2"),
        (H - H, "0"),
    ],
)
def test_common_formulas_simplify(size, text):
    assert str(size) == text


@pytest.mark.parametrize("text", ["__import__('os')", "h ** 9", "h / 2", "h // 0", "unknown + 1", "h +", "(" * 150])
def test_text_that_is_no_formula_is_not_evaluated(text):
    assert parse_size(text, {"h": H}) is None


def test_any_text_gives_a_usable_symbol_name():
    names = ["batch size", "3d", "class", "min", "/a/b:0", "größe", "$"]
    assert [symbol_name(name) for name in names] == [
        *["batch_size", "size_3d", "size_class", "size_min", "a_b_0", "größe", "size_"]
    ]
