"""The name of this machine's processor, which every time is stated with."""

import platform
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def machine_name() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine() or "an unknown processor"
