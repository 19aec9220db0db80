"""One word, one thing."""

import ast
from collections import Counter
from pathlib import Path

import layoutlab as ll

CLASSES = [
    node
    for file in Path(ll.__file__).parent.rglob("*.py")
    for node in ast.parse(file.read_text(encoding="utf-8")).body
    if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
]


def test_no_two_classes_share_a_name():
    assert [name for name, count in Counter(node.name for node in CLASSES).items() if count > 1] == []
