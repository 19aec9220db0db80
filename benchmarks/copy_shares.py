"""The lines whose copies and traffic take most of each model's time as written: copy_shares.py [NAME ...]"""

import os
import sys
from collections import Counter
from importlib.util import find_spec

import torch
from measuring import seconds
from tuning import MODELS
from zoo import example

import layoutlab as ll

LINES = 4


@torch.no_grad()
def row(name: str) -> str:
    model, x = example(name)
    whole = min(seconds(model, x) for _ in range(3))
    with ll.record() as timing:
        model(x)
    shares = Counter()
    for move in (*timing.copies.to_dict("records"), *timing.traffic.to_dict("records")):
        line = next(filter(lambda each: isinstance(each, str), (move.get("library_line"), move["source"])), "")
        shares[f"{move['kind']} at {line}"] += move["seconds"] / whole if move["seconds"] > 0 else 0
    top = "; ".join(f"{share:.1%} {place}" for place, share in shares.most_common(LINES))
    return f"| {name} | {shares.total():.1%} | {top} |"


if __name__ == "__main__":
    os.environ.setdefault("KERAS_BACKEND", "torch")
    torch.set_num_threads(1)
    print("| model | share of its time | the lines that take most |\n|---|---|---|")
    for model_name in sys.argv[1:] or MODELS:
        library = model_name.partition("/")[0]
        print(row(model_name) if find_spec(library) else f"| {model_name} | skipped: no {library} |", flush=True)
