"""Joining the lasting pieces of a mask over the saddles between them."""

from itertools import product

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.tracing.connectivity import first_of_parallel
from treeviewer.tracing.grey.fronts import spread
from treeviewer.tracing.grey.settings import Thresholds

_NEAR = 12
"""In voxels. The calibre of a piece is looked for so near to where a join meets it."""


def joins_between(pieces: Ints, strength: Floats, spacing: Floats, thresholds: Thresholds) -> list[Ints]:
    """Paths of voxels from one numbered piece to another, the easiest first. They close no loop.

    No path is longer than the smaller of the things that it joins, so a spot is not fetched from afar.
    """
    spans = spans_of(pieces, spacing).tolist()
    if len(spans) < 2 or thresholds.saddle >= thresholds.level:
        return []
    joins: list[Ints] = []
    waiting, groups = _ridge_paths(pieces, strength, spacing, thresholds), DisjointSet(range(len(spans)))
    while True:
        refused, before = [], len(joins)
        for path in waiting:
            first, second = (groups[pieces[tuple(end)] - 1] for end in path[[0, -1]])
            length = np.linalg.norm(np.diff(path[1:], axis=0) * spacing, axis=1).sum()
            if first == second or length > thresholds.gap:
                continue
            if length > min(spans[first], spans[second]):
                refused.append(path)
                continue
            groups.merge(first, second)
            spans[groups[first]] = spans[first] + spans[second] + length
            joins.append(path)
        if len(joins) == before:
            return joins
        waiting = refused


def spans_of(pieces: Ints, spacing: Floats) -> Floats:
    """The diagonal of the box around each numbered piece."""
    sides = [[side.stop - side.start for side in box] for box in ndimage.find_objects(pieces)]
    return np.linalg.norm(np.reshape(sides, (-1, pieces.ndim)) * spacing, axis=1)


def draw_join(added: Flags, pieces: Ints, path: Ints, spacing: Floats) -> None:
    """As wide as the thinner of the two vessels that it joins."""
    radius = min(_calibre(pieces, end, spacing) for end in path[[0, -1]])
    box, corner = box_around(path, np.ceil(radius / spacing).astype(int), pieces.shape)
    beside = np.ones(pieces[box].shape, bool)
    beside[tuple((path - corner).T)] = False
    added[box] |= ndimage.distance_transform_edt(beside, spacing) <= max(radius - spacing.min() / 2, spacing.min())


def box_around(voxels: Ints, margin: Ints | int, shape: tuple[int, ...]) -> tuple[tuple[slice, ...], Ints]:
    """The slices that hold these (n, d) voxels with a margin, and their first corner."""
    low, high = np.maximum(voxels.min(axis=0) - margin, 0), np.minimum(voxels.max(axis=0) + margin + 1, shape)
    return tuple(map(slice, low, high)), low


def _calibre(pieces: Ints, end: Ints, spacing: Floats) -> float:
    """The radius of the largest ball in the piece that lies near this voxel of it, for its size."""
    box, corner = box_around(end[None], np.ceil(_NEAR * spacing.min() / spacing).astype(int), pieces.shape)
    own = pieces[box] == pieces[tuple(end)]
    depths = ndimage.distance_transform_edt(own, spacing)[own]
    distances = np.linalg.norm((np.argwhere(own) + corner - end) * spacing, axis=1)
    return float(depths[distances <= 3 * depths].max())


def _ridge_paths(pieces: Ints, strength: Floats, spacing: Floats, thresholds: Thresholds) -> list[Ints]:
    """The easiest way between each two pieces that are neighbours."""
    owners, heights = np.pad(pieces, 1), np.pad(strength, 1, constant_values=-np.inf)
    moves = np.array([move for move in product((-1, 0, 1), repeat=pieces.ndim) if any(move)])
    steps = moves @ (np.array(owners.strides) // owners.itemsize)
    flat, back = owners.ravel(), np.zeros(owners.size, np.uint8)
    limits = np.array([thresholds.level, thresholds.saddle, thresholds.gap / 2 + spacing.max()])
    lengths = np.linalg.norm(moves * spacing, axis=1)
    pairs, costs = spread(heights.ravel(), flat, back, np.flatnonzero(flat), steps, lengths, limits)
    pairs = pairs[np.argsort(costs, kind="stable")]
    paths: list[Ints] = []
    for pair in pairs[first_of_parallel(flat[pairs].astype(np.int64))].tolist():
        first, second = halves = [pair[0]], [pair[1]]
        for half in halves:
            while came := back[half[-1]]:
                half.append(half[-1] - steps[came - 1])
        paths.append(np.column_stack(np.unravel_index(first[::-1] + second, owners.shape)) - 1)
    return paths
