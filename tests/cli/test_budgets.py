"""`check` and `diff` as guards: the line has the figure that was compared, and all that was left out."""

import json

import pytest
from click.testing import CliRunner
from helpers.models import model

import layoutlab as ll
from layoutlab.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def saved(path, body):
    path.write_bytes(model(f"g (float[16,32] x) => (y) {{ {body} }}").SerializeToString())
    return path


@pytest.mark.parametrize(
    ("body", "left_out"),
    [
        ("n = NonZero(x) y = Transpose(n)", "1 copy of unknown size or trips and 1 unknown size"),
        ("y = custom.Mystery(x)", "1 unknown size and 1 unmodelled node"),
    ],
)
def test_what_is_unknown_is_on_the_line_and_fails_a_strict_check(body, left_out, tmp_path):
    file = saved(tmp_path / "m.onnx", body)
    loose, strict = run("check", file, "--max-copy-bytes", "1KiB"), run("check", file, "--strict")
    assert (loose.exit_code, strict.exit_code) == (0, 1)
    assert loose.output.splitlines()[0].endswith(f"within the budget of 1.0 KiB; left out: {left_out}")
    assert strict.output.splitlines()[0].endswith(f"--strict refuses {left_out}")


def test_a_model_that_is_wholly_known_passes_a_strict_check(tmp_path):
    result = run("check", saved(tmp_path / "m.onnx", "y = Transpose(x)"), "--strict", "--max-copy-bytes", 2048)
    assert result.exit_code == 0
    assert result.output.startswith(
        "passed: m.onnx on onnx, current: 2.0 KiB in 1 copy, within the budget of 2.0 KiB\n"
    )


def test_weight_copies_are_named_and_count_only_when_strict():
    plan = ll.assign(ll.load(ll.examples.path("layout_traps")), pins={"x": "NHWC"}, strategy="current")
    activations, weights = plan.copy_bytes, int(plan.weight_copies["bytes"].sum())
    arguments = ["check", "example:layout_traps", "--pin", "x=NHWC", "--max-copy-bytes", activations]
    loose, strict = run(*arguments).output, run(*arguments, "--strict").output
    assert weights > 0
    assert "within the budget" in loose.splitlines()[0]
    assert "weight cop" in loose.splitlines()[0].partition("left out")[2]
    assert f"{activations + weights:,} bytes are copied, {weights:,} over the budget" in strict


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
