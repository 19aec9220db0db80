"""Layout assignment. Back ends use the submodules; every other layer uses only what is listed here."""

from layoutlab.solve.advice import MOST_OFFERS, better_boundary, likely_orders
from layoutlab.solve.dense.evaluate.kernel_orders import label_order
from layoutlab.solve.replay.effects import reads_storage, written_slots

__all__ = ["MOST_OFFERS", "better_boundary", "label_order", "likely_orders", "reads_storage", "written_slots"]
