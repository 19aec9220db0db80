"""The former home of the families of ATen ops. Import `layoutlab.graph.aten` instead."""

from layoutlab.graph.aten import *  # noqa: F403
