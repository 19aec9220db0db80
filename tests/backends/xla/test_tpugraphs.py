import numpy as np
import pytest
from helpers.tpugraphs import arrays, saved

import layoutlab as ll
from layoutlab.readers.xla import npz
from layoutlab.view.explorer.session import Session


@pytest.fixture
def graph(tmp_path):
    return ll.load(saved(tmp_path))


def test_input_and_kernel_are_told_apart_by_shape(graph):
    plan = ll.assign(graph).to_dict()
    assert graph._typed.nodes["convolution.2"].operands == ("parameter.1", "parameter.0")
    assert (plan["unsure"], plan["unmodelled"], plan["problems"]) == ([], {}, [])


def test_a_configuration_pins_whole_partial_and_open_layouts(tmp_path):
    configs = np.full((40, 3, 18), -1)
    configs[7, 0, :2], configs[7, 1, 6:10] = (3, 0), (0, 1, 2, 3)
    plan = ll.assign(ll.load(saved(tmp_path, node_config_feat=configs)), config=7)
    assert plan.pins == {"convolution.2": (1, 2, 0, 3), ("reshape.4", 0): (3, 2, 1, 0)}
    assert (plan.strategy, plan.to_dict()["measured_ns"]) == ("propagate", 1_000_007)
    assert plan.pin("tanh.3", "NHWC").to_dict()["measured_ns"] is None


def test_the_ranking_equals_each_configurations_own_plan(graph, monkeypatch):
    monkeypatch.setattr(npz, "_BATCH_BYTES", 1500)
    table = ll.rank_configs(graph, progress=False)
    assert list(table["plan_cost"]) == [ll.assign(graph, config=row).to_dict()["cost"] for row in table.index]
    assert list(table["runtime_ns"]) == list(arrays()["config_runtime"])
    assert table["cost"].nunique() > 10


def test_optimal_costs_no_more_than_any_strategy_under_the_same_pins(graph):
    for config in range(12):
        costs = [ll.assign(graph, None, s, config=config).to_dict() for s in ("current", "propagate", "optimal")]
        assert costs[2]["lower_bound"] == costs[2]["cost"] == min(plan["cost"] for plan in costs)


def test_the_explorer_switches_configuration_and_undoes_it(graph):
    session = Session(ll.assign(graph, config=1)._result)
    session.choose_config(2)
    assert "2 ran in 1.00 ms" in str(session.now.state())
    session.undo()
    assert session.now.state()["config"] == 1


@pytest.mark.parametrize(
    ("replaced", "message"),
    [
        ({"node_opcode": np.array([{}] * 7)}, "not unpickled"),
        ({"edge_index": np.array([[0, 3]])}, "does not come before it"),
        ({"config_runtime": np.arange(3)}, "has shape"),
        ({"node_config_feat": np.zeros((40, 3, 18))}, "damaged at 'convolution.2'"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, replaced, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.assign(ll.load(saved(tmp_path, **replaced)), config=0)


def test_only_a_tpugraphs_file_has_configurations(graph):
    with pytest.raises(ll.LayoutLabError, match="They go from 0 to 39"):
        ll.assign(graph, config=40)
    with pytest.raises(ll.LayoutLabError, match="has no configurations"):
        ll.rank_configs(ll.load(ll.examples.path("chain_tpu")))


def test_a_size_beyond_any_memory_is_not_ranked(tmp_path):
    features = arrays()["node_feat"].copy()
    features[0, 24] = 2**62
    with pytest.raises(ll.LayoutLabError, match="too large to rank"):
        ll.rank_configs(ll.load(saved(tmp_path, node_feat=features)), progress=False)
