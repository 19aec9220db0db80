"""Each delegate's modelled copies beside those of its real lowering, before and after a rewrite, on six small models.

delegate_counts.py [--record] [TARGET ...] fails where a real lowering differs from the recorded one, which the tests
hold the models to. `make delegates` runs it with every package that it needs.
"""

import json
import sys
from pathlib import Path

from helpers.delegate_models import MODELS, exported_model

import layoutlab as ll
from layoutlab.runtimes.executorch.delegated import has_fewer, rewrites_of
from layoutlab.runtimes.executorch.toolchains import TOOLCHAINS

RECORDED = Path(__file__).parents[1] / "tests/fixtures/delegate_counts.json"
TARGETS = ("xnnpack", "arm-tosa", "vulkan", "coreml", "qnn", "mps")


def counts_on(target: str) -> dict[str, dict[str, int]]:
    """All of a delegate's lowerings share one process."""
    programs, modelled = {}, {}
    for name in MODELS:
        graph = ll.load(exported := exported_model(name))
        modelled[name] = len(ll.assign(graph, target, "current")._result.all_copies)
        programs[name] = [exported, *(each for each, _ in rewrites_of(ll.assign(graph, target)._result, exported, []))]
    jobs = [(program, ()) for forms in programs.values() for program in forms]
    lowerings, counts = iter(TOOLCHAINS[target].lower_each(jobs)), {}
    for name, forms in programs.items():
        old, *new = (next(lowerings) for _ in forms)
        for error in (each for each in (old, *new) if isinstance(each, Exception)):
            raise error
        best = min((each for each in new if has_fewer(each, old)), key=lambda each: each.copy_bytes, default=old)
        counts[name] = {"modelled": modelled[name], "observed": len(old.copies), "rewritten": len(best.copies)}
        counts[name] |= {"permutes": old.permutes, "permutes_rewritten": best.permutes}
    return counts


if __name__ == "__main__":
    recorded, differs = json.loads(RECORDED.read_text()) if RECORDED.exists() else {}, False
    print(f"| | {' | '.join(MODELS)} |\n{'|---' * (len(MODELS) + 1)}|")
    for delegate in [name for name in sys.argv[1:] if name != "--record"] or TARGETS:
        found = counts_on(delegate)
        cells = (f"{each['modelled']}, {each['observed']} → {each['rewritten']}" for each in found.values())
        print(f"| `{delegate}` | {' | '.join(cells)} |", flush=True)
        differs |= recorded.get(delegate) != found
        recorded[delegate] = found
    if "--record" in sys.argv:
        RECORDED.write_text(json.dumps(recorded, indent=1) + "\n")
    elif differs:
        sys.exit(f"The counts differ from those in {RECORDED.name}.")
