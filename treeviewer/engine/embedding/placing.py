"""Further points on a map that stays as it is."""

import numpy as np

from treeviewer.engine.embedding.classical import principal_coordinates
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats

_MOST_AXES = 64
_FAINTEST_AXIS = 1e-8


def leading_axes(distances: Floats) -> Floats:
    return principal_coordinates(distances / (distances.max() or 1), min(_MOST_AXES, len(distances)))


def placed(rows: Floats, distances: Floats, axes: Floats, points: Floats) -> Floats:
    """(m, dimensions) Where trees belong, given their (m, n) distances to the trees of a map.

    Least stress would push a mean out among the trees, and make a morph jump between minima. Instead Gower's
    formula gives the new tree's principal coordinates, and the linear map that best takes those of the n trees
    to their points takes it along. What that misses at each tree is added back, by nearness to that tree.
    """
    if not (unit := distances.max()):
        return np.tile(points[0], (len(rows), 1))
    rows, distances = rows / unit, distances / unit
    values, squares = (axes**2).sum(axis=0), distances**2
    # Minor axes no stronger than the distances' departure from a flat space would magnify that departure.
    noise = np.full(len(values), _FAINTEST_AXIS * values[0])
    noise[points.shape[1] :] += max(0, values.sum() - squares.sum() / (2 * len(squares)))
    centre = points.mean(axis=0)
    slopes = -0.5 * (axes / (values**2 + noise**2)) @ (axes.T @ (points - centre))
    origin = centre - squares.mean(axis=0) @ slopes
    missed = points - (origin + squares @ slopes)
    return origin + rows**2 @ slopes + _by_nearness(rows, missed)


def placed_by_landmarks(new: Estimates, trees: Estimates, points: Floats) -> Floats:
    """The same, where the principal coordinates and the nearness are estimates."""
    known, own = (np.column_stack([np.ones(len(each)), each.points]) for each in (trees, new))
    slopes, rows = np.linalg.lstsq(known, points)[0], new.to(trees)
    return own @ slopes + _by_nearness(rows / (rows.max() or 1), points - known @ slopes)


def _by_nearness(rows: Floats, missed: Floats) -> Floats:
    nearness = np.maximum(rows, 1e-30) ** -4
    return nearness @ missed / nearness.sum(axis=1, keepdims=True)
