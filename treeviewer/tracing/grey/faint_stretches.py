"""Telling where a probability map is unsure of a vessel from where a mask is merely blurred or antialiased."""

import numpy as np
from scipy.spatial import KDTree

from treeviewer.model.arrays import Floats, Ints
from treeviewer.tracing.grey.field import sample_of

_FAINTEST = 0.08
"""Of the full contrast."""
_REACH_IN_SKIRTS = 1.4
"""The skirts of two vessels add up, and so reach a little further than one does."""


def faint_stretches(values: Floats) -> Ints:
    """(n, d) The voxels under half the contrast that lie beyond the blur of any above it, and in no hairline."""
    ground = float(np.median(sample_of(values, None)))
    contrast = max(float(values.max()) - ground, float(values.min()) - ground, key=abs)
    is_past = np.greater_equal if contrast > 0 else np.less_equal
    voxels = np.argwhere(is_past(values, ground + _FAINTEST * contrast))
    degrees = (values[tuple(voxels.T)] - ground) / contrast
    is_sure, is_surface, broad_axes = degrees >= 0.5, np.zeros(len(voxels), bool), np.zeros(len(voxels), np.uint8)
    for step in np.eye(values.ndim, dtype=int):
        sides = (values[tuple((voxels + own).clip(0, np.array(values.shape) - 1).T)] for own in (step, -step))
        lower = np.minimum(*((side - ground) / contrast for side in sides))
        is_surface |= is_sure & (lower < 0.5)
        broad_axes += lower >= degrees / 2
    reach = _REACH_IN_SKIRTS * (~is_sure).sum() / max(is_surface.sum(), 1) + 0.5
    faint: Ints = voxels[~is_sure & (broad_axes >= 2)]  # in thick slices, a vessel may lie in one
    return faint[np.isinf(KDTree(voxels[is_surface]).query(faint, distance_upper_bound=reach)[0])]
