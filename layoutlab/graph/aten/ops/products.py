"""Matrix products, attention, distances, Fourier transforms and recurrent layers."""

from functools import partial

from layoutlab.graph.aten.record import LOGICAL, ON_LOGICAL_ORDER, AtenOp, Lowered, Portable, Xnnpack
from layoutlab.graph.aten.spec import ABSENT, stated
from layoutlab.graph.rules.products import Einsum, Gemm, MatMul
from layoutlab.graph.rules.sequences import dot_product_attention

_PRODUCT = Portable(lowered=Lowered.PRODUCT)
_DENSE_LAYER = Xnnpack(LOGICAL, "stores_right_matrix")

_product = partial(AtenOp, eager="products.matmul", portable=_PRODUCT, delegates=ON_LOGICAL_ORDER)

RECORDS = (
    _product("matmul", lambda call: MatMul(), xnnpack=Xnnpack(LOGICAL, "is_plain_product", ("mm", "bmm"))),
    _product("bmm", lambda call: MatMul(), xnnpack=Xnnpack(LOGICAL)),
    _product("mm", lambda call: Gemm(bias=ABSENT), xnnpack=_DENSE_LAYER),
    _product("addmm", lambda call: Gemm(left=1, right=2, bias=0), xnnpack=_DENSE_LAYER),
    AtenOp(
        "linear",
        lambda call: MatMul(transpose_right=True, bias=call.slot("bias")),
        "products.linear",
        portable=Portable(lowered=Lowered.LINEAR),
        xnnpack=Xnnpack(LOGICAL, "stores_weights"),
        delegates=ON_LOGICAL_ORDER,
        adapter="linear",
    ),
    AtenOp("baddbmm", lambda call: MatMul(1, 2, bias=0), "products.matmul", portable=_PRODUCT),
    AtenOp("addmv", lambda call: MatMul(1, 2, bias=0), "products.matmul"),
    AtenOp("dot mv", lambda call: MatMul(), "products.matmul"),
    AtenOp(
        "einsum",
        lambda call: Einsum(call.get("equation")),
        "products.einsum",
        portable=_PRODUCT,
        is_partly_delegated=True,
    ),
    AtenOp("outer", lambda call: Einsum("i,j->ij"), "pointwise.contiguous_results"),
    AtenOp(
        "scaled_dot_product_attention",
        lambda call: dot_product_attention,
        "attention.attention",
        portable=Portable(mixes=True),
        delegates=ON_LOGICAL_ORDER,
    ),
    AtenOp("_scaled_dot_product_flash_attention_for_cpu", lambda call: dot_product_attention, "attention.fused"),
    # Distances
    AtenOp("cdist _cdist_forward", stated("gather.nd"), "pointwise.distances"),
    AtenOp("pdist", stated("gather.nd"), "pointwise.on_contiguous"),
    AtenOp("_pdist_forward", stated("gather.nd"), "pointwise.pairwise_distances"),
    # Fourier transforms
    AtenOp(
        """_fft_r2c _fft_c2r _fft_c2c fft_fft fft_ifft fft_rfft fft_irfft fft_fft2 fft_ifft2 fft_rfft2 fft_irfft2
        fft_fftn fft_ifftn fft_rfftn fft_irfftn""",
        stated("fourier"),
        "sequences.fourier",
    ),
    AtenOp(
        "fft_hfft fft_hfft2 fft_hfftn fft_ihfft fft_ihfft2 fft_ihfftn", stated("fourier"), "sequences.library_dependent"
    ),
    AtenOp("stft", stated("fourier"), "sequences.spectrogram"),
    # Recurrent layers
    AtenOp("lstm gru rnn_tanh rnn_relu", stated("recurrent"), "sequences.recurrent"),
    AtenOp(
        "lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell mkldnn_rnn_layer",
        stated("recurrent"),
        "sequences.recurrent_cell",
    ),
)
