"""The pure copies in the C++ that Inductor generates, found by evaluating its index expressions.

It shares no code with the target `inductor`, and uses no hook. The code is generated without vector instructions.
"""

import re
from collections.abc import Iterator

import numpy as np
import torch
from torch._inductor.utils import get_code

FUNCTION = re.compile(r"(\w+) = async_compile.cpp_pybinding\(.*?'''(.*?)'''", re.DOTALL)
STATEMENT = re.compile(
    r"for\(int64_t (?P<loop>x\d+)=.*?<static_cast<int64_t>\((?P<size>\d+)L\)"
    r"|auto (?P<value>tmp\d+) =(?: in_ptr\d+\[(?P<load>.*)\];)?"
    r"|\b(?P<pointer>(?:in_)?out_ptr\d+)\[(?P<store>.*)\] = (?P<stored>tmp\d+);"
)
ELEMENT_BYTES = {"float": 4, "double": 8, "int64_t": 8, "int32_t": 4, "bool": 1, "at::BFloat16": 2, "at::Half": 2}


def generated_copies(model: torch.nn.Module, x: torch.Tensor) -> list[int]:
    """The bytes of each loop that stores what it has loaded, in another order, sorted."""
    with torch.no_grad(), torch._inductor.config.patch({"cpp.simdlen": 1, "fx_graph_cache": False}):
        code = "\n".join(get_code(torch.compile(model), x))
    found: list[int] = []
    for name, source in FUNCTION.findall(code):
        found += list(_copies_in(source)) * len(re.findall(rf"^ +{name}\(", code, re.MULTILINE))
    return sorted(found)


def _copies_in(source: str) -> Iterator[int]:
    sizes, loads = {}, {}
    for each in STATEMENT.finditer(source):
        if each["loop"]:
            sizes[each["loop"]] = int(each["size"])
        elif each["value"]:
            loads[each["value"]] = each["load"]
        elif (load := loads.get(each["stored"])) and "tmp" not in load + each["store"]:
            written, read = _addresses((each["store"], load), sizes)
            read = read[np.argsort(written)]
            if len(np.unique(read)) == len(read) and (np.diff(read) < 0).any():
                yield len(read) * ELEMENT_BYTES[re.search(rf"([\w:]+)\* {each['pointer']}\b", source)[1]]


def _addresses(indices: tuple[str, str], sizes: dict[str, int]) -> list[np.ndarray]:
    loops = sorted(set(re.findall(r"x\d+", " ".join(indices))))
    grid = dict(zip(loops, np.meshgrid(*(np.arange(sizes[loop]) for loop in loops), sparse=True), strict=True))
    plain = (re.sub(r"static_cast<int64_t>|c10::|(?<=\d)L", "", index) for index in indices)
    values = [eval(index, {"div_floor_integer": np.floor_divide}, grid) for index in plain]
    return [each.ravel() for each in np.broadcast_arrays(*values)]
