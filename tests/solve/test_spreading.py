"""Under `current` a pin spreads as far as that lowers the cost, and the rest stays as written."""

import itertools
import math
from collections import Counter

import pytest
from helpers.large import residual_network
from helpers.random_graphs import least_bytes, random_graph, random_pins

import layoutlab as ll
from layoutlab.solve.dense import engine
from layoutlab.solve.dense.strategies import spreading
from layoutlab.solve.dense.strategies.current import changed_by_pins, solve_current

IMAGE = (2, 3, 4, 5)
IMAGE_BYTES = 4 * math.prod(IMAGE)


def pinned_plans(targets, seeds, op_count):
    for seed in seeds:
        graph = random_graph(seed, op_count)
        pins = random_pins(graph, seed, 1 + seed % 2)
        yield seed, graph, ll.assign(ll.load(graph.proto()), targets[seed % len(targets)], "current", pins)


def cost_with(result, options):
    """What the evaluator charges when these variables take these options, and all others are as written."""
    solution = [options.get(number, option) for number, option in enumerate(solve_current(result.network))]
    return engine._evaluated(result.network, result.request, solution).cost


def turned_options(result):
    pairs = enumerate(zip(result.solution, solve_current(result.network), strict=True))
    return {number: option for number, (option, written) in pairs if option != written}


def following(network, takes):
    """Each variable's options that the pins' orders lead to, where `takes(end, order)` is the option that it takes."""
    written, found = solve_current(network), {}
    queue = [(end, written[end.variable]) for end in changed_by_pins(network)]
    for end, own in queue:
        for arc in network.arcs[end.variable]:
            if arc.end != end or arc.axes is not None or written[arc.other.variable][arc.other.port] == own[end.port]:
                continue
            option = takes(arc.other, own[end.port])
            if option is not None and option not in found.setdefault(arc.other.variable, []):
                found[arc.other.variable].append(option)
                ports = [port for port, order in enumerate(option) if order is not None]
                queue += [(arc.other._replace(port=port), option) for port in ports]
    return {number: own for number, own in found.items() if own}


def all_follow_the_pins(network, options):
    def takes(end, order):
        option = options.get(end.variable)
        return option if option and option[end.port] in (order, None) else None

    return following(network, takes).keys() == options.keys()


def test_it_never_costs_more_than_the_bare_pin_and_turns_only_what_follows_a_pin():
    gains = Counter()
    for seed, _, plan in pinned_plans(["onnx", "nhwc", "onednn", "xla-tpu"], range(120), 12):
        result, turned = plan._result, turned_options(plan._result)
        bare = cost_with(result, {})
        assert result.cost < bare if turned else result.cost == bare, seed
        assert all_follow_the_pins(result.network, turned), seed
        gains[plan.target] += bool(turned)
    assert min(gains.values()) >= 3


def test_no_other_choice_among_the_orders_that_spread_is_cheaper():
    compared = gains = 0
    for seed, _, plan in pinned_plans(["onnx", "nhwc"], range(150), 6):
        result, network = plan._result, plan._result.network
        offers = following(network, lambda end, order: network.variables[end.variable].choices.fit((end.port, order)))  # noqa: B023
        if math.prod(len(own) + 1 for own in offers.values()) > 32:
            continue
        every = itertools.product(*([None, *own] for own in offers.values()))
        choices = [{number: option for number, option in zip(offers, each, strict=True) if option} for each in every]
        best = min(choices, key=lambda choice: (cost_with(result, choice), len(choice)))
        if all_follow_the_pins(network, best):  # otherwise it has a saving that owes nothing to the pins
            assert result.cost <= cost_with(result, best), seed
            compared, gains = compared + 1, gains + bool(best)
    assert (compared > 80, gains > 25) == (True, True)


def test_where_the_file_copies_nothing_it_reaches_the_least_that_any_plan_copies():
    gains = 0
    for seed in range(400):
        graph = random_graph(seed, 4)
        if any(op.kind in ("transpose", "reshape") for op in graph.ops):
            continue
        pins = random_pins(graph, seed, 2)
        result = ll.assign(ll.load(graph.proto()), "onnx", "current", pins)._result
        if (least := least_bytes(graph, "onnx", pins)) is not None:
            assert result.cost == least, seed
            gains += bool(result.turned)
    assert gains >= 5


def test_a_pin_on_what_is_so_already_changes_nothing():
    for seed in range(30):
        plan = ll.assign(ll.load(random_graph(seed, 10).proto()), ["onnx", "nhwc"][seed % 2], "current")
        name = f"t{seed % 10}"
        pinned = plan.pin(name, plan._result.dim_order(name))._result
        assert (pinned.cost, dict(pinned.layouts), pinned.turned) == (plan._result.cost, plan._result.layouts, {}), seed


def two_branches():
    """Each goes from channels-last to channels-first and back, with two copies that a better plan avoids."""
    b, ends = ll.Builder(), []
    for side in "ab":
        first = b.transpose(b.input(side, IMAGE), (0, 3, 1, 2)).named(f"{side}_first")
        ends.append(b.transpose(b.relu(b.relu(first).named(f"{side}_near")).named(f"{side}_far"), (0, 2, 3, 1)))
    return b.graph(*ends)


def test_a_saving_elsewhere_is_left_alone_and_what_turned_says_why():
    plan = ll.assign(two_branches(), "onnx", "current")
    pinned = plan.pin("a_first", (0, 2, 3, 1))
    assert (plan.copy_bytes, pinned.copy_bytes) == (4 * IMAGE_BYTES, 2 * IMAGE_BYTES)
    assert set(ll.compare(plan, pinned).layouts.index) == {"a_first", "a_near", "a_far"}
    assert "you pinned 'a_first'" in pinned.why("a_far")
    assert "spreads as far as that lowers the cost" in pinned.why("a_far")
    assert "pinned" not in pinned.why("b_far")


def test_an_operands_pin_spreads_both_ways():
    plan = ll.assign(two_branches(), "onnx", "current")
    node = plan._result.graph.producers["a_far"].name
    pinned = plan.pin((node, 0), (0, 2, 3, 1))
    assert pinned.copy_bytes == 2 * IMAGE_BYTES
    assert f"you pinned operand 0 of {node!r}" in pinned.why("a_first")


def test_it_goes_on_past_its_horizon_while_that_gains(monkeypatch):
    def pinned():
        return ll.assign(ll.load(residual_network(200)), "nhwc", "current", {"out_10": "NHWC"})

    whole = pinned()
    monkeypatch.setattr(spreading, "HORIZON", 12)
    assert len(whole._result.turned) > 48
    assert pinned().copy_bytes == whole.copy_bytes


def test_a_tensor_with_too_many_readers_for_elimination_spreads_too():
    b = ll.Builder()
    hub = b.relu(b.input("x", IMAGE)).named("hub")
    graph = b.graph(*(b.transpose(b.relu(hub), (0, 2, 3, 1)) for _ in range(24)))
    plan = ll.assign(graph, "onnx", "current")
    assert (plan.copy_bytes, plan.pin("x", (0, 2, 3, 1)).copy_bytes) == (24 * IMAGE_BYTES, 0)


def test_a_pin_that_gains_nothing_looks_no_further_in_a_large_graph_than_in_a_small_one(monkeypatch):
    sizes, cheapest = [], spreading._cheapest
    monkeypatch.setattr(spreading, "HORIZON", 20)
    monkeypatch.setattr(spreading, "_cheapest", lambda *given: sizes[-1].append(len(given[1])) or cheapest(*given))
    for nodes in (200, 600):
        sizes.append([])
        ll.assign(ll.load(residual_network(nodes)), "onnx", "current", {"out_10": "NHCW"})
    assert sizes[0] == sizes[1]
    assert sum(sizes[0]) == 20


def test_a_compiled_copy_that_the_pin_makes_needless_goes():
    plan = ll.assign(ll.load(ll.examples.path("chain_tpu")), "xla-tpu", "current")
    pinned = plan.pin("conv_general_dilated.1", "NCHW")
    assert set(plan.copies["at"]) - set(pinned.copies["at"]) == {"copy.7"}
    assert repr(ll.compare(plan, pinned)).startswith("The cost changes by -4.0 MiB: -512 KiB in copies and -3.5 MiB")


def test_the_written_model_copies_what_the_plan_says_and_the_saved_plan_opens_whole(tmp_path):
    written = 0
    for seed, _, plan in pinned_plans(["onnx"], range(24), 8):
        if plan._result.turned and "x" not in plan.pins and written < 3:
            done = ll.rewrite(plan, tmp_path / f"{seed}.onnx")
            assert done.verified, seed
            assert ll.assign(ll.load(done.path)).copy_bytes <= plan.copy_bytes, seed
            written += 1
    assert written == 3
    plan = ll.assign(ll.load(ll.examples.path("convnext_tiny")), pins={"permute_1": "NHWC"})
    saved = plan.save(tmp_path / "plan.json")
    assert ll.load_plan(saved).to_dict() == plan.to_dict()


@pytest.mark.parametrize(("name", "target"), [("chain_tpu", "xla-tpu"), ("tile_padding", "xla-tpu")])
def test_a_pin_beats_a_proof_only_on_what_the_proof_held_fixed(name, target):
    plan = ll.assign(ll.load(ll.examples.path(name)), target, "optimal")
    result, graph = plan._result, plan._result.graph
    held = {each for kind in result.held_fixed for each in kind.names}
    beaten = set()
    for tensor in graph.copyable:
        for order in itertools.islice(itertools.permutations(range(len(graph.shapes[tensor]))), 0, None, 5):
            if plan.pin(tensor, order)._result.cost < result.cost:
                beaten.add(tensor)
    assert result.is_optimal
    assert beaten
    assert all(tensor in held or graph.producers[tensor].name in held for tensor in beaten)
