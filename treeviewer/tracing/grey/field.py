"""The part of an image that shows anything: not the black around a fundus photograph, nor what was masked out."""

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Column, Flags, Floats

_COARSE_VOXELS = 250_000
_RIM = 0.004
"""Of the image's width. So much of a field's edge is blurred or ringing."""


def field_of(values: Floats) -> Flags | None:
    """None if it is the whole image. A surround is flat and at the border, and leaves something solid."""
    step = _step(values)
    coarse = _every(values, step)
    corners = coarse[np.ix_(*[[0, -1]] * values.ndim)]
    surround = float(np.median(corners))
    offsets = np.abs(coarse - surround)
    apart = offsets > 0.15 * np.percentile(offsets, 80)
    if min(coarse.shape) < 8 or not 0.2 < apart.mean() < 0.995:
        return None
    typical = float(np.median(coarse[apart]))
    cut, side = surround + 0.25 * (typical - surround), np.sign(typical - surround)
    pieces, _ = ndimage.label(side * (coarse - cut) > 0)
    solid = ndimage.binary_fill_holes(pieces == np.bincount(pieces.ravel())[1:].argmax() + 1) if pieces.any() else None
    if solid is None or not 0.2 < solid.mean() < 0.995:
        return None
    outside = coarse[~solid]
    is_flat = np.median(np.abs(outside - surround)) < 0.03 * abs(typical - surround)
    width = max(3, min(coarse.shape) // 10)
    opened = ndimage.maximum_filter(ndimage.minimum_filter(solid, width), width)
    if not is_flat or opened.sum() < 0.9 * solid.sum():
        return None
    core, around = (_enlarged(own(solid, 5), step, values) for own in (ndimage.minimum_filter, ndimage.maximum_filter))
    inside = core | (around & (side * (values - cut) > 0))
    return np.asarray(ndimage.minimum_filter(inside, 2 * max(1, round(_RIM * max(values.shape))) + 1))


def continued(values: Floats, field: Flags) -> Floats:
    """With the field's edge carried outwards, so that a filter meets no step there."""
    step = _step(values)
    inside = _every(field, step)
    nearest = ndimage.distance_transform_edt(~inside, return_distances=False, return_indices=True)
    outer = ndimage.uniform_filter(_every(values, step)[tuple(nearest)], 3)
    return np.where(field, values, _enlarged(outer, step, values))


def sample_of(values: Column, field: Flags | None) -> Column:
    """An even sample of the field's voxels."""
    step = _step(values)
    return _every(values, step).ravel() if field is None else _every(values, step)[_every(field, step)]


def _step(values: Column) -> int:
    return int((values.size / _COARSE_VOXELS) ** (1 / values.ndim)) + 1


def _every(values: Column, step: int) -> Column:
    return values[(slice(None, None, step),) * values.ndim]


def _enlarged(coarse: Column, step: int, like: Column) -> Column:
    for axis, size in enumerate(like.shape):
        coarse = coarse.take((np.arange(size) + step // 2) // step, axis, mode="clip")
    return coarse
