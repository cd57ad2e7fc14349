"""The distances that trees would have at other sizes."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.spaces.elastic.masses import Masses, calibre_square
from treeviewer.engine.spaces.metrics import metric_named, space
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats
from treeviewer.model.editing import moved
from treeviewer.model.radii import has_radii
from treeviewer.model.tree import Tree


def resizes_freely(metric: str) -> bool:
    """Whether the functions below apply. Otherwise the distances between `resized` trees must be found anew."""
    return hasattr(space(metric), "attributes") or metric_named(metric).matches_runs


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
    """(3, n) Each tree's squared norm; its calibre, or NaN unless that has a term of its own; and its factor."""
    if metric_named(metric).matches_runs:
        every = zip(trees, map(Masses, trees), strict=True)
        own = [
            (masses.norm**2, masses.calibre if has_radii(tree) and masses.norm else np.nan) for tree, masses in every
        ]
    else:
        own = [((space(metric).attributes(tree) ** 2).sum(), np.nan) for tree in trees]
    return np.vstack([np.transpose(own), factors])


def _rescaled(distances: Floats, rows: Floats, columns: Floats) -> Floats:
    """d² = |A|² + |B|² - gain, and scaling A by a and B by b multiplies the gain of every matching by ab.

    That leaves out elastic QED's term for calibre, which is taken off before and put back after.
    """
    (first, widths_a, a), (second, widths_b, b) = rows, columns

    def for_calibre(of_a: Floats, of_b: Floats) -> Floats:
        return np.nan_to_num(calibre_square(np.sqrt(np.outer(first, second)), np.outer(of_a, 1 / of_b)))

    gains = np.add.outer(first, second) - distances**2 + for_calibre(widths_a, widths_b)
    gains -= for_calibre(a * widths_a, b * widths_b)
    return np.sqrt((np.add.outer(a**2 * first, b**2 * second) - np.outer(a, b) * gains).clip(0))
