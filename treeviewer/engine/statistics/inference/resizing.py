"""The distances that trees would have at other sizes."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats
from treeviewer.model.editing import moved
from treeviewer.model.tree import Tree


def resizes_freely(metric: str) -> bool:
    """Whether the functions below apply. Otherwise the distances between `resized` trees must be found anew."""
    return hasattr(space(metric), "attributes")


def resized(trees: Sequence[Tree], factors: Floats) -> list[Tree]:
    return [moved(tree, np.diag([own, own, own, 1])) for tree, own in zip(trees, factors, strict=True)]


def resized_distances(trees: Sequence[Tree], distances: Floats, factors: Floats, metric: str) -> Floats:
    """(n, n) With each tree scaled by its factor."""
    return _rescaled(distances, own := _norms(trees, factors, metric), own)


def resized_estimates(
    trees: Sequence[Tree], landmarks: Sequence[Tree], estimates: Estimates, factors: Floats, metric: str
) -> Estimates:
    """The factors are those of the trees, and then those of the landmarks."""
    rows, columns = np.split(_norms([*trees, *landmarks], factors, metric), [len(trees)], axis=1)
    return Estimates(
        _rescaled(estimates.to_landmarks, rows, columns), _rescaled(estimates.among_landmarks, columns, columns)
    )


def _norms(trees: Sequence[Tree], factors: Floats, metric: str) -> Floats:
    """(2, n) Each tree's squared norm, and the factor by which its norm grows."""
    return np.array([[(space(metric).attributes(tree) ** 2).sum() for tree in trees], factors])


def _rescaled(distances: Floats, rows: Floats, columns: Floats) -> Floats:
    """d² = |A|² + |B|² - gain, and scaling A by a and B by b multiplies the gain of every matching by ab."""
    (first, a), (second, b) = rows, columns
    gains = np.add.outer(first, second) - distances**2
    return np.sqrt((np.add.outer(a**2 * first, b**2 * second) - np.outer(a, b) * gains).clip(0))
