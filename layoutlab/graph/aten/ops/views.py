"""Views, and the conversions that copy only where no view will do."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    EITHER,
    LOGICAL,
    ON_EITHER_FORMAT,
    ON_LOGICAL_ORDER,
    AtenOp,
    Effect,
    Family,
    Lowered,
    Portable,
    Takes,
    Xnnpack,
)
from layoutlab.graph.aten.rules import arithmetic, views
from layoutlab.graph.aten.spec import stated
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.pieces import Select
from layoutlab.graph.rules.views import Unsqueeze, identity, reshape_like

_COPIED_VIEW = Portable(Takes.FIRST_LIKE_RESULTS, Lowered.COPIED_VIEW)
_CLONE = Xnnpack(EITHER, "only_clones", ("clone", "_clone_dim_order"))
_CAST = Xnnpack(EITHER, edge=("_to_dim_order_copy",))

_view = partial(AtenOp, effect=Effect.VIEW)
_copied_view = partial(_view, portable=_COPIED_VIEW, delegates=ON_LOGICAL_ORDER)
_conversion = partial(
    AtenOp,
    rule=views.conversion,
    eager="views.convert",
    family=Family.CONVERSION,
    effect=Effect.COPY,
    delegates=ON_EITHER_FORMAT,
)
_reshape = partial(
    _view,
    family=Family.RESHAPE,
    portable=Portable(lowered=Lowered.RESHAPE),
    xnnpack=Xnnpack(LOGICAL, "is_static", ("view_copy",)),
    delegates=ON_LOGICAL_ORDER,
)
_dropout = partial(
    AtenOp,
    rule=arithmetic.elementwise,
    eager="views.dropout",
    family=Family.DROPOUT,
    portable=Portable(lowered=Lowered.DROPOUT),
    xnnpack=_CLONE,
    delegates=ON_EITHER_FORMAT,
)
_slice = partial(
    _copied_view,
    eager="views.narrow",
    xnnpack=Xnnpack(EITHER, "is_dense_slice", ("slice_copy",)),
    delegates=ON_EITHER_FORMAT,
    adapter="dim",
)
_expand = partial(_copied_view, eager="views.expand", portable=replace(_COPIED_VIEW, legalised="always"))

RECORDS = (
    # Conversions
    _conversion("contiguous", effect=Effect.VIEW_OR_COPY, portable=Portable(lowered=Lowered.CLONE), xnnpack=_CLONE),
    _conversion("clone", portable=Portable(Takes.FIRST_LIKE_RESULTS, Lowered.CLONE), xnnpack=_CLONE),
    _conversion(
        "to", effect=Effect.VIEW_OR_COPY, portable=Portable(lowered=Lowered.CAST), xnnpack=_CAST, adapter="broadcast"
    ),
    _conversion("type_as", effect=Effect.VIEW_OR_COPY, portable=Portable(lowered=Lowered.CAST), adapter="broadcast"),
    _conversion("_to_copy", portable=Portable(Takes.CONTIGUOUS, Lowered.CAST), xnnpack=_CAST),
    _conversion("_clone_dim_order", portable=Portable(Takes.ANYTHING, Lowered.CLONE, states_order=True)),
    _conversion("_to_dim_order_copy", portable=Portable(Takes.ANYTHING, Lowered.CAST, states_order=True)),
    AtenOp("lift_fresh_copy", lambda call: identity, "views.convert", effect=Effect.COPY),
    _dropout("dropout", adapter="broadcast"),
    _dropout("feature_dropout alpha_dropout feature_alpha_dropout"),
    # The same elements under other axes
    _view(
        "alias detach lift_fresh resolve_conj resolve_neg positive conj _conj",
        lambda call: identity,
        "views.alias",
        family=Family.ALIAS,
        portable=_COPIED_VIEW,
    ),
    _copied_view(
        "permute transpose swapaxes swapdims t numpy_T mT mH adjoint movedim moveaxis",
        views.transpose,
        "views.transpose",
        family=Family.TRANSPOSE,
        xnnpack=Xnnpack(EITHER, edge=("permute_copy",)),
        delegates=replace(ON_EITHER_FORMAT, qnn=LOGICAL),  # QNN's pass does not know them to follow
    ),
    _reshape("view", views.view, "views.strict_view", portable=Portable(Takes.FIRST_LIKE_RESULTS, Lowered.RESHAPE)),
    _reshape("_unsafe_view", views.view, "views.strict_view"),
    _reshape("view_as", lambda call: reshape_like, "views.strict_view"),
    _reshape("unflatten", views.unflatten, "views.strict_view"),
    _reshape(
        "et_view", views.view, "views.reshape", portable=Portable(Takes.ANYTHING, Lowered.RESHAPE, misreads="always")
    ),
    _reshape("reshape _reshape_alias", views.view, "views.reshape", effect=Effect.VIEW_OR_COPY),
    _reshape("reshape_as", lambda call: reshape_like, "views.reshape", effect=Effect.VIEW_OR_COPY),
    _reshape("flatten ravel", views.flatten, "views.reshape", effect=Effect.VIEW_OR_COPY),
    _copied_view("squeeze", views.squeeze, "views.squeeze"),
    _copied_view(
        "unsqueeze",
        lambda call: Unsqueeze([call.integer("dim")]),
        "views.unsqueeze",
        portable=Portable(Takes.ANYTHING, Lowered.COPIED_VIEW, misreads="always"),
        xnnpack=Xnnpack(LOGICAL, "adds_last_axis", ("unsqueeze_copy",)),
    ),
    # Broadcasts
    _expand("expand", views.expand),
    _expand("expand_as", lambda call: Elementwise()),
    _view("broadcast_to", views.expand, "views.expand", portable=Portable(lowered=Lowered.COPIED_VIEW)),
    _view("broadcast_tensors", stated("gather.nd"), "views.broadcast_all"),
    _view("meshgrid", stated("gather.nd"), "views.meshgrid"),
    # Some of the elements
    _slice("slice", views.stepped_slice),
    _slice("narrow", views.narrow),
    _copied_view("select unbind", lambda call: Select(call.integer("dim", 0)), "views.select", adapter="dim"),
    _copied_view(
        "split unsafe_split split_with_sizes unsafe_split_with_sizes chunk unsafe_chunk tensor_split",
        views.split,
        "views.split",
        family=Family.SPLIT,
        adapter="dim",
    ),
    _view("unfold", stated("gather.nd"), "views.unfold", portable=Portable(lowered=Lowered.COPIED_VIEW)),
    _view("diagonal", stated("gather.nd"), "views.diagonal", portable=Portable(Takes.CONTIGUOUS, Lowered.COPIED_VIEW)),
    _view(
        "as_strided", stated("gather.nd"), "views.as_strided", portable=Portable(Takes.CONTIGUOUS, Lowered.COPIED_VIEW)
    ),
    # Complex numbers
    _view("view_as_real", stated(views.REINTERPRETED), "views.view_as_real"),
    _view("view_as_complex", stated(views.REINTERPRETED), "views.view_as_complex"),
    _view("real", lambda call: Elementwise(), "views.real_part"),
    _view("imag", lambda call: Elementwise(), "views.imaginary_part"),
)
