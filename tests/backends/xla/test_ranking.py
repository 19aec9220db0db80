"""The ranking's cost, against values worked out by hand."""

import numpy as np
from helpers.tpugraphs import saved

import layoutlab as ll

TILE_ROW = 128 * 4  # bytes


def test_a_dot_reorders_its_own_operands_for_free(tmp_path):
    """The dot is [8,576] by [576,10]. Its right operand is a parameter."""
    configs = np.full((3, 3, 18), -1)
    configs[:, 2, 0:2] = configs[:, 2, 6:8] = configs[:, 2, 12:14] = (1, 0)
    configs[1, 2, 12:14] = (0, 1)
    configs[2, 2, 6:8] = (0, 1)
    file = saved(tmp_path, node_config_feat=configs, config_runtime=np.arange(1, 4))
    table = ll.rank_configs(ll.load(file), progress=False)
    added = table - table.iloc[0]
    assert added.loc[1, "plan_cost"] == 16 * 5 * TILE_ROW  # [10,576], padded to [16,640]
    assert added.loc[2, "plan_cost"] > 0
    assert list(added["cost"]) == list(added["copy_bytes"]) == [0, 0, 0]
