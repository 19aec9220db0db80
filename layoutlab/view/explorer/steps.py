"""A plan's steps, as the stepper draws them."""

from typing import Any

from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder
from layoutlab.view.document import inline_data
from layoutlab.view.drawing.legend import order_entry
from layoutlab.view.drawing.scene import Scene


def drawn_steps(scene: Scene, result: Result) -> list[dict[str, Any]]:
    """A plan's steps, each with the orders as they stand at that step, which a later copy may replace."""

    def drawn(orders: tuple[tuple[str, DimOrder], ...]) -> list[tuple[int, str, str, str]]:
        numbers = scene.tensor_numbers
        return [(numbers[name], *order_entry(result.graph, name, order)) for name, order in orders if name in numbers]

    return [
        {
            "action": step.action,
            "text": inline_data(step.text, scene.box_named),
            "box": scene.box_named(step.at),
            "decided": drawn(step.decided),
            "wanted": drawn(step.wanted),
            "copy": step.copy,
        }
        for step in result.explainer().steps()
    ]
