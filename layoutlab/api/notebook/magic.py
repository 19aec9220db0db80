"""The cell magic `%%layoutlab`."""

import ast
from typing import Any

from layoutlab.api.notebook.explore import explore
from layoutlab.api.timings.recording import Recording

_USUAL_NAME = "_run"


def load_ipython_extension(shell: Any) -> None:
    """Register `%%layoutlab`. IPython calls this for `%load_ext layoutlab`."""
    from IPython.core.error import UsageError

    def layoutlab(line: str, cell: str) -> None:
        """Record the cell's PyTorch code, and show its copies and the explorer under it.

        `%%layoutlab NAME` keeps the Timing in the variable NAME. Without a name it is in `_run`.
        """
        name = line.strip() or _USUAL_NAME
        if not name.isidentifier():
            raise UsageError(f"%%layoutlab takes only a variable's name for the result, not {name!r}.")
        _record_cell(shell, cell, name)

    shell.register_magic_function(layoutlab, "cell")


def _record_cell(shell: Any, cell: str, name: str) -> None:
    from IPython.display import display

    number = max(len(shell.history_manager.input_hist_raw) - 1, 0)
    source = "# %%layoutlab\n" + shell.transform_cell(cell)  # in place of the magic's line, so lines keep their numbers
    source = source.replace("\n", "\n" * (1 + cell[: len(cell) - len(cell.lstrip())].count("\n")), 1)
    file = shell.compile.cache(source, number, raw_code=source)
    tree = shell.transform_ast(shell.compile.ast_parse(source, file))
    is_shown = tree.body and isinstance(tree.body[-1], ast.Expr) and not source.rstrip().endswith(";")
    last = shell.compile(ast.Expression(tree.body.pop().value), file, "eval") if is_shown else None
    statements, run, value = shell.compile(tree, file, "exec"), Recording(f"Cell [{number}]"), None
    try:
        with run:
            exec(statements, shell.user_global_ns, shell.user_ns)
            value = last and eval(last, shell.user_global_ns, shell.user_ns)
    except BaseException:
        if run._finished is not None:
            shell.user_ns[name] = run
            display(run)  # type: ignore[no-untyped-call]
        raise
    shell.user_ns[name] = run
    display(*([] if value is None else [value]), run)  # type: ignore[no-untyped-call]
    if run._drawing()[0] is not None:
        display(explore(run))  # type: ignore[no-untyped-call]
