"""`check` and `diff` as guards: the line has the figure that was compared, and all that was left out."""

import json

import pytest
from click.testing import CliRunner
from helpers.models import model

import layoutlab as ll
from layoutlab.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(path, body, shape="[16,32]"):
    path.write_bytes(model(f"g (float{shape} x) => (y) {{ {body} }}").SerializeToString())
    return path


def first_line(result):
    return result.output.splitlines()[0]


DATA_DEPENDENT = "n = NonZero(x) y = Transpose(n)"
FROZEN = "s = Constant<value = int64[1] {320}>() y = Reshape(x, s)"
ENDLESS = (
    'c = Constant<value = bool {1}>() y = Loop("", c) <body = b (int64 i, bool go) => (bool on, t) '
    "{ t = Transpose(x) r = RandomUniform<shape=[1]>() h = Round(r) on = Cast<to=9>(h) }>"
)


def test_an_unmodelled_node_is_on_the_line_and_fails_a_strict_check(tmp_path):
    file, left_out = saved(tmp_path / "m.onnx", "y = custom.Mystery(x)"), "1 unknown size and 1 unmodelled node"
    loose, strict = run("check", file, "--max-copy-bytes", "1KiB"), run("check", file, "--strict")
    assert (loose.exit_code, strict.exit_code) == (0, 1)
    assert first_line(loose).endswith(f"within the budget of 1.0 KiB; left out: {left_out}")
    assert first_line(strict).endswith(f"--strict refuses {left_out}")


@pytest.mark.parametrize(
    ("body", "shape", "advice", "given", "size"),
    [
        (DATA_DEPENDENT, "[16,32]", "--dim n_1=N", ["--dim", "n_1=512"], 2 * 512 * 8),
        ("y = Transpose(x)", "[]", "--shape x=", ["--shape", "x=16x32"], 2048),
    ],
)
def test_a_copy_of_unknown_size_passes_no_budget_until_its_size_is_given(body, shape, advice, given, size, tmp_path):
    file = saved(tmp_path / "m.onnx", body, shape)
    result = run("check", file, "--max-copy-bytes", "1GiB")
    assert (result.exit_code, advice in result.output, run("check", file).exit_code) == (1, True, 0)
    assert [run("check", file, "--max-copy-bytes", most, *given).exit_code for most in (size, size - 1)] == [0, 1]


def test_nor_do_unknown_trips_or_a_module_that_is_not_compiled(tmp_path):
    (tmp_path / "m.hlo").write_text(
        "HloModule m\nENTRY e {\n  x = f32[2,3] parameter(0)\n  ROOT y = f32[2,3] tanh(x)\n}\n"
    )
    for file, why in ((saved(tmp_path / "m.onnx", ENDLESS), "each trip"), (tmp_path / "m.hlo", "its compiler")):
        result = run("check", file, "--max-copy-bytes", "1GiB")
        assert (result.exit_code, why in result.output, "no copies" in first_line(result)) == (1, True, False)


def test_a_frozen_size_fails_until_it_is_fixed(tmp_path):
    file = saved(tmp_path / "m.onnx", FROZEN, "[n,32]")
    result = run("check", file)
    assert (result.exit_code, "(Reshape) needs 32*n == 320" in result.output) == (1, True)
    assert run("check", file, "--strict", "--dim", "n=10").exit_code == 0


def test_a_model_that_is_wholly_known_passes_a_strict_check(tmp_path):
    result = run("check", saved(tmp_path / "m.onnx", "y = Transpose(x)"), "--strict", "--max-copy-bytes", 2048)
    assert result.exit_code == 0
    assert result.output.startswith(
        "passed: m.onnx on onnx, current: 2.0 KiB in 1 copy, within the budget of 2.0 KiB\n"
    )


def test_weights_that_are_copied_on_every_call_count():
    plan = ll.assign(ll.load(ll.examples.path("resnet50")), pins={"x": "NHWC"})
    total = plan.copy_bytes + 45_306_624
    arguments = ["check", "example:resnet50", "--pin", "x=NHWC", "--max-copy-bytes"]
    assert [run(*arguments, most).exit_code for most in (total, total - 1)] == [0, 1]


def test_every_command_answers_for_the_model_as_it_is_and_says_what_optimal_saves(tmp_path):
    file = saved(tmp_path / "m.onnx", "t = Transpose(x) r = Relu(t) y = Transpose(r)")
    for command in (["show"], ["check"], ["report", "-o", tmp_path / "r.html"], ["diff", file]):
        output = run(*command, file, "--target", "nhwc").output
        assert "current: 4.0 KiB in 2 copies" in output
        assert "save 4.0 kib" in output.lower()
    assert run("check", file, "--target", "nhwc", "--max-copy-bytes", 0).exit_code == 1
    assert run("check", file, "--target", "nhwc", "--max-copy-bytes", 0, "--strategy", "optimal").exit_code == 0
    assert ll.assign(ll.load(file), "nhwc").strategy == "optimal"


@pytest.mark.parametrize(
    ("body", "shape"), [(DATA_DEPENDENT, "[16,32]"), (ENDLESS, "[16,32]"), (FROZEN, "[n,32]"), (FROZEN, "[16,32]")]
)
def test_diff_fails_on_a_new_unknown_copy_or_failure_and_not_on_an_old_one(body, shape, tmp_path):
    old, new = saved(tmp_path / "a.onnx", "y = Relu(x)", shape), saved(tmp_path / "b.onnx", body, shape)
    pairs = (old, new), (new, new), (new, old)
    assert [run("diff", *pair, "--max-added-bytes", "1GiB").exit_code for pair in pairs] == [1, 0, 0]


def test_diff_takes_a_size_that_only_one_side_has(tmp_path):
    files = saved(tmp_path / "a.onnx", "y = Relu(x)"), saved(tmp_path / "b.onnx", DATA_DEPENDENT)
    assert [run("diff", *files, "--dim", "n_1=8", "--max-added-bytes", most).exit_code for most in (128, 127)] == [0, 1]
    assert run("diff", *files, "--dim", "neither=8").exit_code == 2


def test_diff_fails_past_its_budget(tmp_path):
    old, new = saved(tmp_path / "a.onnx", "y = custom.Mystery(x)"), saved(tmp_path / "b.onnx", "y = Transpose(x)")
    codes = [run("diff", old, new, "--max-added-bytes", most).exit_code for most in (2048, "2KiB", 2047, 0, "-1")]
    assert codes == [0, 0, 1, 1, 2]
    assert run("diff", new, old, "--max-added-bytes", 0).exit_code == 0
    result = run("diff", old, new, "--max-added-bytes", 0, "--json")
    assert json.loads(result.stdout)["copy_bytes"] == 2048
    assert result.stderr == (
        "FAILED: 2,048 bytes of copies are added, over the budget of 0; "
        "left out before: 1 unknown size and 1 unmodelled node\n"
    )
