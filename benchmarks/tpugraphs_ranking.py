"""How well and how fast configurations are ranked: tpugraphs_ranking.py GRAPH.npz ..."""

import sys
from pathlib import Path
from time import perf_counter

from scipy.stats import kendalltau

import layoutlab as ll

if __name__ == "__main__":
    ll.assign(ll.load(ll.examples.path("chain_tpu"))).copies  # noqa: B018  so that no import is timed
    for path in sys.argv[1:]:
        graph, start = ll.load(path), perf_counter()
        ll.assign(graph, config=0)
        one, graph, start = perf_counter() - start, ll.load(path), perf_counter()
        table = ll.rank_configs(graph, progress=False)
        ratio = (perf_counter() - start) / one
        taus = (f"{key} {kendalltau(table[key], table['runtime_ns']).statistic:.3f}" for key in ("cost", "plan_cost"))
        print(f"{Path(path).name}: {len(table):,} rows in {ratio:.0f} times one assign; tau of {', '.join(taus)}")
