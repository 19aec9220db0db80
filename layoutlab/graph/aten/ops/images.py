"""Convolutions, channel norms, pools and resampling."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    EITHER,
    LOGICAL,
    NHWC,
    ON_IMAGES,
    ON_LOGICAL_ORDER,
    AtenOp,
    Delegates,
    Family,
    Lowered,
    Portable,
    Takes,
    Xnnpack,
)
from layoutlab.graph.aten.rules import images
from layoutlab.graph.rules.reductions import Along
from layoutlab.graph.rules.resampling import grid_sample

_CONTIGUOUS = Portable(Takes.CONTIGUOUS)
_EITHER_FORMAT = Portable(Takes.EITHER_FORMAT)
_LEGALISED = Portable(Takes.CONTIGUOUS, legalised="always")
_RESIZES = replace(ON_IMAGES, mps=None)

_pool = partial(AtenOp, rule=images.pool, eager="images.pool")
_adaptive_pool = partial(_pool, rule=images.adaptive_pool)
_upsample = partial(AtenOp, rule=images.upsample, eager="images.upsample", portable=_EITHER_FORMAT)
_grid_sample = partial(AtenOp, rule=lambda call: grid_sample, eager="pointwise.contiguous_results")

RECORDS = (
    AtenOp(
        "convolution _convolution conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
        images.convolution,
        "convolutions.forward",
        family=Family.CONVOLUTION,
        portable=Portable(Takes.FIRST_LIKE_RESULTS, most_axes=4),
        xnnpack=Xnnpack(NHWC, "is_plain_convolution", ("convolution",)),
        delegates=ON_IMAGES,
    ),
    # Norms
    AtenOp(
        """batch_norm native_batch_norm _native_batch_norm_legit _native_batch_norm_legit_no_training
        _native_batch_norm_legit_functional _batch_norm_no_update _batch_norm_with_update""",
        images.channel_norm,
        "images.batch_norm",
        family=Family.BATCH_NORM,
        portable=_CONTIGUOUS,
        xnnpack=Xnnpack(NHWC, "is_plain_batch_norm", ("_native_batch_norm_legit_no_training",)),
        delegates=replace(ON_IMAGES, arm=EITHER),
    ),
    AtenOp(
        "group_norm",
        images.channel_norm,
        "images.group_norm",
        portable=_CONTIGUOUS,
        delegates=replace(ON_IMAGES, arm=LOGICAL, mps=None),
    ),
    AtenOp("native_group_norm", images.channel_norm, "images.native_group_norm", portable=_CONTIGUOUS),
    AtenOp(
        "instance_norm",
        images.channel_norm,
        "images.instance_norm",
        portable=Portable(clones_operand=True),
        is_partly_delegated=True,
        delegates=Delegates(qnn=NHWC),
    ),
    # Pools
    _pool(
        "max_pool2d",
        portable=_EITHER_FORMAT,
        xnnpack=Xnnpack(NHWC, "leaves_no_gaps", fails="max_pool"),
        delegates=ON_IMAGES,
    ),
    _pool("max_pool2d_with_indices", portable=_EITHER_FORMAT),
    _pool(
        "avg_pool2d",
        portable=_LEGALISED,
        xnnpack=Xnnpack(NHWC, "ignores_padding", fails="average_pool"),
        delegates=ON_IMAGES,
    ),
    _pool("avg_pool1d max_pool1d", is_partly_delegated=True),
    _pool("avg_pool3d max_pool1d_with_indices max_pool3d max_pool3d_with_indices"),
    _adaptive_pool(
        "adaptive_avg_pool2d",
        portable=_LEGALISED,
        xnnpack=Xnnpack(NHWC, "is_global_pool", ("mean",)),
        delegates=replace(ON_LOGICAL_ORDER, vulkan=EITHER, qnn=NHWC),
    ),
    _adaptive_pool("_adaptive_avg_pool2d", portable=_LEGALISED),
    _adaptive_pool(
        """adaptive_avg_pool1d adaptive_avg_pool3d _adaptive_avg_pool1d _adaptive_avg_pool3d
        adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d"""
    ),
    # Resampling
    _upsample("upsample_bilinear2d", xnnpack=Xnnpack(NHWC, "is_static"), delegates=_RESIZES),
    _upsample("upsample_nearest2d", delegates=_RESIZES),
    _upsample("_upsample_bilinear2d_aa"),
    _upsample(
        """upsample_nearest1d upsample_nearest3d _upsample_nearest_exact1d _upsample_nearest_exact2d
        _upsample_nearest_exact3d upsample_linear1d upsample_bicubic2d upsample_trilinear3d _upsample_bicubic2d_aa""",
        portable=Portable(mixes=True),
    ),
    AtenOp(
        "pixel_shuffle pixel_unshuffle",
        images.shuffle,
        "images.shuffle",
        portable=Portable(lowered=Lowered.SHUFFLE),
        is_partly_delegated=True,
        delegates=Delegates(qnn=NHWC),
    ),
    AtenOp("channel_shuffle", lambda call: Along("shift", (1,)), "images.in_own_format", is_partly_delegated=True),
    _grid_sample("grid_sampler", portable=_CONTIGUOUS, delegates=Delegates(vulkan=NHWC, qnn=NHWC)),
    _grid_sample("grid_sampler_2d", portable=_CONTIGUOUS),
    _grid_sample("grid_sampler_3d"),
)
