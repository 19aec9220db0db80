"""A small invented graph in TpuGraphs' file format. Its runtimes are invented too."""

import numpy as np

CODES = {"parameter": 63, "convolution": 26, "tanh": 96, "reshape": 75, "dot": 34}
# The kernel comes before the input, as it can once a file has sorted a node's operands.
NODES = [
    ("parameter", (3, 3, 4, 16), ()),
    ("parameter", (8, 6, 6, 4), ()),
    ("convolution", (8, 6, 6, 16), (0, 1)),
    ("tanh", (8, 6, 6, 16), (2,)),
    ("reshape", (8, 576), (3,)),
    ("parameter", (576, 10), ()),
    ("dot", (8, 10), (4, 5)),
]
RANKS = {2: (4, 4, 4), 4: (2, 4), 6: (2, 2, 2)}


def arrays(count=40):
    features = np.zeros((len(NODES), 140), np.float32)
    for row, (_, shape, _) in zip(features, NODES, strict=True):
        row[13] = 1
        row[21 : 21 + len(shape)] = shape
        row[134 : 134 + len(shape)] = range(len(shape))[::-1]
    features[-1, 0] = 1
    features[2, 37:39] = 3
    features[2, 93:109] = [0, 3, 1, 2, 0, 0, 2, 3, 0, 1, 0, 0, 0, 3, 1, 1]
    rng, configs = np.random.default_rng(0), np.full((count, len(RANKS), 18), -1, np.float32)
    for config in configs[1:]:
        for row, (node, ranks) in zip(config, RANKS.items(), strict=True):
            for part, rank in enumerate(ranks):
                listed = rng.permutation(rank)[: 0 if rng.random() < 0.1 else 2 if node == 2 else rank]
                row[6 * part : 6 * part + len(listed)] = listed
    return {
        "node_feat": features,
        "node_opcode": np.array([CODES[op] for op, _, _ in NODES], np.uint8),
        "edge_index": np.array([(user, used) for user, node in enumerate(NODES) for used in node[2]]),
        "node_config_ids": np.array(list(RANKS)),
        "node_config_feat": configs,
        "config_runtime": np.arange(count) + 1_000_000,
    }


def saved(folder, **replaced):
    np.savez_compressed(folder / "graph.npz", **arrays() | replaced)
    return folder / "graph.npz"
