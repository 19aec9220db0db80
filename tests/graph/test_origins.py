"""Choosing the line to change from a stack."""

import pytest

from layoutlab.graph.origins import Frame, line_in, line_of

LIBRARY = "/env/lib/python3.11/site-packages/transformers/gpt2.py"
FRAMEWORK = "/env/lib/python3.11/site-packages/torch/nn/modules/linear.py"


@pytest.mark.parametrize(
    ("files", "source", "library_line"),
    [
        (["train.py", "model.py", FRAMEWORK], "model.py:2", None),
        (["model.py", LIBRARY, FRAMEWORK], "model.py:1", f"{LIBRARY}:2"),
        ([LIBRARY, "callback.py"], "callback.py:2", None),
        ([FRAMEWORK, LIBRARY, FRAMEWORK], f"{LIBRARY}:2", None),
        ([FRAMEWORK], f"{FRAMEWORK}:1", None),
        (["main.py", "ports/torch/net.py", "torch/nn/modules/conv.py"], "ports/torch/net.py:2", None),
        (["net.py", r"C:\Python\Lib\site-packages\jax\_src\api.py", "<eval_with_key>.3"], "net.py:1", None),
        ([], None, None),
    ],
)
def test_the_users_own_code_comes_before_a_librarys(files, source, library_line):
    line = line_of([Frame(file, number) for number, file in enumerate(files, 1)])
    assert (line.source, line.library_line) == (source, library_line)


def test_a_printed_stack_gives_the_code_where_it_has_any():
    outer, inner = 'File "a.py", line 7, in forward\n', '  File "b.py", line 9, in turn\n'
    assert line_in(f"{outer}{inner}    return x.t()\n") == ("b.py:9", "return x.t()", None)
    assert line_in(f'{outer}  File "{FRAMEWORK}", line 1, in forward\n    pass') == ("a.py:7", None, None)
