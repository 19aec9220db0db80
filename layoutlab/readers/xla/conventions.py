"""What every XLA module takes for granted: it runs as it is written."""

from layoutlab.graph.ir import Conventions

COMPILED = Conventions(
    folds_constants=False, reshapes_reorder=True, states_tiles=True, free_families=frozenset({"reduction"})
)
