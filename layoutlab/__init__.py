"""See where a tensor graph copies data, why, and the least it could copy.

What `__all__` lists is public and is kept for good. The submodules are not.
"""

from layoutlab import examples
from layoutlab.api.applying import apply
from layoutlab.api.building.builder import Builder
from layoutlab.api.building.running import inspect
from layoutlab.api.comparing import compare
from layoutlab.api.graph import Graph, load
from layoutlab.api.loading import load_plan
from layoutlab.api.measuring import measure
from layoutlab.api.notebook.explore import explore
from layoutlab.api.notebook.magic import load_ipython_extension as load_ipython_extension
from layoutlab.api.notebook.memory import memory
from layoutlab.api.notebook.plot import plot
from layoutlab.api.plan import Plan, assign
from layoutlab.api.ranking import rank_configs
from layoutlab.api.rewriting import rewrite
from layoutlab.api.timings.recording import record
from layoutlab.api.timings.timing import Timing
from layoutlab.api.tuning import tune
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.version import VERSION
from layoutlab.tensor.layout import Layout
from layoutlab.tensor.strided import Strided

__version__ = VERSION
__all__ = [
    "Builder",
    "Graph",
    "Layout",
    "LayoutLabError",
    "Plan",
    "Strided",
    "Timing",
    "apply",
    "assign",
    "compare",
    "examples",
    "explore",
    "inspect",
    "load",
    "load_plan",
    "measure",
    "memory",
    "plot",
    "rank_configs",
    "record",
    "rewrite",
    "tune",
]
