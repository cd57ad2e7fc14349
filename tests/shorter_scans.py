"""A tree as a scan that reaches less far up its inlet, or into its periphery, would have shown it."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

import treeviewer
from treeviewer.model.arrays import placed
from treeviewer.model.editing import pruned
from treeviewer.model.topology import concatenated_ranges, sum_below


def cut(tree, length):
    """The tree less this much of its first branch, by arc length."""
    arc = np.cumsum(tree.steps[: tree.offsets[1]])
    kept = int(np.searchsorted(arc, length, side="right"))

    def shortened(values):
        share = (length - arc[kept - 1]) / (arc[kept] - arc[kept - 1])
        return np.concatenate([[(1 - share) * values[kept - 1] + share * values[kept]], values[kept:]])

    radii = None if tree.radii is None else shortened(tree.radii)
    offsets = np.append(0, tree.offsets[1:] - kept + 1)
    return replace(tree, offsets=offsets, points=shortened(tree.points), radii=radii, point_attributes={})


def cropped(tree, length):
    """The tree traced again from its mask, less the top of the trachea as far as this many millimetres down."""
    voxels, placement = _voxels(tree), tree.source.placement
    level = cut(tree, length).root
    place = np.linalg.solve(placement, np.append(level, 1))[:3]
    upwards = np.linalg.solve(placement[:3, :3], tree.root - level) * tree.source.spacing
    axis = np.abs(upwards).argmax()
    # The lungs' tips may reach as high, and they stay.
    near = np.linalg.norm(np.cross(placed(voxels, placement) - level, tree.root - level), axis=1) < 20 * length
    voxels = voxels[~(near & ((voxels[:, axis] - place[axis]) * upwards[axis] > 0))]
    return treeviewer.trace(_mask(voxels), affine=placement, space="LPS", name=tree.name)


def coarsened(tree, spacing):
    """The tree traced again from its mask on voxels of about this many millimetres, which lose the thinnest tubes."""
    mask = _mask(_voxels(tree))
    steps = np.maximum(spacing / tree.source.spacing, 1)
    blurred = ndimage.gaussian_filter(mask.astype(np.float32), np.sqrt((steps**2 - 1) / 12))
    shape = (mask.shape / steps).astype(int) + 1
    coarse = ndimage.affine_transform(blurred, steps, output_shape=tuple(shape), order=1) > 0.5
    return treeviewer.trace(coarse, affine=tree.source.placement @ np.diag([*steps, 1]), space="LPS", name=tree.name)


def thinned(tree, depths, share, rng):
    """This share of the branches: the least deep, give or take a tenth of their number in rank."""
    ranks = np.argsort(np.argsort(depths, kind="stable")) + rng.normal(0, len(tree) / 10, len(tree))
    ranks = sum_below(tree.parents, ranks, np.minimum)
    return pruned(tree, ranks <= np.quantile(ranks, share))


def _voxels(tree):
    runs = tree.source.runs.astype(int)
    return np.column_stack([concatenated_ranges(runs[:, 2], runs[:, 3]), np.repeat(runs[:, 1::-1], runs[:, 3], 0)])


def _mask(voxels):
    mask = np.zeros(voxels.max(axis=0) + 1, bool)
    mask[tuple(voxels.T)] = True
    return mask
