"""The manual's examples run, and its lists are complete."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers.models import plan_of

from layoutlab.cli import main
from layoutlab.graph.signature import KERNEL_FAMILIES

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted((ROOT / "tests/fixtures").glob("examples_of_*/*.md"))  # as each release's manual had them


def blocks(page):
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


# A page whose examples have not changed since a release runs once.
DISTINCT = {tuple(blocks(page)): page for page in (*RELEASED, *PAGES) if blocks(page)}


@pytest.mark.slow
@pytest.mark.parametrize("page", DISTINCT.values(), ids=lambda page: f"{page.parent.name}/{page.name}")
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            Path(f"{tomllib.loads(code)['name']}.toml").write_text(code)
        else:
            for command in re.findall(r"^layoutlab (.*)", code, re.MULTILINE):
                result = CliRunner().invoke(main, shlex.split(command, comments=True))
                assert result.exit_code == 0, result.output


def test_links_lead_somewhere():
    links = [page.parent / link for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_family_and_json_key_is_described():
    record = plan_of("g (float[2,3] x) => (float[] y) { y = Transpose(x) }").to_dict()
    keys = [*record, *record["copies"][0], *record["tensors"]["y"]]
    for page, names in (("targets.md", KERNEL_FAMILIES), ("reference.md", keys)):
        assert [name for name in names if f"`{name}`" not in (ROOT / "docs" / page).read_text()] == []


def test_the_command_the_reports_and_the_changelog_give_one_version(tmp_path):
    (newest, *_) = re.findall(r"^## ([\d.]+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert CliRunner().invoke(main, ["--version"]).output == f"layoutlab, version {newest}\n"
    for subject in ("example:tile_padding", str(ROOT / "tests/trace/saved_version_1.json")):
        CliRunner().invoke(main, ["report", subject, "-o", str(tmp_path / "report.html")], catch_exceptions=False)
        assert f"layoutlab {newest}" in (tmp_path / "report.html").read_text()
