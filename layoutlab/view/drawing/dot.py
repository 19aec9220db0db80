"""A plan as a `graphviz.Digraph`, for those who want to style or render it themselves."""

import graphviz

from layoutlab.plan.result import Result
from layoutlab.support.wording import format_bytes, printable
from layoutlab.tensor.spelling import describe
from layoutlab.view.drawing.graphviz import run_dot
from layoutlab.view.drawing.legend import legend_entry
from layoutlab.view.drawing.outline import outline_of
from layoutlab.view.palette import LIGHT


class _Digraph(graphviz.Digraph):  # type: ignore[misc]
    """A digraph that draws itself with the Graphviz that layoutlab brings."""

    def _repr_image_svg_xml(self) -> str:
        """The picture that a notebook shows, drawn without a system `dot`."""
        return run_dot([self.source], "svg")[0]


def plan_digraph(result: Result) -> graphviz.Digraph:
    graph, outline = result.graph, outline_of(result.graph)
    font = {"fontname": "Helvetica", "fontsize": "10"}
    digraph = _Digraph(node_attr={"shape": "box", "style": "rounded", **font}, edge_attr=font)
    marks: dict[tuple[str, bool], list[str]] = {}
    for copy in result.all_copies:
        place = (copy.tensor if copy.where == "after" else copy.at, copy.where == "after")
        marks.setdefault(place, []).append(f"copy {copy.where}: {format_bytes(copy.bytes)}")
    keys = {name: legend_entry(result, name)[0] for name in outline.writers}
    colours = LIGHT.order_colours(keys.values())
    for index, box in enumerate(outline.boxes):
        places = [(box.name, False)] if box.kind == "node" else []
        places += [(name, True) for name in box.writes]
        own = [mark for place in places for mark in marks.get(place, ())]
        style = {"color": LIGHT.copy, "fontcolor": LIGHT.copy, "penwidth": "2"} if own else {}
        if box.is_backward:
            style |= {"style": "rounded,filled", "fillcolor": LIGHT.backward_soft}
        digraph.node(str(index), _label(box.title, box.name, *own), **style)
        for _, tensor in box.reads:
            order = result.dim_order(tensor)
            spelled = describe(order, graph.axis_names[tensor]) if order else ""
            colour = colours[keys[tensor]]
            label = _label(f" {graph.types[tensor]} {spelled}")
            digraph.edge(str(outline.writers[tensor]), str(index), label, color=colour)
    return digraph


def _label(*lines: str) -> str:
    """A label with its backslashes, entities and angle brackets escaped, since Graphviz reads them all."""
    escaped = (printable(line).replace("\\", "\\\\").replace("&", "&amp;") for line in lines)
    label: str = graphviz.nohtml("\\n".join(escaped))
    return label
