"""Tiles and blocks against oneDNN's recorded reorders, and against padding and transposing in NumPy."""

import json
import math
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import layoutlab as ll
from layoutlab.tensor.tiles import parse_tiling, same_addresses, tiled

BLOCKED = json.loads((Path(__file__).parents[1] / "fixtures/blocked.json").read_text())["cases"]
TILES = [[(2,)], [(2, 2)], [(2, 4)], [(4, 2), (2, 1)], [(2, 3, 2)]]


def offsets(layout):
    return [layout.offset(index) for index in np.ndindex(layout.shape)]


def memory_of(shape, order, tiles):
    """The number of the element in each place, or -1: pad, cut and transpose, once for each tile."""
    array = np.arange(math.prod(shape)).reshape(shape).transpose(order)
    for tile in tiles:
        array = array.reshape((1,) * (len(tile) - array.ndim) + array.shape)
        lead = array.ndim - len(tile)
        pads = [(0, 0)] * lead + [(0, -size % side) for size, side in zip(array.shape[lead:], tile, strict=True)]
        array = np.pad(array, pads, constant_values=-1)
        cut = [n for size, side in zip(array.shape[lead:], tile, strict=True) for n in (size // side, side)]
        array = array.reshape(*array.shape[:lead], *cut)
        array = array.transpose(*range(lead), *range(lead, array.ndim, 2), *range(lead + 1, array.ndim, 2))
    return array.ravel()


def tile_text(tiles):
    return "T" + "".join(f"({','.join(map(str, tile))})" for tile in tiles)


@pytest.mark.parametrize("case", BLOCKED, ids=lambda case: f"{case['tag']}-{case['dims']}")
def test_blocked_layouts_put_every_element_where_onednn_does(case):
    layout = ll.Layout(case["dims"], case["tag"])
    assert offsets(layout) == case["offsets"]
    assert 4 * layout.padded_size == case["bytes"]
    assert [layout.padded_axes.get(axis, size) for axis, size in enumerate(case["dims"])] == case["padded_dims"]


def test_tiles_put_every_element_where_padding_and_transposing_does():
    rng = random.Random(0)
    for _ in range(200):
        shape = [rng.randint(1, 5) for _ in range(rng.randint(1, 3))]
        order, tiles = rng.sample(range(len(shape)), len(shape)), rng.choice(TILES)
        layout = ll.Layout(shape, f"{{{','.join(map(str, order[::-1]))}:{tile_text(tiles)}}}")
        memory = memory_of(shape, order, tiles)
        assert layout.padded_size == len(memory)
        assert memory[offsets(layout)].tolist() == list(range(math.prod(shape)))


def test_a_tiled_reshape_is_free_exactly_when_no_element_moves():
    rng, outcomes = random.Random(0), []
    for _ in range(1500):
        factors, sides = [rng.choice([2, 2, 2, 3]) for _ in range(4)], []
        for _ in range(2):
            cuts = [0, *sorted(rng.choices(range(5), k=rng.randint(1, 2))), 4]
            shape = [math.prod(factors[a:b]) for a, b in pairwise(cuts)]
            sides.append((shape, tiled(range(len(shape)), parse_tiling(tile_text(rng.choice(TILES[:4]))))))
        is_free = offsets(ll.Layout(*sides[0])) == offsets(ll.Layout(*sides[1]))
        assert same_addresses(*sides[0], *sides[1]) == is_free, sides
        outcomes.append(is_free)
    assert 100 < sum(outcomes) < 1300


def test_a_tiled_layout_has_no_strides():
    with pytest.raises(ll.LayoutLabError, match="has tiles or blocks"):
        _ = ll.Layout((3, 5), "{1,0:T(8,128)}").strides
