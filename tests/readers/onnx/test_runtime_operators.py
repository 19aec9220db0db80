"""ONNX Runtime's own operators, each against a real run."""

import re

import numpy as np
import onnx
import pytest
from helpers.models import assert_shapes_match_runs, run_all
from helpers.short_models import built, runs_of
from onnxruntime.capi._pybind_state import get_all_operator_schema, get_all_opkernel_def

import layoutlab as ll
from layoutlab.readers.onnx.runtime_operators import RUNTIME_DOMAINS

_SCALES = "float s = {0.5}, uint8 z = {3}"
_TOTAL = """tl = Shape<start=1, end=2>(x)  pl = Shape<start=2, end=3>(past)  sum = Add(tl, pl)  total = Cast<to=6>(sum)
    less = Sub(sum, one)  last = Cast<to=6>(less)  nl = Shape<end=1>(x)  lengths = Expand(last, nl)"""
_TOKENS, _IMAGE, _BYTES = "float[n,t,32] x", "float[n,4,t,9] x", "uint8[n,t,9,4] x"

# The inputs, the constants and the nodes.
CASES = {
    "old_elementwise": (_IMAGE, "", "a = Affine(x) b = ParametricSoftplus<alpha=1.0, beta=1.0>(a) c = Scale(b) "
                        "d = ScaledTanh<alpha=1.0, beta=1.0>(c) y = ImageScaler<bias=[1.0,2.0,3.0,4.0]>(d)"),
    "old_slices": (_IMAGE, "int64[1] one = {1}, int64[1] end = {-1}, int64[1] two = {2}",
                   "a = Crop<border=[1,0,2,1]>(x) b = Crop<border=[1,1,0,0], scale=[2,3]>(x) "
                   "y = DynamicSlice(x, one, end, two)"),
    "activations": (_TOKENS, "", "a = ms.Gelu(x) b = ms.BiasGelu(a, w32) c = ms.FastGelu(b, w32) d = ms.QuickGelu(c) "
                    "e = ms.ScaledSiLU(d) f = ms.Trilu(e) y = ms.MurmurHash3(f)"),
    "norms": (_TOKENS, "", "a, , , sum = ms.SkipLayerNormalization(x, x, w32, w32) "
              "b, , , sum2 = ms.SkipSimplifiedLayerNormalization(a, x, w32) c = SimplifiedLayerNormalization(b, w32) "
              "d = ms.GatedRMSNorm(c, w8, x) y = ms.BranchwiseRMSNorm<num_branches=4>(d, w8)"),
    "gates": (f"{_TOKENS}, float[n,t,1] gate", "", "y = ms.GatedAdd(x, x, gate) "
              "decay, beta = ms.LinearAttentionGate(x, w32, w32, x)"),
    "embedding": ("int32[n,t] ids", "", "y, lengths, sum = ms.EmbedLayerNormalization(ids, ids, w9x32, w20x32, w2x32, "
                  "w32, w32, ids)"),
    "quantised_embedding": ("int32[n,t] ids", _SCALES, "q = QuantizeLinear(w20x32, s, z) g = QuantizeLinear(w32, s, z) "
                            "y, lengths = ms.QEmbedLayerNormalization(ids, ids, q, q, q, g, g, ids, s, s, s, s, s, "
                            "z, z, z, z, z)"),
    "attention": (f"{_TOKENS}, float[2,n,4,p,8] past", _SCALES,
                  "a = ms.Attention<num_heads=2, qkv_hidden_sizes=[16,16,64]>(x, w32x96, w96) "
                  "y, present = ms.Attention<num_heads=4, unidirectional=1>(x, w32x96, w96, , past) "
                  "q = QuantizeLinear(x, s, z) wq = QuantizeLinear(w32x96, s, z) "
                  "b, kept = ms.QAttention<num_heads=4>(q, wq, w96, s, s, , z, z, past)"),
    "multi_head": (f"{_TOKENS}, float[n,4,p,8] past, float[n,p,32] k, float[n,p,16] v", "",
                   "a = ms.MultiHeadAttention<num_heads=4>(x, k, v) "
                   "b = ms.MultiHeadAttention<num_heads=4>(x, past, past) "
                   "y, keys, values = ms.MultiHeadAttention<num_heads=4>(x, x, x, , , , past, past)"),
    "masked_decoder": ("float[n,1,32] x, float[n,4,p,8] past", "int32[1] used = {2}",
                       "y, keys, values = ms.DecoderMaskedMultiHeadAttention<num_heads=4, past_present_share_buffer=1>"
                       "(x, x, x, , , past, past, used)"),
    "grouped": ("float[1,t,32] x, float[1,t,16] k, float[1,t,64] all, float[1,2,p,8] past", "int64[1] one = {1}",
                f"{_TOTAL} y, keys, values = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2>"
                "(x, k, k, past, past, lengths, total) "
                "a, b, c = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2>(all, , , past, past, lengths, total)"),
    "grouped_in_a_long_cache": ("float[1,1,32] x, float[1,1,16] k, float[1,2,p,8] past",
                                "int32[1] lengths = {1}, int32 total = {2}",
                                "y, keys, values = ms.GroupQueryAttention<num_heads=4, kv_num_heads=2>"
                                "(x, k, k, past, past, lengths, total)"),
    "linear": (f"{_TOKENS}, float[n,t,16] k, float[n,t,6] v", "",
               'y, state = ms.LinearAttention<q_num_heads=4, kv_num_heads=2, update_rule="linear">(x, k, v)'),
    "rotary": (f"{_TOKENS}, int64[n,t] at, int64[3,n,t] at3", "", "y = ms.RotaryEmbedding(x, at, w20x4, w20x4) "
               "a = ms.MRotaryEmbedding<mrope_section=[2,1,1], num_heads=4>(x, at3, w20x4, w20x4)"),
    "lstm": (_TOKENS, _SCALES + ", float[1] s1 = {1}, uint8[1] z1 = {0}",
             "w = QuantizeLinear(w1x32x12, s, z) r = QuantizeLinear(w1x3x12, s, z) "
             "y, h, c = ms.DynamicQuantizeLSTM<hidden_size=3>(x, w, r, , , , , , s1, z1, s1, z1)"),
    "experts": (f"{_TOKENS}", "int64[2] rows = {-1,32}", "flat = Reshape(x, rows) routes = MatMul(flat, w32x2) "
                'y = ms.MoE<k=1, activation_type="relu">(x, routes, w2x8x32, , w2x32x8)'),
    "transposing": ("float[n,4,t,8] x, float[t,n,4,8] late", "",
                    "a = ms.FusedMatMul<transB=1>(x, x) b = ms.FusedMatMul<transA=1>(x, x) "
                    "c = ms.FusedMatMul<transBatchA=1, transB=1>(late, x) "
                    "d = ms.FusedMatMul<transBatchA=1, transA=1, transBatchB=1>(late, late) "
                    "e = ms.FusedMatMul<transB=1>(x, w8) y = ms.TransposeMatMul<transB=1>(x, w3x8)"),
    "quantised_products": (_TOKENS, _SCALES, "q = ms.QuantizeLinear(x, s, z) wq = QuantizeLinear(w32x6, s, z) "
                           "a = ms.DynamicQuantizeMatMul(x, wq, s, z) b = ms.MatMulIntegerToFloat(q, wq, s, s, z, z) "
                           "i = Cast<to=5>(x) wi = Cast<to=5>(w32x6) c = ms.MatMulInteger16(i, wi) "
                           "packed = Cast<to=2>(w6x1x16) y = ms.MatMulNBits<K=32, N=6, block_size=32>(x, packed, w6) "
                           "run = Cast<to=2>(w96) "
                           "d = ms.MatMulBnb4<K=32, N=6, block_size=32, quant_type=1>(x, run, w6)"),
    "matrices": ("float[n,8] x, float[t,8] other", _SCALES, 'a = ms.FusedGemm<transB=1, activation="Relu">(x, other) '
                 "q = QuantizeLinear(x, s, z) b = ms.QGemm<transA=1>(q, s, z, q, s, z) y = ms.CDist(x, other) "
                 "square = ms.FusedMatMul<transB=1>(x, x) c = ms.Inverse(square)"),
    "quantised_elementwise": (_BYTES, _SCALES, "a = ms.QLinearAdd(x, s, z, x, s, z, s, z) "
                              "b = ms.QLinearMul(a, s, z, x, s, z, s, z) c = ms.QLinearSigmoid(b, s, z, s, z) "
                              "d = ms.QLinearLeakyRelu(c, s, z, s, z) e = ms.QLinearSoftmax<opset=13>(d, s, z, s, z) "
                              "is = Less(x, e) f = ms.QLinearWhere(is, x, s, z, e, s, z, s, z) "
                              "g = ms.QLinearConcat<axis=1>(s, z, f, s, z, x, s, z) y = ms.DequantizeLinear(g, s, z)"),
    "channels_last": (_BYTES, _SCALES, "k = QuantizeLinear(w6x4x3x2, s, z) "
                      "a = ms.QLinearConv<channels_last=1, strides=[1,2]>(x, s, z, k, s, z, s, z) "
                      "b = ms.NhwcMaxPool<kernel_shape=[2,3], strides=[2,1]>(x) "
                      "c = ms.QLinearAveragePool<channels_last=1, kernel_shape=[3,2]>(x, s, z, s, z) "
                      "d = ms.QLinearAveragePool<kernel_shape=[3,2]>(x, s, z, s, z) "
                      "y = ms.QLinearGlobalAveragePool<channels_last=1>(x, s, z, s, z)"),
    "convolutions": (_IMAGE, "int64[4] pads = {1,0,0,1}", 'a = ms.FusedConv<activation="Relu">(x, w6x4x3x2) '
                     'b = ms.FusedConv<activation="Relu">(x, w6x4x3x2, w6, a) mask = Cast<to=6>(x) '
                     "c = ms.MaxpoolWithMask<kernel_shape=[2,2]>(x, mask) "
                     "y = ms.ConvTransposeWithDynamicPads<strides=[2,2]>(b, w6x4x3x2, pads)"),
    "causal": ("float[n,4,t] x", "", "y, state = ms.CausalConvWithState<dilation=2>(x, w4x1x3)"),
    "sampling": (_IMAGE, "int32[2] which = {0,0}, int32[2] crop = {3,5}", "y = ms.CropAndResize(x, w2x4, which, crop) "
                 "grid = MatMul(x, w9x2) a = ms.GridSample(x, grid)"),
    "pieces": (_TOKENS, "int64[6] pads = {0,1,2,0,3,0}, int32 axis = {-2}, int64[2,1] at = {0,0}, int64 one = {1}",
               "a = ms.Pad(x, pads) b = ms.ExpandDims(x, axis) c = ms.GatherND(x, at) size = Size(x) "
               "d = ms.Range(one, size) y = ms.UnfoldTensor<dim=1, size=3, step=2>(x)"),
    "quantised_gather": ("int64[n,t] ids", "", "table = Cast<to=2>(w5x16) "
                         "y = ms.GatherBlockQuantized<block_size=16>(table, ids, w5x2) "
                         "a = ms.GatherBlockQuantized<block_size=16, bits=8>(table, ids, w5x1)"),
    "repeats": ("int64[n,t] ids, float[n,7] scores", "", "y = ms.NGramRepeatBlock<ngram_size=2>(ids, scores)"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_shapes_match_real_runs(name):
    proto = built(*CASES[name], opset=9 if name.startswith("old") else 21)
    assert_shapes_match_runs(proto, *runs_of(proto))
    for target in ("onnx", "nhwc", "onednn"):
        assert ll.assign(ll.load(proto), target, "optimal").to_dict()["problems"] == []


def test_every_rule_is_for_an_op_that_onnx_runtime_has():
    schemas = {(schema.domain, schema.name) for schema in get_all_operator_schema()}
    assert {(domain, op) for domain, rows in RUNTIME_DOMAINS.items() for op in rows} <= schemas


def test_every_fused_op_with_a_rule_and_a_kernel_is_run_here():
    kernels = {kernel.op_name for kernel in get_all_opkernel_def() if kernel.domain == "com.microsoft"}
    run = {op for _, _, nodes in CASES.values() for op in re.findall(r"ms\.(\w+)", nodes)}
    assert (kernels & RUNTIME_DOMAINS["com.microsoft"].keys()) - run <= {"QMoE", "SparseAttention", "NhwcFusedConv"}


_K = "w4x4x3x2"
CHANNELS_FIRST = [
    f"y = Conv<strides=[1,2]>(x, {_K})",
    f"y = ConvTranspose<strides=[1,2]>(x, {_K})",
    "y, i = MaxPool<kernel_shape=[2,3]>(x)",
    "y = AveragePool<kernel_shape=[2,3], strides=[2,2]>(x)",
    "y = LpPool<kernel_shape=[2,3]>(x)",
    "y = GlobalAveragePool(x)",
    "y = GlobalMaxPool(x)",
    "y = BatchNormalization(x, w4, w4, w4, w4)",
    "y = InstanceNormalization(x, w4, w4)",
    "y = LRN<size=3>(x)",
    "y = DepthToSpace<blocksize=2>(x)",
    "y = GridSample(x, w3x5x6x2)",
]


@pytest.mark.parametrize("node", CHANNELS_FIRST)
def test_the_channels_last_domain_gives_what_channels_first_does(node):
    """It has no CPU kernels, so the judge is a run of the op that it is defined by."""
    real = run_all(built("float[3,4,8,9] x", "", node), {})
    turned = built("float[3,8,9,4] x", "", node.replace(" = ", " = com.ms.internal.nhwc.", 1))
    turned.opset_import.append(onnx.helper.make_opsetid("com.ms.internal.nhwc", 21))
    plan = ll.assign(ll.load(turned), "nhwc").to_dict()
    assert (plan["problems"], plan["unmodelled"]) == ([], {})
    for name, array in real.items():
        assert plan["tensors"][name]["shape"] == list(np.moveaxis(array, 1, -1).shape)
    assert all(copy["tensor"] != "x" for copy in plan["copies"])
