"""The command that records a script."""

import runpy
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from layoutlab.api.outputs import checked_output
from layoutlab.api.timings.recording import Recording, require_torch
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.paths import user_path
from layoutlab.support.wording import printable


@click.command("record", context_settings={"allow_interspersed_args": False})
@click.option("-o", "--output", metavar="OUT", help="Also write the report, to an .html; or else save the run.")
@click.argument("script", metavar="SCRIPT.py")
@click.argument("arguments", metavar="[ARGS]", nargs=-1, type=click.UNPROCESSED)
def record_command(output: str | None, script: str, arguments: tuple[str, ...]) -> None:
    """Run a PyTorch script, and print its copies by line. It exits as the script does."""
    path = user_path(script)
    if not path.is_file():
        raise LayoutLabError(f"Cannot run {path}: there is no such file.")
    is_report = Path(output or "").suffix.lower() in (".html", ".htm")
    # Before the wait, and before the script can change the working folder.
    file = None if output is None else checked_output(output, kind="report" if is_report else "saved run").absolute()
    require_torch()
    run = Recording(path.name)
    code = _run_script(path, arguments, run)
    if run._finished is None:  # the script never imported PyTorch
        with run:
            pass
    if file is not None:  # first, in case the terminal is gone
        (run.to_html if is_report else run.save)(file)
    click.echo(f"\n{run!r}" + (f"\n\nWrote {printable(output)}" if output else ""))
    raise SystemExit(code)


def _run_script(path: Path, arguments: Sequence[str], run: Recording) -> int:
    """Run a script as Python would, and give its exit code."""
    argv, folders, streams = sys.argv, sys.path[:], (sys.stdout, sys.stderr)
    sys.argv, sys.path[:] = [str(path), *arguments], [str(path.resolve().parent), *folders]
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    file = str(path.absolute())
    try:
        with ExitStack() as stack:
            _once_torch_is_imported(lambda: stack.enter_context(run), stack)
            runpy.run_path(file, run_name="__main__")
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return ending.code or 0
        click.echo(ending.code, err=True)
        return 1
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != file:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    finally:
        signal.signal(signal.SIGTERM, earlier)
        sys.argv, sys.path[:], (sys.stdout, sys.stderr) = argv, folders, streams
    return 0


def _once_torch_is_imported(start: Callable[[], object], stack: ExitStack) -> None:
    """Leave the import to the script, since it may first set variables that PyTorch reads, such as OMP_NUM_THREADS."""
    if "torch" in sys.modules:
        start()
        return
    spec: Any = find_spec("torch")
    execute = spec.loader.exec_module

    def execute_and_start(module: ModuleType) -> None:
        execute(module)
        start()

    class Finder:
        def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
            return spec if name == "torch" else None

    spec.loader.exec_module, finder = execute_and_start, Finder()
    sys.meta_path.insert(0, finder)
    stack.callback(sys.meta_path.remove, finder)
