"""What the names in a profile of PyTorch mean: those of events, and those of source files."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Literal

from layoutlab.support.paths import shortest_names
from layoutlab.trace.events import Owner

ACCUMULATE = "torch::autograd::AccumulateGrad"
BACKWARD_NODE = "autograd::engine::evaluate_function: "

Role = Literal["op", "backward", "step", "compiled", "compiling", "wrapper"]

_OWN_FOLDER = f"{Path(__file__).parents[1].as_posix()}/"
_OP = re.compile(r"(?!profiler::)[\w.]+::\w+|triton_\w+|(graph_\d+_)?cpp_fused\w*")
_INSTALLED = re.compile(r"(^|/)(site|dist)-packages/")
# The profiler's files have paths without the folder of installed packages, so those are known only by their names.
_LIBRARY = re.compile(r"(transformers|diffusers|timm|torchvision|torchaudio|accelerate|peft|einops|vllm|sglang)/")
_FRAMEWORK = re.compile(
    r"(^|-packages/)(torch|layoutlab|IPython|ipykernel|_pytest|pluggy|triton)/"
    r"|^(threading|contextlib|runpy|functools|weakref|copy)\.py|^(concurrent|multiprocessing|asyncio)/"
    r"|(^|/)torch/(nn|fx|ao|amp|autograd|cuda|distributed|export|optim|profiler|utils|functional|overrides|_\w+)\b"
    r"|(^|/)torchinductor_|^<(eval_with_key|frozen )"
)
_STANDARD = re.compile(r"(^|/)(lib/python3[\w.]*|Lib)/")
_HOME = re.compile(r".*?(^|[/\\])(home|Users)[/\\][^/\\]+(?=[/\\])")


@lru_cache(maxsize=4096)
def role_of(event: str) -> Role:
    """What an event of the host is. A wrapper, such as a user's label, only stands around ops."""
    if event == ACCUMULATE or _OP.fullmatch(event):
        return "op"
    if event.startswith(BACKWARD_NODE):
        return "backward"
    if event.startswith("ProfilerStep#"):
        return "step"
    if event.endswith("(dynamo_timed)"):
        return "compiling"
    return "compiled" if event.startswith("## Call CompiledFxGraph") else "wrapper"


@lru_cache(maxsize=4096)
def owner_of(file: str) -> Owner:
    """Whose code a source file holds. Python's own library counts as part of the framework."""
    path = file.replace("\\", "/")
    if _FRAMEWORK.search(path) or path.startswith(_OWN_FOLDER):
        return "framework"
    if _INSTALLED.search(path) or _LIBRARY.match(path):
        return "library"
    return "framework" if _STANDARD.search(path) else "user"


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Map each source file to its shortest name, which has `~` where a home folder would tell it from another."""
    homeless = {file: "~" + file[found.end() :] if (found := _HOME.match(file)) else file for file in files}
    names = shortest_names(homeless.values())
    return {file: names[path] for file, path in homeless.items()}
