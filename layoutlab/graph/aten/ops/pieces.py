"""The ops that join, pad, repeat, shift, index or overwrite tensors."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    EITHER,
    NHWC,
    ON_EITHER_FORMAT,
    ON_LOGICAL_ORDER,
    AtenOp,
    Delegates,
    Effect,
    Family,
    Lowered,
    Portable,
    Takes,
    Xnnpack,
)
from layoutlab.graph.aten.rules import arithmetic, views
from layoutlab.graph.aten.spec import along, stated
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.indexing import Gather, overwritten
from layoutlab.graph.rules.pieces import Resized, Stack
from layoutlab.graph.rules.reductions import Along

_FOLLOWS = Portable(Takes.FIRST_LIKE_RESULTS)
_MISREADS = Portable(Takes.ANYTHING, misreads="always")
_MIXES = Portable(mixes=True)

_pad = partial(AtenOp, rule=views.pad, eager="images.pad", effect=Effect.PAD, portable=_MIXES)
_constant_pad = partial(
    _pad, xnnpack=Xnnpack(EITHER, "adds_constants", ("constant_pad_nd",)), delegates=ON_EITHER_FORMAT, adapter="pads"
)
_overwrite = partial(AtenOp, rule=lambda call: overwritten, eager="pieces.overwrite")

RECORDS = (
    # Joining, padding and repeating
    AtenOp(
        "cat concat concatenate",
        views.cat,
        "pieces.cat",
        family=Family.CAT,
        effect=Effect.CAT,
        portable=Portable(Takes.ALL_ALIKE, misreads="changes_images"),
        xnnpack=Xnnpack(EITHER, "joins_several", ("cat",)),
        delegates=ON_EITHER_FORMAT,
        adapter="cat",
    ),
    AtenOp(
        "stack",
        lambda call: Stack(call.integer("dim", 0)),
        "pieces.stack",
        effect=Effect.CAT,
        portable=Portable(lowered=Lowered.STACK),
        delegates=ON_LOGICAL_ORDER,
    ),
    AtenOp(
        "vstack row_stack hstack column_stack dstack", views.joined_by_rank, "pieces.stack_by_rank", effect=Effect.CAT
    ),
    _constant_pad("pad"),
    _constant_pad("constant_pad_nd", portable=replace(_FOLLOWS, misreads="changes_images")),
    _pad("reflection_pad1d reflection_pad2d reflection_pad3d replication_pad1d replication_pad2d replication_pad3d"),
    AtenOp("repeat", views.repeat, "pointwise.contiguous_results", effect=Effect.REPEAT, portable=_FOLLOWS),
    AtenOp("tile", views.repeat, "pointwise.contiguous_results", effect=Effect.REPEAT),
    AtenOp("repeat_interleave", views.repeat_interleave, "pieces.repeat_interleave", effect=Effect.REPEAT),
    # Shifting
    AtenOp("roll", along("shift", "dims"), "pieces.roll", portable=_MIXES, is_partly_delegated=True),
    AtenOp(
        "flip",
        along("shift", "dims"),
        "pointwise.like_first",
        portable=Portable(Takes.ANYTHING, misreads="flips_images"),
        delegates=Delegates(vulkan=NHWC),
        adapter="dims",
    ),
    AtenOp("fliplr", lambda call: Along("shift", (1,)), "pointwise.like_first"),
    AtenOp("flipud", lambda call: Along("shift", (0,)), "pointwise.like_first"),
    AtenOp("rot90", stated("gather.nd"), None),
    AtenOp("diff", lambda call: Resized("slice", call.integer("dim", -1)), "pieces.difference"),
    AtenOp(
        "glu",
        lambda call: Resized("slice", call.integer("dim", -1)),
        "pieces.difference",
        portable=_MIXES,
        is_partly_delegated=True,
    ),
    # Reading by index
    AtenOp("embedding", lambda call: Gather(0), "pieces.embedding", delegates=ON_LOGICAL_ORDER),
    AtenOp("embedding_bag", stated("gather.nd"), "pieces.embedding_bag"),
    AtenOp("_embedding_bag _embedding_bag_forward_only", stated("gather.nd"), "pieces.bag_kernel"),
    AtenOp(
        "index_select",
        arithmetic.index_select,
        "pieces.index_select",
        portable=_FOLLOWS,
        delegates=replace(ON_LOGICAL_ORDER, vulkan=NHWC),
    ),
    AtenOp("gather", arithmetic.gather, "pointwise.contiguous_results", portable=_MISREADS),
    AtenOp("index", arithmetic.index, "pieces.advanced_index", portable=_FOLLOWS),
    AtenOp("_unsafe_index", arithmetic.index, "pieces.advanced_index"),
    AtenOp("nonzero", stated("gather.nd"), "pieces.nonzero"),
    AtenOp("diag_embed", stated("gather.nd"), "pointwise.contiguous_results"),
    AtenOp("im2col col2im one_hot", stated("gather.nd"), "pointwise.on_contiguous"),
    # Overwriting
    AtenOp("copy", lambda call: Elementwise(), "writes.functional_copy", effect=Effect.ASSIGN),
    AtenOp("masked_fill", lambda call: Elementwise(), "pieces.overwrite", portable=_MIXES, adapter="broadcast"),
    AtenOp("masked_scatter", lambda call: Elementwise(data=(0, 1)), "pieces.masked_scatter"),
    _overwrite("index_put", effect=Effect.ASSIGN, portable=Portable(Takes.CONTIGUOUS)),
    _overwrite("_unsafe_index_put", effect=Effect.ASSIGN),
    _overwrite("index_copy", eager="pointwise.contiguous_results", effect=Effect.ASSIGN),
    _overwrite("index_fill"),
    _overwrite("index_add", eager="pieces.index_add"),
    _overwrite(
        "slice_scatter",
        eager="pieces.overwrite_view",
        effect=Effect.ASSIGN,
        portable=Portable(Takes.ANYTHING, misreads="overwrites_within_images"),
    ),
    _overwrite("select_scatter diagonal_scatter", eager="pieces.overwrite_view", effect=Effect.ASSIGN),
    _overwrite("scatter scatter_add scatter_reduce", eager="pointwise.contiguous_results", portable=_MISREADS),
)
