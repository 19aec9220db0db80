"""On every bundled example, target and strategy: all views give the same figures, and their advice can be followed."""

import json
import re
import shlex
from functools import cache, partial
from html import unescape
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.plan.request import STRATEGIES
from layoutlab.support.wording import counted, format_bytes
from layoutlab.timing.targets import backend_of
from layoutlab.timing.tuning.search import can_tune
from layoutlab.view.describe import text
from layoutlab.view.findings import sheets


def words(spans):
    return "".join(span if isinstance(span, str) else span["text"] for span in spans)


def plain(sentence):
    """A sentence without the quotes and backticks that only text has."""
    return re.sub("['`]", "", sentence)


class Screen:
    """An explorer, driven by the requests that its script sends."""

    def __init__(self, graph):
        self.widget = ll.explore(graph)

    def send(self, **request):
        return self.widget._carry_out(request)

    def show(self, strategy):
        self.send(action="strategy", name=strategy)
        reply = self.send(action="totals")
        return {each["strategy"]: each for each in reply["totals"]}, reply["findings"]

    @property
    def result(self):
        return self.widget.plan._result


def recommendations(blocks):
    for block in blocks:
        if block["type"] == "recommendation":
            yield block
        yield from recommendations(block.get("blocks", ()))


def follower(graph):
    """A function that runs a printed line, and gives the plan that it leads to. Nothing is timed or compared."""

    def tune(given, target=None, **pins):
        plan = ll.assign(given, target, "current", **pins) if target != "onnxruntime" else ll.assign(given, **pins)
        assert can_tune(plan._result.graph, plan._result.request)

    load = cache(lambda path: graph)
    api = SimpleNamespace(load=load, examples=ll.examples, assign=ll.assign, tune=tune)
    api.rewrite = partial(ll.rewrite, verify=False)

    @cache
    def follow(line):
        found = eval(re.sub(r"^\w+ = ", "", line), {"ll": api})
        return found and getattr(found, "after", found)._result

    return follow


def check_promise(finding, plans, shown, reached):
    """The plan that a finding leads to saves what its figure says, and has the total that its step names."""
    figure, said = words(finding["figure"]), words(finding["cause"] + finding["step"])
    assert not reached.problems
    # A better input or output is on top of the optimum, and a plan that is to be written replaces the model as it is.
    is_pin = reached.pins or "If the caller" in said
    is_written = "as written" in said
    before = plans["optimal" if is_pin else "current" if is_written else shown]["bytes"]
    assert figure == f"Save {format_bytes(before - reached.cost)}"
    assert text.copies_phrase(reached) in said


@pytest.mark.parametrize("name", ll.examples.names())
def test_every_view_agrees_and_all_advice_keeps_its_promise(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    graph = ll.load(ll.examples.path(name))
    monkeypatch.setattr(sheets, "solve", cache(sheets.solve))  # each plan's text asks for the same optimum
    screen, follow = Screen(graph), follower(graph)
    targets = [key for key, target in screen.widget._session.targets.items() if not backend_of(target).observes]
    for target in targets:
        screen.send(action="target", name=target)
        for strategy in STRATEGIES:
            plans, blocks = screen.show(strategy)
            result, own, lead = screen.result, plans[strategy], words(blocks[0]["text"])
            printed, findings = repr(screen.widget.plan), list(recommendations(blocks))

            assert "`" not in json.dumps([blocks, screen.widget._session.now.state()["notices"]])
            assert own["bytes"] == result.cost == int(re.search(r"total +([\d,]+)", printed)[1].replace(",", ""))
            if result.all_copies:
                assert own["count"] == counted(len(result.all_copies), "copy", "copies")
                assert f"{own['text']} on each run, in {own['count']}" in lead
                assert f"{own['text']} in {own['count']}" in printed.splitlines()[0]
            if "proven optimal" in lead + printed:
                assert result.cost == min(each["bytes"] for each in plans.values() if not each["fails"])
                assert ("held fixed" in lead + printed) == bool(screen.widget._session.now.best.held_fixed)

            first = [each for each in blocks if each["type"] == "recommendation"]
            assert len(first) == min(len(findings), 3) >= bool(result.all_copies)
            assert (bool(first) and words(first[0]["figure"]) == "Fails") == bool(result.problems)
            for finding in first:
                head, step = (words(finding["figure"]) + ": " + words(finding["cause"])), words(finding["step"])
                assert plain(f"{head}\n  {step}") in plain(printed)
                assert step.startswith("Nothing to do") == (not finding["code"])

            for finding in findings:
                if name == "resnet50" and "ll.rewrite" in (finding["code"] or ""):
                    continue  # writing it takes 20 s, so test_findings.py follows the same line on a small model
                code, is_exact = finding["code"], re.fullmatch(r"Save [\d.]+ \w+", words(finding["figure"]))
                if code and re.match(r"(\w+ = )?ll\.", code) and (reached := follow(code)) and is_exact:
                    check_promise(finding, plans, strategy, reached)
                if is_exact and finding["button"]:
                    screen.send(**finding["button"]["request"])
                    check_promise(finding, plans, strategy, screen.result)
                    screen.send(action="undo")
                assert not is_exact or follow(code)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mobilenetv3s_keras", []),
        ("attention_tosa", ["--target", "nhwc", "--dim", "x_1=16"]),
        ("chain_tpu", []),
        ("unet_narrow_cl_input", []),
    ],
)
def test_a_report_says_what_the_command_does_and_its_commands_run(name, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        done = CliRunner().invoke(main, list(arguments))
        assert done.exit_code == 0, done.output
        return done.output

    printed = run("report", f"example:{name}", *options, "-o", "report.html")
    page = (tmp_path / "report.html").read_text().partition("<script")[0]
    cards = re.findall(r'<article class="recommendation">.*?</article>', page, re.DOTALL)
    figure, cause, step, *code = (
        unescape(re.sub("<.*?>", "", each))
        for _, each in re.findall(r"<(b|p|pre) class.*?>(.*?)</\1>", cards[0], re.DOTALL)
    )
    assert plain(f"{figure}: {cause}\n  {step}\n    {code[0].splitlines()[0]}") in plain(printed)
    if code[0].startswith("layoutlab"):
        arguments = shlex.split(code[0])[1:]
        promised = re.search(r"leaves (.*? cop(y|ies))", step)[1]
        assert promised in run(*arguments, *(["--no-verify"] if arguments[0] == "optimize" else []))
