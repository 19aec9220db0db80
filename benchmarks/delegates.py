"""What `rewrite` writes for XNNPACK, beside the stock lowering and ExecuTorch's opt-in passes: delegates.py [NAME ...]

All are lowered alike, must give equal results, and run on one thread, in turn.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import torch
from helpers.delegate_cases import quantised
from measuring import in_fresh_process
from mobile_models import exported

import layoutlab as ll
from layoutlab.backends.xnnpack.passes import FOR_EXPANDS, FOR_PERMUTES
from layoutlab.runtimes.executorch.lowerings.xnnpack import lower
from layoutlab.runtimes.executorch.sessions import loaded_method, on_threads
from layoutlab.support.benchmark import interleave

# Each with the model that its time is also set beside.
MODELS = {
    "wrapped": None,
    "wrapped, int8": None,
    "pyramid-nhwc": "pyramid-nchw",
    "mobilevit": None,
    "convnext-small": None,
    "mobilenet": None,
    "keras-mobilenet": "mobilenet",
    "keras-resnet": "resnet",
}
STOCK, OPT_IN, REWRITTEN, PEER = "stock", "opt-in", "rewritten", "peer"


def row_for(title: str) -> str:
    name, peer = title.removesuffix(", int8"), MODELS[title]
    original = exported(name)
    (x,), _ = original.example_inputs
    wanted = original.module()(x).detach()  # now, since lowering a program takes its constants away
    with tempfile.TemporaryDirectory() as scratch:
        written = ll.rewrite(ll.assign(ll.load(original), "xnnpack"), Path(scratch) / "m.pt2", verify=False)
        programs = [original, torch.export.load(written.path)]
    if title != name:
        programs = [quantised(each.module(), x) for each in programs]
    lowered = {STOCK: lower(programs[0]), REWRITTEN: lower(programs[1])}
    if not name.startswith("keras"):  # there the stock program fails with any passes
        lowered[OPT_IN] = lower(programs[0], FOR_EXPANDS + FOR_PERMUTES)
    with on_threads(1):
        runs = {key: partial(loaded_method(each.pte), [x]) for key, each in lowered.items()}
        if peer is not None:
            other = exported(peer)
            runs[PEER] = partial(loaded_method(lower(other).pte), other.example_inputs[0])
        raced = interleave(runs, 8, least_rounds=30)
        errors = {key: float((runs[key]()[0] - wanted).norm() / wanted.norm()) for key in raced.times if key != PEER}
    # Quantised apart, the two are different models, so the rewrite need only be about as near the float one.
    assert errors[REWRITTEN] <= (1.05 * errors[STOCK] if title != name else 1e-3), errors
    speeds = [
        f"{raced.speedup(REWRITTEN, over=key).ratio:.2f}" if key in raced.times else "fails" if key in lowered else ""
        for key in (STOCK, OPT_IN)
    ]
    beside = f"{raced.speedup(REWRITTEN, over=PEER).ratio:.2f} of {peer}" if peer else ""
    copies = f"{len(lowered[STOCK].copies)} → {len(lowered[REWRITTEN].copies)}"
    return f"| {' | '.join([title, copies, f'{raced.seconds(REWRITTEN) * 1e3:.1f}', *speeds, beside])} |"


if __name__ == "__main__":
    print(
        "| model | copies, observed | rewritten, ms | over stock | over the opt-in passes | speed |\n"
        + "|---" * 6
        + "|"
    )
    for model in sys.argv[1:] or MODELS:
        print(in_fresh_process(row_for, model), flush=True)
