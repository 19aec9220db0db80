"""The memory widget's script on a page of its own, against NumPy."""

import functools
import json
import random

import numpy as np
import pytest
from playwright.sync_api import expect

import layoutlab as ll
from layoutlab.view.hosts.memory_widget import MemoryWidget

_MOUNT = """async ([code, traits]) => {
    window.widget ??= (await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })))).default;
    window.traits = JSON.parse(traits);
    const [get, set] = [(name) => window.traits[name], (name, value) => (window.traits[name] = value)];
    widget.render({ model: { get, set, save_changes() {}, on() {}, off() {} }, el: document.body });
}"""
_READ = """view => ({
    cells: [...view.querySelectorAll(".planes .cell")].map(cell => Number(cell.textContent)),
    ...Object.fromEntries([...view.querySelectorAll("dt")].map(dt => [dt.textContent, dt.nextSibling.textContent])),
})"""


@pytest.fixture(scope="module")
def show(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))

    def shown(*arguments, **options):
        widget = arguments[0] if isinstance(arguments[0], MemoryWidget) else ll.memory(*arguments, **options)
        page.evaluate(_MOUNT, [widget._esm, json.dumps({"_scene": widget._scene, "_marker": "still"})])
        return page.locator(".memory")

    yield shown
    page.close()
    assert errors == []


def numbered(*shape):
    """Each element's value is its offset."""
    return np.arange(np.prod(shape)).reshape(shape)


def assert_shows(view, array):
    read = view.evaluate(_READ)
    assert (read["cells"], read["shape"]) == (array.ravel().tolist(), f"({', '.join(map(str, array.shape))})")


def test_an_arrays_axes_have_letters_only_when_they_are_given(show):
    turned = numbered(2, 3, 2, 4).transpose(0, 2, 3, 1)
    assert "letters" not in show(turned).evaluate(_READ)
    read = show(turned, axes="NHWC").evaluate(_READ)
    assert (read["letters"], read["dim order"]) == ("NCHW", "(0, 3, 1, 2)")
    assert (read["strides"], read["in bytes"]) == ("(24, 4, 1, 8) in elements", str(turned.strides))
    with pytest.raises(ll.LayoutLabError, match="each of the 4 axes"):
        ll.memory(turned, axes="NHW")


def test_a_slice_lies_in_its_whole_array_and_stays_a_view_when_it_is_swapped(show):
    part = numbered(4, 6)[1:3, 2:5]
    view = show(part)
    expect(view).to_contain_text("a view of 6 of 24 cells")
    view.get_by_role("button", name="Swap").click()
    assert_shows(view, part.T)
    expect(view.locator(".strip .gap")).to_have_count(18)
    view.get_by_role("button", name="Copy it").click()
    assert_shows(view, numbered(2, 3).T)


@pytest.mark.parametrize(
    "array",
    [
        numbered(4, 6)[2, 3, ...],
        np.array(0),
        numbered(4, 6)[::-1, ::-2],
        np.broadcast_to(numbered(3), (2, 3)),
        numbered(4, 6)[2:2],
        numbered(50, 60)[10:12, 30:33],
    ],
    ids=["0-d view", "0-d", "reversed", "broadcast", "empty", "in a large array"],
)
def test_odd_arrays(show, array):
    assert_shows(show(array), array)


def test_typed_slices_are_numpys(show):
    rng, array = random.Random(0), numbered(3, 5, 4).transpose(2, 0, 1)
    view = show(array)
    ends = ["", "", *map(str, range(-6, 7))]
    for _ in range(25):
        parts = [
            str(rng.randrange(-3, 3))
            if rng.random() < 0.25
            else f"{rng.choice(ends)}:{rng.choice(ends)}:{rng.choice(['', '2', '-1', '-2'])}"
            for _ in range(rng.randint(1, 3))
        ]
        text = ", ".join(["...", *parts] if rng.random() < 0.3 else parts)
        view.get_by_label("Slice").fill(text)
        assert_shows(view, np.asarray(eval(f"array[{text}]", {"array": array})))


def test_a_typed_slice_survives_a_swap_and_a_bad_one_is_explained(show):
    view = show(numbered(4, 6))
    view.get_by_label("Slice").press_sequentially("1:3, 2:5")
    view.get_by_role("button", name="Swap").click()
    by_columns = numbered(6, 4).T[1:3, 2:5]
    assert_shows(view, by_columns)
    for text, said in (("4", "has size 4"), ("0,0,0", "too many"), ("::0", "cannot be 0"), ("a", "no index or slice")):
        view.get_by_label("Slice").fill(text)
        expect(view.get_by_role("status")).to_contain_text(said)
    assert_shows(view, by_columns)


@pytest.mark.parametrize("tiles", ["(2,4)", "(8,128)", "(4)", "(8,128)(2,1)"])
def test_typed_tiles_give_the_offsets_that_python_does(show, tiles):
    view, layout = show(numbered(3, 5)), ll.Layout((3, 5), f"{{1,0:T{tiles}}}")
    view.get_by_label("Tile").fill(tiles)
    assert_shows(view, np.array([layout.offset(index) for index in np.ndindex(3, 5)]).reshape(3, 5))
    expect(view).to_contain_text(f"of its {layout.padded_size:,} cells")


def test_a_large_tiled_tensor_shows_how_full_its_real_tiles_are(show):
    view = show(ll.Layout((100, 130), "{1,0:T(8,128)}"))
    expect(view).to_contain_text("The 100×130 matrix takes 26 tiles of 8×128: 13 down and 2 across.")
    expect(view.locator(".tile")).to_have_text(["8×128", "8×2", "4×128", "4×2"])
    assert len(set(view.evaluate(_READ)["cells"])) > 8


@pytest.mark.parametrize("shape", [(1, 3, 2, 4), (1, 3, 1), (2, 3), (6,), ()])
def test_a_fields_example_works_on_what_is_shown(show, shape):
    array = numbered(*shape) if shape else np.array(0)
    view = show(array)
    slicer, tiler = view.get_by_label("Slice"), view.get_by_label("Tile")
    tiler.fill(tiler.get_attribute("placeholder"))
    expect(view.locator(".tile").first).to_be_visible()
    expect(slicer).to_be_disabled()
    tiler.fill("")
    slicer.fill(example := slicer.get_attribute("placeholder"))
    part = np.asarray(eval(f"array[{example}]", {"array": array}))
    assert 0 < part.size < max(array.size, 2)
    assert_shows(view, part)
    expect(tiler).to_be_disabled()


def type_capacity(view, capacity):
    field = view.get_by_label("Lines in the cache")
    field.press("ControlOrMeta+a")
    field.press_sequentially(str(capacity))


def lines_loaded(array, order, capacity):
    """As Python's own least-recently-used cache counts them."""
    load = functools.lru_cache(capacity)(int)
    for offset in array.flatten(order).tolist():
        load(offset * array.itemsize // 64)
    return load.cache_info().misses


@pytest.mark.parametrize(
    "array",
    [numbered(6, 16), numbered(5, 3, 7).astype(np.int32).T, numbered(12, 20)[::-2, 3:14]],
    ids=["matrix", "transposed", "view"],
)
def test_a_walk_loads_what_a_real_lru_cache_does(show, array):
    view = show(array, cache_lines=1)
    for capacity in (2, 6):
        type_capacity(view, capacity)
        for way, order in (("rows", "C"), ("columns", "F")):
            view.get_by_role("button", name=f"By {way}").click()
            view.get_by_role("button", name="Finish").click()
            loads = lines_loaded(array, order, capacity)
            expect(view.locator(".count")).to_have_text(
                f"{loads} lines loaded for {array.size} of {array.size} elements"
            )
            expect(view.locator(".planes .miss")).to_have_count(loads)
            expect(view.locator(".cache-line.held")).to_have_count(capacity)
            assert f"{loads} lines by {way}" in repr(ll.memory(array, cache_lines=capacity))


def test_a_walk_is_stepped_and_played(show):
    view = show(numbered(2, 16)[:, :2])
    view.get_by_role("button", name="Cache lines").click()
    expect(view).to_contain_text("Modelled, not measured")
    type_capacity(view, 1)
    for said in ("Miss: [0, 0] lies in line 0", "Hit: [0, 1]", "line 2, which is loaded in place of line 0"):
        view.get_by_role("button", name="Step").click()
        expect(view).to_contain_text(said)
    view.get_by_role("button", name="By columns").click()
    view.get_by_role("button", name="Play").click()
    expect(view.locator(".count")).to_have_text("4 lines loaded for 4 of 4 elements")
    expect(view.get_by_role("button", name="Play")).to_be_visible()
    expect(show(numbered(50, 60), cache_lines=2)).to_contain_text("Use a small array")
    with pytest.raises(ll.LayoutLabError, match="from 1 to 999"):
        ll.memory(numbered(2), cache_lines=0)


def test_every_piece_keeps_its_changes_in_the_still_picture_and_when_it_is_mounted_again(show):
    pieces = np.split(numbered(2, 6), 2, axis=1)
    widget = ll.memory(pieces)
    view = show(widget)
    view.get_by_role("button", name="Swap").click()
    view.page.get_by_role("button", name="piece 1").click()
    view.get_by_label("Slice").fill("1:")
    widget._scene = view.page.evaluate("window.traits._scene")
    labels = [each.text for each in widget._still().picture.iter("text") if each.text]
    assert labels[0].startswith("piece 0: shape (3, 2)")
    assert labels[1:7] == ["0,0", "1,0", "2,0", "0,1", "1,1", "2,1"]
    assert labels[7].endswith("strides (6, 1) from offset 9")
    assert_shows(show(widget), pieces[1][1:])
    view.page.get_by_role("button", name="piece 0").click()
    assert_shows(view, pieces[0].T)
