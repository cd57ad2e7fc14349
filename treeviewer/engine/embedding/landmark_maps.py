"""The points of thousands of trees, from their estimated distances, in time and memory that grow as their number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from treeviewer.engine.embedding.choices import Stress
from treeviewer.engine.embedding.classical import first_on_the_low_side, laid_onto
from treeviewer.engine.embedding.descent import descend
from treeviewer.engine.embedding.embeddings import Embedding
from treeviewer.engine.embedding.weights import pair_weights
from treeviewer.engine.spaces.suiting import metric_for
from treeviewer.engine.statistics.distances import distances_to
from treeviewer.engine.statistics.landmarks import Estimates, is_large, landmarks_and_checks
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree

ANCHORS = 2000
"""So many trees are mapped together, and each of the others is fitted to them.

With far fewer, the others would gather visibly in the gaps between them.
"""
_SPOTS, _AT_ONCE, _MOST_STEPS, _TOLERANCE = 100, 32, 40, 1e-5


class Survey(NamedTuple):
    """What is measured of a large cohort for its map."""

    estimates: Estimates
    checked: Ints
    among_checked: Floats


def surveyed(trees: list[Tree], progress: Progress) -> Survey | None:
    """Under the default metric. None if all pairs are to be measured."""
    if not is_large(len(trees), metric := metric_for(trees, None)):
        return None

    def measure(some: list[Tree], others: list[Tree], watch: Progress) -> Floats:
        return distances_to(some, others, metric=metric, progress=watch)

    landmarks, checked = landmarks_and_checks(trees)
    estimates = Estimates.of(trees, [trees[place] for place in landmarks], measure, progress)
    return Survey(estimates, checked, measure(few := [trees[place] for place in checked], few, progress))


def principal_points(estimates: Estimates, dimensions: int) -> Floats:
    """(n, dimensions) Landmark MDS, along the principal axes of all the trees and not just of the landmarks."""
    centred = estimates.points - estimates.points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
    return first_on_the_low_side(np.pad(centred @ axes, ((0, 0), (0, dimensions - axes.shape[1]))))


def anchored_points(
    estimates: Estimates, mapped: Callable[[Floats], Embedding], stress: Stress, progress: Progress
) -> tuple[Floats, bool]:
    """The points, and whether the map of the anchors, which `mapped` makes, converged. Duplicates share a point."""
    _, firsts, spots = np.unique(estimates.to_landmarks, axis=0, return_index=True, return_inverse=True)
    chosen = np.linspace(0, len(firsts) - 1, min(ANCHORS, len(firsts))).round().astype(int)
    anchors, others = estimates.part(firsts[chosen]), np.setdiff1d(np.arange(len(firsts)), chosen)
    frame = mapped(anchors.to(anchors))
    points, unit = np.zeros((len(firsts), frame.points.shape[1])), float(frame.distances.mean()) or 1.0
    points[chosen] = frame.points
    for start in range(0, len(others), _AT_ONCE):
        progress(start, len(others))
        own = others[start : start + _AT_ONCE]
        points[own] = unit * _settled(estimates.part(firsts[own]).to(anchors) / unit, frame.points / unit, stress)
    return laid_onto(points[spots.ravel()], principal_points(estimates, points.shape[1])), frame.converged


def _settled(targets: Floats, fixed: Floats, stress: Stress) -> Floats:
    """Where each row has least stress against the fixed points, downhill from the best of some of their places."""
    weights, power, spots = pair_weights(targets, stress, 1), stress.power, fixed[:: 1 + len(fixed) // _SPOTS]
    wanted, offered = targets**power, cdist(fixed, spots) ** power
    start = spots[(weights @ offered**2 - 2 * (weights * wanted) @ offered).argmin(axis=1)]

    def slope(points: Floats) -> tuple[float, Floats]:
        apart = cdist(points, fixed).clip(1e-12)
        excess = apart**power - wanted
        pulls = 2 * power * weights * excess * apart ** (power - 2)
        return float((weights * excess**2).sum()), pulls.sum(axis=1, keepdims=True) * points - pulls @ fixed

    return descend(slope, start, 2 * power**2 * weights.sum(axis=1, keepdims=True), _MOST_STEPS, _TOLERANCE).points
