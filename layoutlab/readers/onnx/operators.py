"""Finding the rule of an operator in any domain. An operator without a row is unmodelled."""

from onnx.defs import SchemaError, get_schema

from layoutlab.graph.call import Rule
from layoutlab.readers.onnx.runtime_operators import RUNTIME_DOMAINS
from layoutlab.readers.onnx.spec import NodeSpec
from layoutlab.readers.onnx.standard_operators import STANDARD

_OLDEST_OPSET = 9
_FIRST_WITH_NUMPY_BROADCASTING = 7


def rule_for(domain: str, op: str, node: NodeSpec) -> Rule | None:
    if domain == "" and op in STANDARD:
        return None if _is_outdated(op, node) else STANDARD[op](node)
    row = RUNTIME_DOMAINS.get(domain, {}).get(op)
    return None if row is None else row(node)


def _is_outdated(op: str, node: NodeSpec) -> bool:
    """Whether the node is in a form that opset 9 no longer has, and that its row would misread."""
    if node.opset >= _OLDEST_OPSET:
        return False
    if node.opset < 1:
        return True
    if node.opset >= _FIRST_WITH_NUMPY_BROADCASTING:
        return op == "Scan" or not node.flag("spatial", True)
    try:
        return get_schema(op, node.opset).since_version != get_schema(op, _FIRST_WITH_NUMPY_BROADCASTING).since_version
    except SchemaError:
        return True
