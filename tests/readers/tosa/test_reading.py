"""TOSA programs, against MLIR's own shape inference and verifier."""

import re
from pathlib import Path
from random import Random

import pytest
from helpers.mlir import ZERO, RandomProgram, mlir_opt

import layoutlab as ll

FIXTURES = Path(__file__).parents[2] / "fixtures" / "tosa"
EXAMPLES = [ll.examples.path(name) for name in ll.examples.names() if name.endswith("_tosa")]


@pytest.fixture
def load(tmp_path):
    def load(text, **sizes):
        (tmp_path / "m.mlir").write_text(str(text))
        return ll.load(tmp_path / "m.mlir", **sizes)

    return load


def shapes_of(graph):
    return {name: tensor["shape"] for name, tensor in ll.assign(graph).to_dict()["tensors"].items()}


def inferred_by_mlir(text):
    """The ranked results, by the text's own names."""
    printed = mlir_opt(text, "--tosa-infer-shapes", may_crash=True)
    if printed is None:  # as it does on a pool whose operand it has lost the rank of
        return {}
    names = re.findall(r"^(%\w+) = tosa\.(?!const_shape)", text, re.MULTILINE)
    every = re.findall(r"^\s*%\w+ = tosa\.(?!const_shape).*-> tensor<([0-9?x*]*)f32>", printed, re.MULTILINE)
    return {name: sizes.split("x")[:-1] for name, sizes in zip(names, every, strict=True) if "*" not in sizes}


@pytest.mark.parametrize("seed", range(40))
def test_never_less_precise_than_mlir_and_true_at_real_sizes(seed, load, tmp_path):
    program = RandomProgram(Random(seed), 6)
    graph = load(program)
    ours = shapes_of(graph)
    assert ll.assign(graph).to_dict()["problems"] == []
    assert None not in ours.values()
    for name, sizes in inferred_by_mlir(str(program)).items():
        assert [size if size == "?" else str(own) for own, size in zip(ours[name], sizes, strict=True)] == sizes
    values = {f"x_{axis}": size for axis, size in enumerate(program.inputs["%x"])}
    assert [eval(str(size), values) for size in ours[program.value]] == program.shape

    static = ll.load(graph, shapes={"%x": program.inputs["%x"]})
    assert static.open_sizes == {}
    for each in (graph, static):
        ll.rewrite(ll.assign(each), tmp_path / "out.mlir")
        assert "*" not in mlir_opt((tmp_path / "out.mlir").read_text())
    assert "?" not in (tmp_path / "out.mlir").read_text()


@pytest.mark.parametrize("path", [*EXAMPLES, *sorted(FIXTURES.iterdir())], ids=lambda path: path.name)
def test_every_spelling_is_refined_to_one_that_mlir_verifies_and_that_reads_the_same(path, load, tmp_path):
    graph = ll.load(path)
    ll.rewrite(ll.assign(graph), tmp_path / "out.mlir")
    for flags in ((), ("--mlir-print-op-generic",), ("--mlir-print-debuginfo",)):
        printed = mlir_opt((tmp_path / "out.mlir").read_text(), *flags)
        again = load(printed)
        assert "*" not in printed
        for before, after in zip(graph.outputs, again.outputs, strict=True):
            fixed = [
                [size if isinstance(size, int) else None for size in shape]
                for shape in (shapes_of(graph)[before], shapes_of(again)[after])
            ]
            assert fixed[0] == fixed[1]
        assert ll.assign(again).copy_bytes == ll.assign(graph).copy_bytes


def test_each_call_has_shapes_of_its_own_and_the_file_keeps_one_function(tmp_path):
    path = ll.examples.path("two_calls_tosa")
    before, shapes = path.read_text(), shapes_of(ll.load(path))
    assert (shapes["%0/%top"], shapes["%1/%top"]) == ([2, 1], [5, 1])
    ll.rewrite(ll.assign(ll.load(path)), tmp_path / "out.mlir")
    assert sorted(re.findall(r"func private @(\w+)", mlir_opt((tmp_path / "out.mlir").read_text()))) == [
        "center",
        "center_1",
    ]
    assert path.read_text() == before


def test_what_is_not_read_is_written_back_with_its_functions_and_data(load, tmp_path):
    call = "%0 = call @f(%x) : (tensor<*xf32>) -> tensor<*xf32>\n return %0 : tensor<*xf32>"
    graph = load(
        f"""func.func @main(%x: tensor<*xf32> {{a.name = "x"}}) -> tensor<*xf32> {{ {call} }}
        func.func @other(%x: tensor<*xf32>) -> tensor<*xf32> {{ {call} }}
        func.func private @f(%v: tensor<*xf32>) -> tensor<*xf32> {{
          %c = "tosa.const"() <{{values = dense_resource<blob> : tensor<1xf32>}}> : () -> tensor<1xf32>
          %s = tosa.add %v, %c : (tensor<*xf32>, tensor<1xf32>) -> tensor<*xf32>
          return %s : tensor<*xf32>
        }}
        {{-# dialect_resources: {{ builtin: {{ blob: "0x040000000000803F" }} }} #-}}""",
        shapes={"%x": (5,)},
    )
    assert "@other" in ll.assign(graph).to_dict()["notes"][0]
    ll.rewrite(ll.assign(graph), tmp_path / "out.mlir")
    printed = mlir_opt((tmp_path / "out.mlir").read_text())
    for part in ('@main(%arg0: tensor<5xf32> {a.name = "x"})', "@f(%arg0: tensor<*xf32>)", "@f_1(", "0000803F"):
        assert part in printed


def test_a_size_that_stays_open_has_its_reason():
    reasons = ll.load(ll.examples.path("growing_loop_tosa")).open_sizes
    assert list(reasons) == ["bx_0"]
    assert "changes as '%r#0' (tosa.while_loop) goes round" in reasons["bx_0"]
    assert "was not given" in ll.load(ll.examples.path("attention_tosa")).open_sizes["x_1"]


MATMUL = """func.func @main(%a: tensor<1x4x?xf32>, %b: tensor<1x?x3xf32>) -> tensor<*xf32> {{
  {zero}
  %0 = tosa.matmul %a, %b, %zp, %zp : (tensor<1x4x?xf32>, tensor<1x?x3xf32>, tensor<1xf32>, tensor<1xf32>) -> {result}
  return %0 : {result}
}}"""


def test_what_cannot_be_proved_is_a_check_and_what_is_false_a_problem(load):
    text = MATMUL.format(zero=ZERO, result="tensor<*xf32>")
    assert ll.assign(load(text)).to_dict()["checks"] == [{"at": "%0", "condition": "a_2 == b_1"}]
    assert [p["at"] for p in ll.assign(load(text, dims={"a_2": 2, "b_1": 5})).to_dict()["problems"]] == ["%0"]
    (problem,) = ll.assign(load(MATMUL.format(zero=ZERO, result="tensor<1x5x3xf32>"))).to_dict()["problems"]
    assert "declared as f32[1, 5, 3]" in problem["message"]


def test_transposes_around_a_convolution_cannot_go_unless_the_boundary_moves():
    graph = ll.load(FIXTURES / "transpose_around_conv.llvm24.mlir")
    assert len(ll.assign(graph, strategy="optimal").copies) == 3
    pins = dict.fromkeys([*graph.inputs[:2], *graph.outputs], (0, 2, 3, 1))
    assert ll.assign(graph, strategy="optimal", pins=pins).copy_bytes == 0


def test_an_op_of_another_dialect_is_unmodelled_and_keeps_its_type(load):
    graph = load(
        """func.func @main(%x: tensor<2x3xf32>) -> tensor<*xf32> {
          %e = tensor.empty() : tensor<2x3xf32>
          %0 = tosa.add %x, %e : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<*xf32>
          return %0 : tensor<*xf32>
        }"""
    )
    assert ll.assign(graph).to_dict()["unmodelled"] == {"tensor.empty": 1}
    assert shapes_of(graph)["%0"] == [2, 3]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%0 = call @main(%x) : (tensor<f32>) -> tensor<f32>\n}", r"line 2: @main is recursive \(@main > @main\)"),
        ("%0 = call @mian(%x) : (tensor<f32>) -> tensor<f32>\n}", "no function @mian. Did you mean 'main'"),
        ("%0 = tosa.abs %y : (tensor<f32>) -> tensor<f32>\n}", "line 2: tosa.abs uses %y"),
        ("%0 = tosa.concat %x : (tensor<f32>) -> tensor<f32>\n}", "needs an attribute 'axis'"),
        ("%0 = tosa.abs %x : (tensor<f32>) -> tens", "may be cut off"),
        ('"a.b"() ({\n' * 100, "nest more than"),
    ],
)
def test_a_broken_program_is_explained(load, body, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        load("func.func @main(%x: tensor<f32>) {\n" + body)
