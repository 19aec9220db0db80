"""Random chains of PyTorch ops on tensors with random strides, and what PyTorch really does when it runs them."""

import math
import random
import re
from collections import Counter
from dataclasses import dataclass, field

import torch
import torch.nn.functional as F  # noqa: N812

CL = torch.channels_last
WIDTHS = {"bool": 1, "signed char": 1, "unsigned char": 1, "short int": 2, "c10::Half": 2, "c10::BFloat16": 2}
WIDTHS |= {"float": 4, "int": 4, "double": 8, "long int": 8, "c10::complex<float>": 8, "c10::complex<double>": 16}
WIDTHS |= {"c10::complex<c10::Half>": 4, "c10::Float8_e4m3fn": 1, "c10::Float8_e5m2": 1}


def odd_tensor(rng, shape, kind=None, dtype=torch.float32):
    """A random tensor that is contiguous, channels-last, permuted, or a slice of something larger."""
    rank, kind = len(shape), kind or rng.choice(["plain", "last", "last", "permuted", "sliced"])
    order = rng.sample(range(rank), rank) if kind in ("permuted", "sliced") else list(range(rank))
    if rank > 2 and (kind == "last" or (kind == "sliced" and rng.random() < 0.5)):
        order = [0, *range(2, rank), 1]
    steps = [rng.choice([1, 1, 1, 2]) if kind == "sliced" else 1 for _ in shape]
    whole = torch.rand([shape[a] * steps[a] for a in order]).to(dtype).permute([order.index(a) for a in range(rank)])
    return whole[tuple(slice(None, None, step) for step in steps)]


class Chain(torch.nn.Module):
    """A random model, grown one op at a time. Each op's name is a method of `Ops`."""

    def __init__(self, seed, length, names=None):
        super().__init__()
        torch.manual_seed(seed)
        self.rng, self.steps, self.weights = random.Random(seed), [], torch.nn.ParameterList()
        shape = [self.rng.choice([1, 2, 3, 4, 6, 8]) for _ in range(self.rng.choice([2, 3, 4, 4, 4, 4, 5]))]
        self.inputs = [odd_tensor(self.rng, shape)]
        value = self.inputs[0]
        for _ in range(50 * length):
            name = self.rng.choice(names or OP_NAMES)
            counts = len(self.inputs), len(self.weights)
            try:
                step = getattr(Ops(self, value), name)()
                with torch.no_grad():
                    result = step(value.clone() if name == "in_place" else value, self.inputs)
                assert 0 < result.numel() < 20_000 and 0 < result.dim() < 7  # noqa: PT018
            except (AssertionError, RuntimeError, ValueError, IndexError, NotImplementedError):
                del self.inputs[counts[0] :]
                self.weights = self.weights[: counts[1]]
                continue
            self.steps.append(step)
            value = value if name == "in_place" else result
            if len(self.steps) == length:
                break

    def forward(self, *inputs):
        value = inputs[0]
        for step in self.steps:
            value = step(value, inputs)
        return value


class Ops:
    def __init__(self, chain, x):
        self.chain, self.rng, self.shape, self.rank = chain, chain.rng, list(x.shape), x.dim()
        self.axis, self.spatial = self.rng.randrange(self.rank), self.rank - 2

    def pick(self, *functions):
        function = self.rng.choice(functions)
        return lambda x, inputs: function(x)

    def weight(self, *shape, last=False):
        data, index = torch.rand(shape), len(self.chain.weights)
        self.chain.weights.append(torch.nn.Parameter(data.contiguous(memory_format=CL) if last else data))
        return lambda: self.chain.weights[index]

    def with_other(self, shape, *functions):
        function, index = self.rng.choice(functions), len(self.chain.inputs)
        self.chain.inputs.append(odd_tensor(self.rng, shape))
        return lambda x, inputs: function(x, inputs[index])

    def new_shape(self):
        shape, rest = [], math.prod(self.shape)
        for _ in range(self.rng.randint(1, 3)):
            shape.append(self.rng.choice([size for size in range(1, rest + 1) if rest % size == 0]))
            rest //= shape[-1]
        return [*shape, rest]

    def permute(self):
        order, a, b = self.rng.sample(range(self.rank), self.rank), self.axis, self.rng.randrange(self.rank)
        return self.pick(
            lambda x: x.permute(order), lambda x: x.transpose(a, b), lambda x: x.movedim(a, b), lambda x: x.mT
        )

    def reshape(self):
        shape, a = self.new_shape(), self.axis
        return self.pick(
            lambda x: x.reshape(shape),
            lambda x: x.view(shape),
            lambda x: x.flatten(a),
            lambda x: x.unflatten(a, (2, -1)),
        )

    def squeeze(self):
        a = self.axis
        return self.pick(lambda x: x.unsqueeze(a), lambda x: x.unsqueeze(-1), lambda x: x.squeeze(a), torch.squeeze)

    def piece(self):
        a, lead = self.axis, (slice(None),) * self.axis
        return self.pick(
            *(lambda x, cut=cut: x[(*lead, cut)] for cut in (slice(1, None), slice(None, None, 2), slice(-3, -1), -1)),
            lambda x: x.narrow(a, 1, 1),
            lambda x: x.chunk(2, a)[-1],
            lambda x: x.split(2, a)[-1],
            lambda x: x.tensor_split(2, a)[-1],
            lambda x: x.unbind(a)[-1],
            lambda x: x.unfold(a, 2, 2),
            lambda x: x.diagonal(0, a, -1),
        )

    def expand(self):
        shape = [*[self.rng.choice([1, 2])] * self.rng.randrange(2), *(3 if size == 1 else -1 for size in self.shape)]
        return self.pick(lambda x: x.expand(shape), lambda x: x.repeat([2] * x.dim()))

    def convert(self):
        wanted = self.rng.choice([torch.contiguous_format, {5: torch.channels_last_3d}.get(self.rank, CL)])
        return self.pick(
            lambda x: x.contiguous(memory_format=wanted),
            lambda x: x.to(memory_format=wanted),
            lambda x: x.clone(memory_format=wanted),
            lambda x: x.double().float(),
            torch.clone,
        )

    def unary(self):
        return self.pick(
            *(F.relu, F.gelu, F.silu, F.hardswish, F.leaky_relu, torch.tanh, torch.zeros_like, F.hardtanh, F.softplus),
            lambda x: x * 2,
            lambda x: 1 - x,
            lambda x: x**2,
            lambda x: (x > 0.5).float(),
            lambda x: F.dropout(x, training=False),
        )

    def in_place(self):
        return self.pick(torch.relu_, lambda x: x.mul_(2))

    def binary(self):
        shape = [size if self.rng.random() < 0.8 else 1 for size in self.shape][self.rng.choice([0, 0, 0, 1]) :]
        return self.with_other(
            shape,
            torch.add,
            lambda x, y: y * x,
            torch.maximum,
            lambda x, y: torch.where(y > 0.5, x, y),
            lambda x, y: x.masked_fill(y > 0.5, 0),
        )

    def join(self):
        a = self.axis
        return self.with_other(self.shape, lambda x, y: torch.cat([x, y], a), lambda x, y: torch.stack([x, y], a))

    def along(self):
        a, keep = self.axis, self.rng.random() < 0.5
        return self.pick(
            *(lambda x, f=f: f(x, a, keepdim=keep) for f in (torch.sum, torch.mean, torch.amax, torch.var)),
            *(lambda x, f=f: f(x, a) for f in (torch.softmax, torch.log_softmax, torch.cumsum, F.glu)),
            lambda x: x.max(a, keep)[0],
            lambda x: x.topk(1, a)[0],
            lambda x: x.sort(a)[0],
            lambda x: x.roll(1, a),
            lambda x: x.flip(a),
            lambda x: x.diff(dim=a),
            torch.tril,
        )

    def index(self):
        a = self.axis
        return self.pick(
            lambda x: x[(*(slice(None),) * a, torch.zeros(2, 3, dtype=torch.long))],
            lambda x: x.index_select(a, torch.zeros(2, dtype=torch.long)),
            lambda x: x.gather(a, torch.zeros(x.shape, dtype=torch.long)),
        )

    def distance(self):
        return self.pick(
            F.pdist, lambda x: torch.cdist(x, x, p=1), lambda x: F.unfold(x, 2), lambda x: F.channel_shuffle(x, 2)
        )

    def norm(self):
        channel, last = self.weight(self.shape[1]), self.weight(self.shape[-1])
        return self.pick(
            lambda x: F.layer_norm(x, x.shape[-1:], last()),
            lambda x: F.rms_norm(x, x.shape[-1:], last()),
            lambda x: F.batch_norm(x, channel().detach(), channel().detach()),
            lambda x: F.group_norm(x, 1, channel()),
            lambda x: F.prelu(x, channel()),
            F.instance_norm,
        )

    def conv(self):
        assert 1 <= self.spatial <= 3
        channels, size, transposed = self.shape[1], self.rng.choice([1, 3]), self.rng.random() < 0.2
        groups = self.rng.choice([1, 1, channels])
        lead = (channels, 2) if transposed else (groups * self.rng.choice([1, 2]), channels // groups)
        weight = self.weight(*lead, *[size] * self.spatial, last=self.spatial == 2 and self.rng.random() < 0.4)
        function = getattr(F, f"conv{'_transpose' * transposed}{self.spatial}d")
        return lambda x, inputs: function(x, weight(), padding=size // 2, groups=groups)

    def pool(self):
        assert 1 <= self.spatial <= 3
        size = self.rng.choice([1, 2])
        name = self.rng.choice(["max_pool", "avg_pool", "adaptive_avg_pool", "adaptive_max_pool"])
        return self.pick(lambda x: getattr(F, f"{name}{self.spatial}d")(x, size))

    def resample(self):
        mode = self.rng.choice(["nearest", {1: "linear", 2: "bilinear"}.get(self.spatial, "trilinear"), "bicubic"])
        scale = self.rng.choice([2, 2, 12])
        return self.pick(
            *[lambda x: F.interpolate(x, scale_factor=scale, mode=mode)] * 3,
            lambda x: F.pixel_shuffle(x, 2),
            lambda x: F.pixel_unshuffle(x, 2),
        )

    def pad(self):
        mode = self.rng.choice(["constant", "constant", "reflect", "replicate", "circular"])
        pads = [self.rng.choice([0, 0, 1]) for _ in range(2 * max(self.spatial, 1))]
        return self.pick(lambda x: F.pad(x, pads, mode))

    def linear(self):
        weight, bias = self.weight(16, self.shape[-1]), self.weight(16)
        return self.pick(lambda x: F.linear(x, weight(), bias()), lambda x: F.linear(x, weight()))

    def matmul(self):
        batch = [size if self.rng.random() < 0.8 else 1 for size in self.shape[:-2]][self.rng.choice([0, 0, 1, 3]) :]
        if self.rng.random() < 0.3:
            return self.with_other([*batch, 24, self.shape[-2]], lambda x, y: y @ x)
        return self.with_other([*batch, self.shape[-1], 24], torch.matmul)

    def einsum(self):
        assert self.rank == 4
        equation = self.rng.choice(["bhqd,bhkd->bhqk", "bchw,bdhw->bcd", "bqhd,bkhd->bhqk", "bhqd,bhkd->bkhq"])
        return self.with_other(self.shape, lambda x, y: torch.einsum(equation, x, y))

    def attention(self):
        assert self.rank in (3, 4)
        return self.with_other(self.shape, lambda x, y: F.scaled_dot_product_attention(x, y, y))


OP_NAMES = [name for name in list(vars(Ops))[list(vars(Ops)).index("permute") :] if not name.startswith("_")]


@dataclass
class Observed:
    """A real run of an exported program, node by node."""

    tensors: dict = field(default_factory=dict)
    copied: dict = field(default_factory=dict)
    failed_at: str | None = None


def observe(exported, inputs):
    observed, values = Observed(), {}
    stored, feed = {**exported.state_dict, **exported.constants}, iter(inputs)
    for spec in exported.graph_signature.input_specs:
        values[spec.arg.name] = next(feed) if spec.target is None else stored[spec.target]
    with torch.no_grad(), torch.autograd.profiler.profile(record_shapes=True) as profile:
        for node in exported.graph.nodes:
            if node.op == "call_function":
                args, kwargs = torch.fx.node.map_arg((node.args, node.kwargs), lambda used: values[used.name])
                try:
                    with torch.autograd.profiler.record_function(f"node {node.name}"):
                        values[node.name] = node.target(*args, **kwargs)
                except RuntimeError:
                    observed.failed_at = node.name
                    break
    observed.tensors = {name: value for name, value in values.items() if isinstance(value, torch.Tensor)}
    observed.copied = {label.removeprefix("node "): count for label, count in copied_bytes(profile).items()}
    return observed


def copied_bytes(profile):
    """The bytes copied under each outermost event.

    A copy is a `copy_` between equal dtypes under `clone` or `_to_copy`, or one of a kernel's buffer.
    """
    copied = Counter()
    for event in profile.function_events:
        if event.name != "aten::copy_" or len(set(event.input_dtypes[:2])) > 1 or not event.input_shapes[0]:
            continue
        parents, parent = [], event
        while parent := parent.cpu_parent:
            parents.append(parent.name)
        is_copy = parents and (
            parents[0] in ("aten::clone", "aten::_to_copy") or re.search("upsample|pool.d|pad.d", parents[0])
        )
        if is_copy and not any("pad" in name and "constant" in name for name in parents):
            copied[parents[-1]] += WIDTHS[event.input_dtypes[0]] * math.prod(event.input_shapes[0])
    return copied


def disagreements(plan, observed, heeds_doubts=True):
    """Where a plan differs from a real run, up to the first node that it says it is unsure of."""
    record = plan.to_dict()
    unsure = {entry["at"] for entry in record["unsure"] if heeds_doubts}
    failing = [problem["at"] for problem in record["problems"]]
    makers = {name: node.name for name, node in plan._result.graph.producers.items()}
    assert record["unmodelled"] == {}
    for name, real in observed.tensors.items():
        if makers.get(name) in unsure:
            return
        tensor, owner = record["tensors"][name], observed.tensors.get(record["tensors"][name]["storage"])
        if (tensor["shape"], tensor["strides"]) != (list(real.shape), list(real.stride())):
            yield name, "strides", tensor["strides"], real.stride()
            return
        first = next(other for other in observed.tensors.values() if other.untyped_storage() is real.untyped_storage())
        if owner is not None and (owner is not first or tensor["offset"] != real.storage_offset()):
            yield name, "aliasing", (tensor["storage"], tensor["offset"]), real.storage_offset()
        predicted = sum(c["bytes"] for c in record["copies"] + record["weight_copies"] if c["at"] == makers.get(name))
        if predicted != observed.copied.get(makers.get(name), 0):
            yield name, "copies", predicted, observed.copied.get(makers.get(name), 0)
    if failing[:1] != [observed.failed_at] * (observed.failed_at is not None):
        yield observed.failed_at, "fails", failing, observed.failed_at
