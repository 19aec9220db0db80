"""Random edits of a plan."""

import contextlib

import layoutlab as ll


def random_edits(plan, rng, count):
    """Pins on tensors and operands, set, changed and lifted. Those that the target refuses are left out."""
    typed = plan._result.graph
    tensors = sorted(typed.essential_axes.keys() - typed.fused)
    for _ in range(count):
        tensor = rng.choice(tensors)
        readers = [node for node in typed.readers[tensor] if tensor in node.operands]
        key = (readers[0].name, readers[0].operands.index(tensor)) if readers and rng.random() < 0.3 else tensor
        rank = len(typed.types[tensor].shape)
        edit = (rng.choice(list(plan.pins)), None) if plan.pins and rng.random() < 0.25 else None
        with contextlib.suppress(ll.LayoutLabError):
            plan = plan.pin(*edit or (key, rng.sample(range(rank), rank)))
            yield plan
