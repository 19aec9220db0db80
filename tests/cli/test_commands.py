import json
import shutil

import nbformat
import pytest
from click.testing import CliRunner

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.lab import prepare_folder

CONVNEXT, YOLO = "example:convnext_tiny", "example:yolo_like"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_show_prints_totals_and_the_largest_copies():
    result = run("show", ll.examples.path("convnext_tiny"), "--top", 2)
    assert result.exit_code == 0
    assert "optimal    19.5 MiB in 40 copies  proven optimal under this target's model" in result.stdout
    assert result.stdout.count("copy in 'node_permute") == 2
    assert "and 42 more copies" in result.stdout


def test_json_is_the_plan_that_the_options_describe():
    options = "--target NHWC --strategy Propagate --pin images=nhwc --pin-operand /Concat 0 {3,2,1,0} --dim batch=2"
    result = run("show", YOLO, "--json", *options.split(), "--shape", "images=2x3x64x96")
    graph = ll.load(ll.examples.path("yolo_like"), shapes={"images": (2, 3, 64, 96)})
    plan = ll.assign(graph, "nhwc", "propagate", {"images": (0, 2, 3, 1), ("/Concat", 0): (0, 1, 2, 3)})
    assert json.loads(result.stdout) == plan.to_dict()


def test_report_writes_what_to_html_writes(tmp_path):
    assert run("report", CONVNEXT, "-o", tmp_path / "a.html").exit_code == 0
    same = ll.assign(ll.load(ll.examples.path("convnext_tiny"))).to_html(tmp_path / "b.html")
    assert (tmp_path / "a.html").read_bytes() == same.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "absent.onnx"], "Cannot read absent.onnx"),
        (["lab", "absent.onnx"], "Cannot read absent.onnx"),
        (["show", "example:convnext"], "Did you mean 'convnext_tiny'"),
        (["show", CONVNEXT, "--pin", "conv2d"], "--pin takes a setting such as x=NHWC"),
        (["show", CONVNEXT, "--pin", "conv2d=NHWC", "--pin", "conv2d=NCHW"], "twice, as NHWC and as NCHW"),
        (["show", YOLO, "--dim", "batch=two"], "--dim takes"),
        (["show", YOLO, "--shape", "images=1x3x"], "--shape takes"),
        (["report", CONVNEXT], "Missing option"),
    ],
)
def test_unusable_input_exits_with_2_and_one_message(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_lab_never_replaces_a_notebook(tmp_path):
    tour = prepare_folder(tmp_path, None)
    tour.write_text("my edits")
    assert prepare_folder(tmp_path, None).read_text() == "my edits"


def test_lab_makes_one_notebook_for_each_model(tmp_path):
    first, second = tmp_path / "a/my 'nét'.onnx", tmp_path / "b/my 'nét'.onnx"
    notebooks = [prepare_folder(tmp_path, model) for model in (first, second, first)]
    assert notebooks[0] == notebooks[2] != notebooks[1]
    notebook = nbformat.read(notebooks[1], as_version=4)
    nbformat.validate(notebook)
    assert f"ll.explore({second.relative_to(tmp_path).as_posix()!r})" in notebook.cells[0].source


def test_lab_asks_nothing_of_any_server(tmp_path, monkeypatch):
    from jupyterlab import NeverCheckForUpdate
    from jupyterlab.labapp import LabApp

    app = LabApp()
    monkeypatch.setattr(LabApp, "launch_instance", lambda argv: app.parse_command_line(argv))
    CliRunner().invoke(main, ["lab", "--folder", str(tmp_path)], catch_exceptions=False)
    assert (app.news_url, app.check_for_updates_class, app.extension_manager) == (None, NeverCheckForUpdate, "readonly")


def test_a_character_that_the_code_page_lacks_is_escaped(tmp_path):
    shutil.copy(ll.examples.path("tile_padding"), tmp_path / "µ.hlo")
    result = CliRunner(charset="cp932").invoke(main, ["show", str(tmp_path / "µ.hlo")], catch_exceptions=False)
    assert result.output.startswith("\\xb5.hlo on hlo")
