"""The part of an image that shows anything: not the black around a fundus photograph, nor what was masked out."""

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Column, Flags, Floats, Ints

_COARSE_VOXELS = 250_000
_RIM = 0.004
"""Of the image's width. So much of a field's edge is blurred or ringing."""


def field_of(values: Floats) -> Flags | None:
    """None if it is the whole image. A surround is flat and at the border, and leaves something solid."""
    small = coarse(values)
    corners = small[np.ix_(*[[0, -1]] * values.ndim)]
    surround = float(np.median(corners))
    offsets = np.abs(small - surround)
    apart = offsets > 0.15 * np.percentile(offsets, 80)
    if min(small.shape) < 8 or not 0.2 < apart.mean() < 0.995:
        return None
    typical = float(np.median(small[apart]))
    cut, side = surround + 0.25 * (typical - surround), np.sign(typical - surround)
    pieces, _ = ndimage.label(side * (small - cut) > 0)
    solid = ndimage.binary_fill_holes(pieces == np.bincount(pieces.ravel())[1:].argmax() + 1) if pieces.any() else None
    if solid is None or not 0.2 < solid.mean() < 0.995:
        return None
    outside = small[~solid]
    is_flat = np.median(np.abs(outside - surround)) < 0.03 * abs(typical - surround)
    width = max(3, min(small.shape) // 10)
    opened = ndimage.maximum_filter(ndimage.minimum_filter(solid, width), width)
    if not is_flat or opened.sum() < 0.9 * solid.sum():
        return None
    core, around = (enlarged(own(solid, 5), values) for own in (ndimage.minimum_filter, ndimage.maximum_filter))
    inside = core | (around & (side * (values - cut) > 0))
    field: Flags = ndimage.minimum_filter(inside, 2 * max(1, round(_RIM * max(values.shape))) + 1)
    return field if coarse(field).any() else None


def continued(values: Floats, field: Flags) -> Floats:
    """With the field's edge carried outwards, so that a filter meets no step there."""
    inside = coarse(field)
    nearest = ndimage.distance_transform_edt(~inside, return_distances=False, return_indices=True)
    outer = ndimage.uniform_filter(coarse(values)[tuple(nearest)], 3)
    return np.where(field, values, enlarged(outer, values))


def sample_of(values: Column, field: Flags | None) -> Column:
    """An even sample of the field's voxels."""
    return coarse(values).ravel() if field is None else coarse(values)[coarse(field)]


def coarse(values: Column) -> Column:
    return values[(slice(None, None, _step(values)),) * values.ndim]


def coarse_grid(values: Column) -> list[Ints]:
    """The indices that `coarse` takes along each axis."""
    return [np.arange(0, size, _step(values)) for size in values.shape]


def enlarged(small: Column, like: Column) -> Column:
    """From the coarse grid to the whole."""
    step = _step(like)
    for axis, size in enumerate(like.shape):
        small = small.take((np.arange(size) + step // 2) // step, axis, mode="clip")
    return small


def _step(values: Column) -> int:
    return int((values.size / _COARSE_VOXELS) ** (1 / values.ndim)) + 1
