"""Closing the short-lived loops and cavities of a mask."""

from collections.abc import Mapping

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.tracing.grey.cubical import ImageDiagram
from treeviewer.tracing.grey.rejoining import box_around
from treeviewer.tracing.grey.settings import Thresholds

_NEAR = 10
"""In voxels. A hole that reaches further is the space between vessels."""


def plug(
    mask: Flags, diagrams: Mapping[int, ImageDiagram], spacing: Floats, thresholds: Thresholds, progress: Progress
) -> Ints:
    """Fill each short-lived hole that is narrower than the vessel around it. Returns a voxel in each."""
    holes = [voxel for dimension, own in diagrams.items() if dimension for voxel in _short_lived(own, mask, thresholds)]
    plugged = []
    for done, voxel in enumerate(holes):
        progress(done, len(holes))
        if _plugged(mask, voxel, spacing):
            plugged.append(voxel)
    return np.array(plugged, np.int64).reshape(-1, mask.ndim)


def _short_lived(diagram: ImageDiagram, mask: Flags, thresholds: Thresholds) -> Ints:
    """Where each dies, of those that are open in the mask."""
    is_open = (diagram.births >= thresholds.level) & (diagram.deaths < thresholds.level) & ~diagram.endless
    is_short = diagram.persistences < thresholds.loops
    return diagram.death_voxels[is_open & is_short & mask[tuple(diagram.birth_voxels.T)]]


def _plugged(mask: Flags, voxel: Ints, spacing: Floats) -> bool:
    box, corner = box_around(voxel[None], np.ceil(_NEAR * spacing.min() / spacing).astype(int), mask.shape)
    near, middle = mask[box], tuple(voxel - corner)
    if near[middle] or not near.any():
        return False
    radius = max(ndimage.distance_transform_edt(near, spacing).max(), 1.5 * spacing.min())
    clear = ndimage.distance_transform_edt(~near, spacing) > radius
    narrow = ~near & (ndimage.distance_transform_edt(~clear, spacing) > radius if clear.any() else True)
    if not narrow[middle]:
        return False
    holes = ndimage.label(narrow)[0]
    hole = holes == holes[middle]
    if hole[(slice(1, -1),) * hole.ndim].sum() < hole.sum():
        return False
    near |= hole
    return True
