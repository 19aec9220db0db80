"""Fused ops of sequence models: attention, rotary embeddings, recurrent layers and spectrograms."""

from dataclasses import dataclass

from layoutlab.graph.call import Call, InvalidNodeError, Operand, UndecidedError
from layoutlab.graph.signature import Labels, Output, Signature, labels
from layoutlab.tensor.sizes import Size


@dataclass(frozen=True)
class Attention:
    """The rule of ONNX's Attention.

    Operands: query, key, value, mask, past key, past value. Results: output, present key and value, scores.

    With four axes the heads have their own; with three they are folded into the features, and counted here.
    """

    query_heads: int | None = None
    key_heads: int | None = None

    def __call__(self, call: Call) -> Signature:
        rank = call.rank(0, least=3)
        query, key, value = (call.shape(index, rank) for index in range(3))
        sizes: dict[str, Size | None]
        operands: list[Labels | None]
        result: Labels
        if rank == 4:
            operands = [("b", "h", "q", "d"), ("b", "g", "s", "d"), ("b", "g", "s", "e")]
            result, sizes = ("b", "h", "q", "e"), {}
        elif rank == 3 and self.query_heads and self.key_heads:
            operands = [("b", "q", "hd"), ("b", "s", "gd"), ("b", "s", "ge")]
            result = ("b", "q", "he")
            sizes = {"h": self.query_heads, "g": self.key_heads}
            sizes |= {"d": key[2] // self.key_heads, "e": value[2] // self.key_heads}
            sizes["he"] = value[2] // self.key_heads * self.query_heads
            call.same(query[2] // self.query_heads, key[2] // self.key_heads, "the head sizes of query and key")
        else:
            raise InvalidNodeError("it needs four axes, or three and the numbers of heads")
        mask = labels(call.rank(3), "mask") if call.has(3) else None
        operands += [mask, ("b", "g", "past", "d"), ("b", "g", "past", "e")]
        sizes["all"] = key[-2] + (call.shape(4, 4)[2] if call.has(4) else 0)
        results = [
            Output(result, call.dtype(), sizes),
            Output(("b", "g", "all", "d"), call.dtype(), sizes),
            Output(("b", "g", "all", "e"), call.dtype(Operand(2)), sizes),
            Output(("b", "h", "q", "all"), call.dtype(), sizes),
        ]
        return Signature("attention", operands, results, {"features": ("d", "e", "hd", "gd", "ge", "he")})


def rotary_embedding(call: Call) -> Signature:
    """The first operand, with pairs of features rotated by angles from the others."""
    operands = [labels(call.rank(i), f"t{i}_") if call.has(i) else None for i in range(1, len(call.names))]
    axes = labels(call.rank(0, least=3))
    return Signature("rotary", [axes, *operands], [Output(axes, call.dtype())], {"features": axes[-1:]})


@dataclass(frozen=True)
class Recurrent:
    """RNN, GRU and LSTM. Operands: input, weights, recurrent weights, bias, lengths, first hidden and cell states."""

    batch_first: bool = False

    def __call__(self, call: Call) -> Signature:
        call.shape(2, 3)
        steps, state = ("t", "b", "i"), ("r", "b", "h")
        outputs = ("t", "r", "b", "h")
        if self.batch_first:
            steps, state, outputs = ("b", "t", "i"), ("b", "r", "h"), ("b", "t", "r", "h")
        operands = [steps, ("r", "gates", "i"), ("r", "gates", "h"), ("r", "biases"), ("b",), state, state, ("r", "p")]
        results = [Output(axes, call.dtype()) for axes in (outputs, state, state)]
        return Signature("recurrent", operands, results, {"features": ("i", "h")})


@dataclass(frozen=True)
class Spectrogram:
    """A short-time Fourier transform. Operands: signal, frame step, window, frame length."""

    one_sided: bool

    def __call__(self, call: Call) -> Signature:
        signal, step = call.shape(0), call.size(Operand(1))
        length = call.shape(2, 1)[0] if call.has(2) else call.size(Operand(3))
        if len(signal) not in (2, 3) or length is None:
            raise UndecidedError
        frames = None if step is None else call.at_least((signal[1] - length) // step + 1, 1, "the number of frames")
        sizes = {"frame": frames, "bin": length // 2 + 1 if self.one_sided else length, "complex": 2}
        output = Output(("b", "frame", "bin", "complex"), call.dtype(), sizes)
        return Signature("fourier", [("b", "sample", "part")[: len(signal)]], [output])


def dot_product_attention(call: Call) -> Signature:
    """The rule of scaled dot-product attention.

    Query, key, value and mask, with any leading axes. Key and value may have fewer heads than the query.
    """
    lead = labels(call.rank(0, least=2) - 2, "b")
    theirs = [labels(call.rank(index, least=2) - 2, f"t{index}_") for index in (1, 2)]
    operands = [(*lead, "q", "d"), (*theirs[0], "s", "d"), (*theirs[1], "s", "e")]
    operands += [labels(call.rank(index), "mask") for index in call.present[3:]]
    sizes = _broadcast_lead(call)
    lead = tuple(sizes) or lead
    results = [Output((*lead, "q", "e"), call.dtype(), sizes), Output((*lead, "q"), call.dtype(), sizes)]
    return Signature("attention", operands, results, {"features": ("d", "e")})


def _broadcast_lead(call: Call) -> dict[str, Size | None]:
    """The result's leading axes, if the query's are broadcast against those of the key and the value."""
    leads = [call.shape(index)[:-2] for index in range(3)]
    rank = max(map(len, leads))
    padded = [(*(1,) * (rank - len(lead)), *lead) for lead in leads]
    widest = tuple(next((size for size in sizes if size != 1), 1) for sizes in zip(*padded, strict=True))
    return {} if widest == tuple(leads[0]) else dict(zip(labels(rank, "wide"), widest, strict=True))
