"""The `torch` target beside real runs of every sample in PyTorch's OpInfo, with permuted and strided inputs.

PYTHONPATH=tests python benchmarks/opinfo_sweep.py [--seed N] [ENTRY ...]
"""

import argparse
import sys
from collections import Counter

from helpers.opinfo import entries, real_calls
from helpers.real_calls import verdict
from tqdm import tqdm

VERDICTS = ("right", "flagged", "unmodelled", "wrong")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="ENTRY")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    by_op: dict[str, Counter[str]] = {}
    for entry in tqdm([each for each in entries() if each.name in options.names or not options.names], disable=None):
        for real in real_calls(entry, options.seed):
            found, cause = verdict(real)
            counts = by_op.setdefault(real.op, Counter())
            counts[found] += 1
            if found == "wrong" and counts[found] <= 2:
                tqdm.write(f"{entry.name}: {real}: {cause}")
    calls = sum(by_op.values(), Counter[str]())
    ops = Counter(max(counts, key=VERDICTS.index) for counts in by_op.values())
    print("| | calls | ATen overloads, by their worst call |\n|---|--:|--:|")
    for name in VERDICTS:
        print(f"| {name} | {calls[name]:,} | {ops[name]:,} |")
    return 1 if calls["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
