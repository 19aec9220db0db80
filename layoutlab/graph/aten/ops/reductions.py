"""The ops that work along axes: reductions, softmaxes, scans, sorts, layer norms and losses."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    EITHER,
    LOGICAL,
    NHWC,
    ON_LOGICAL_ORDER,
    AtenOp,
    Delegates,
    Family,
    Portable,
    Takes,
    Xnnpack,
)
from layoutlab.graph.aten.rules import arithmetic, training
from layoutlab.graph.aten.spec import along

_FOLLOWS = Portable(Takes.FIRST_LIKE_RESULTS)
_MISREADS = Portable(Takes.ANYTHING, misreads="always")
_DELEGATED = Delegates(arm=LOGICAL, vulkan=EITHER, coreml=LOGICAL, qnn=EITHER)

_reduction = partial(AtenOp, rule=arithmetic.reduction, eager="pointwise.reduce", portable=_FOLLOWS)
_softmax = partial(
    AtenOp,
    rule=along("softmax"),
    eager="pointwise.softmax",
    family=Family.SOFTMAX,
    delegates=ON_LOGICAL_ORDER,
    adapter="dim",
)

RECORDS = (
    _reduction("all any count_nonzero mode nanmean nansum norm std_mean"),
    _reduction("linalg_vector_norm logsumexp var_mean", adapter="reduction"),
    _reduction("amax amin", delegates=_DELEGATED, adapter="reduction"),
    _reduction("sum", portable=replace(_FOLLOWS, legalised="always"), delegates=_DELEGATED, adapter="reduction"),
    _reduction(
        "mean",
        portable=replace(_FOLLOWS, legalised="has_axes"),
        xnnpack=Xnnpack(NHWC, "is_global_mean"),
        delegates=replace(_DELEGATED, mps=LOGICAL),
        adapter="reduction",
    ),
    _reduction("prod", portable=Portable(Takes.ANYTHING)),
    _reduction("std", portable=Portable(Takes.ANYTHING), adapter="reduction"),
    _reduction("var", portable=Portable(Takes.ANYTHING), delegates=Delegates(arm=LOGICAL), adapter="reduction"),
    _reduction(
        "max",
        eager="pointwise.extreme",
        xnnpack=Xnnpack(NHWC, "reduces_an_image", fails="maximum_along"),
        adapter="given_dim",
    ),
    _reduction("min", eager="pointwise.extreme", adapter="given_dim"),
    _reduction("aminmax", eager="pointwise.extreme"),
    _reduction("argmax argmin", eager="pointwise.place_of_extreme", delegates=_DELEGATED, adapter="given_dim"),
    _reduction("median nanmedian", eager="pointwise.median"),
    _reduction("kthvalue", eager="pointwise.kth_value"),
    _reduction("linalg_norm", eager="pointwise.norm"),
    _softmax("softmax _softmax", portable=_FOLLOWS, xnnpack=Xnnpack(EITHER, "is_along_last_axis", ("_softmax",))),
    _softmax("log_softmax _log_softmax", portable=_MISREADS),
    _softmax("_safe_softmax"),
    # Scans and sorts
    AtenOp(
        "cumsum",
        along("scan"),
        "pointwise.contiguous_results",
        portable=_FOLLOWS,
        delegates=Delegates(arm=LOGICAL),
        adapter="dim",
    ),
    AtenOp("cumprod logcumsumexp", along("scan"), "pointwise.contiguous_results"),
    AtenOp("cummax cummin", arithmetic.along_one("scan"), "pointwise.contiguous_results"),
    AtenOp("sort argsort", arithmetic.along_one("sort"), "pointwise.like_first"),
    AtenOp("topk", arithmetic.top_k, "pointwise.contiguous_results", portable=_MISREADS),
    # Norms of the last axes
    AtenOp(
        "layer_norm",
        arithmetic.layer_norm,
        "pointwise.on_contiguous",
        portable=_MISREADS,
        delegates=replace(ON_LOGICAL_ORDER, vulkan=EITHER),
        adapter="last_axes",
    ),
    AtenOp("native_layer_norm", arithmetic.layer_norm, "pointwise.on_contiguous", portable=_MISREADS),
    AtenOp(
        "rms_norm",
        arithmetic.layer_norm,
        "images.rms_norm",
        portable=Portable(mixes=True),
        is_partly_delegated=True,
        adapter="last_axes",
    ),
    # Losses
    AtenOp("mse_loss l1_loss smooth_l1_loss huber_loss", training.pointwise_loss, "losses.pointwise_loss"),
    AtenOp("binary_cross_entropy", training.pointwise_loss, "losses.binary_cross_entropy"),
    AtenOp("binary_cross_entropy_with_logits", training.pointwise_loss, "losses.loss_of_logits"),
    AtenOp("kl_div", training.pointwise_loss, "losses.led_by_target"),
    AtenOp("cross_entropy_loss", training.class_loss("softmax"), "losses.cross_entropy"),
    AtenOp(
        "nll_loss nll_loss_nd nll_loss2d nll_loss_forward nll_loss2d_forward",
        training.class_loss("reduction"),
        "losses.class_loss",
    ),
)
