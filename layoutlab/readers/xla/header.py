"""The entry computation as the module's header states it."""

from dataclasses import replace

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules import general
from layoutlab.readers.names import unique
from layoutlab.readers.text import closing
from layoutlab.readers.xla.shapes import Array, leaves, parse_shape
from layoutlab.readers.xla.syntax import HloModule
from layoutlab.support.errors import ModelError
from layoutlab.tensor.formulas import symbol_name
from layoutlab.tensor.sizes import symbol
from layoutlab.tensor.types import UNNAMED


def with_header(region: Region, module: HloModule, arrays: dict[str, Array], names: set[str]) -> Region:
    """Apply the header's layouts to the entry computation.

    The header's layouts hold for the parameters and the result, also before they are written into the body.

    `arrays` and `names` are brought up to date.
    """
    for name in region.parameters:
        type_ = arrays[name].type
        sizes = [symbol(f"{symbol_name(name)}_{i}") if s == UNNAMED else s for i, s in enumerate(type_.shape or ())]
        arrays[name] = arrays[name]._replace(type=replace(type_, shape=type_.shape and tuple(sizes)))
    fed, returned = _stated_arrays(module)
    for name, array in zip(region.parameters, fed, strict=False):
        if array.type == arrays[name].type:
            arrays[name] = array
    nodes, results = list(region.nodes), list(region.results)
    for place, (name, array) in enumerate(zip(region.results, returned, strict=False)):
        if array.type == arrays[name].type and tuple(array.order) != tuple(arrays[name].order):
            results[place] = result = unique(f"result{{{place}}}", names)
            arrays[result] = array
            nodes.append(Node(result, "result", general.pairwise, (name,), (result,), is_alias=True))
    return Region("main", region.parameters, tuple(nodes), tuple(results))


def _stated_arrays(module: HloModule) -> tuple[list[Array], list[Array]]:
    text = module.attributes.get("entry_computation_layout", "{()->()}")[1:-1].strip()
    end = closing(text, 0) or 0
    try:
        fed, returned = (parse_shape(side.strip()) for side in (text[:end], text[end:].strip().removeprefix("->")))
    except ValueError as error:
        raise ModelError(f"in entry_computation_layout, {error}.") from None
    return [array for _, array in leaves(fed)], [array for _, array in leaves(returned)]
