"""How far each tree lies from the rest."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeviewer.engine.embedding.matrices import ROUNDING, Distances, alike, firsts, listed_once, matrix_of, trees_in
from treeviewer.engine.spaces.inlet import total_length
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree

DEVIATIONS = 3.5
"""Robust standard deviations of the log score by which an outlier stands out."""
LEAST_SCORE = 1.2
LEAST_SHORTNESS = 1.5
TAIL_POWER = 2
FEWEST_TO_JUDGE = 5


@dataclass(frozen=True, eq=False)
class Outliers:
    scores: Floats
    """(n,) `distances` over the median of all persons: 1 is usual, and 2 is twice as isolated.

    For a tree that is `small`, the median length over its own, if that is more.
    """
    small: Flags
    """(n,) Far shorter than the rest. Distances hide that: a stump is no further from a tree than other trees are."""
    distances: Floats
    """(n,) From each tree to the k-th nearest other person, where k is `neighbour_count`."""
    nearest: Ints
    """(n,) The nearest tree of another person, or -1."""
    neighbour_count: int
    threshold: float | None
    """A score above it stands out. None among too few persons to tell."""

    @property
    def ranking(self) -> Ints:
        """The trees, most isolated first."""
        return np.argsort(-self.scores, kind="stable")

    @property
    def flagged(self) -> Flags:
        return self.scores > (self.threshold or np.inf)


def outliers(
    distances: Distances,
    *,
    persons: Sequence[Hashable] | None = None,
    trees: Sequence[Tree] | None = None,
    progress: Progress = unwatched,
) -> Outliers:
    """Score trees by isolation, from a square matrix of distances or the trees themselves.

    persons: whose each tree is. A tree's duplicates and its person's other trees are not its neighbours.
    trees: those of a matrix, so that the ones that are far too small are found as well.
    """
    trees = trees_in(given := listed_once(distances)) or trees
    matrix = matrix_of(given, progress)
    if trees and len(trees) != len(matrix):
        raise TreeviewerError(f"The matrix is of {len(matrix):,} trees, not {len(trees):,}.")
    owners = alike(matrix, persons)
    found = _isolation(matrix, owners)
    if not (trees and found.threshold):
        return found
    lengths = np.array([total_length(tree) for tree in trees])
    shortness, threshold = _against_usual(1 / np.maximum(lengths, 1e-3 * np.median(lengths) or 1e-300), owners)
    small = shortness > max(threshold, found.threshold, LEAST_SHORTNESS)
    return replace(found, scores=np.maximum(found.scores, shortness * small), small=small)


def stragglers(distances: Floats, owners: Ints) -> Flags:
    """(n,) The far trees that are alone or in pairs. Unlike outliers, they may be just the edge of a cloud."""
    if owners.max() + 1 < FEWEST_TO_JUDGE:
        return np.zeros(len(distances), bool)
    (reach,), _ = _reaches(distances, owners, [2])
    scores, threshold = _against_usual(reach, owners)
    return scores > threshold


def _isolation(distances: Floats, owners: Ints) -> Outliers:
    count, people = len(distances), int(owners.max()) + 1
    none = np.zeros(count, bool)
    if people == 1:
        return Outliers(np.ones(count), none, np.zeros(count), np.full(count, -1), 0, None)
    rank = round((people / 2) ** 0.5)  # as many outliers cannot hide each other
    ranks = [max(rank // 2, 1), rank, min(2 * rank, people - 1)]
    reaches, nearest = _reaches(distances, owners, ranks)
    scores, threshold = _against_usual(reaches[1], owners)
    least = max(threshold, _tail(reaches, ranks, owners)) if people >= FEWEST_TO_JUDGE else None
    return Outliers(scores, none, reaches[1], nearest, rank, least)


def _reaches(distances: Floats, owners: Ints, ranks: list[int]) -> tuple[Floats, Ints]:
    """(ranks, n) The distance to the other person of each rank, and (n,) the nearest tree of another person."""
    by_owner, places = np.argsort(owners, kind="stable"), np.array(ranks) - 1
    starts = np.searchsorted(owners[by_owner], np.arange(owners.max() + 1))
    reaches, nearest = np.empty((len(ranks), len(distances))), np.empty(len(distances), int)
    for tree, row in enumerate(distances):
        to_others = np.where(owners == owners[tree], np.inf, row)
        nearest[tree] = to_others.argmin()
        reaches[:, tree] = np.sort(np.minimum.reduceat(to_others[by_owner], starts))[places]
    return reaches, nearest


def _tail(reaches: Floats, ranks: list[int], owners: Ints) -> float:
    """The score that the edge of a plain cloud seldom passes. The power was fitted to normal clouds.

    The fewer ways the trees vary in, the more their edge thins out, and the farther one must reach for twice the
    neighbours. Near-copies inflate that growth below the middle rank, and small clusters above it.
    """
    steps = np.diff(np.log(reaches)[:, firsts(owners)], axis=0)
    growth = np.min(np.median(steps, axis=1) / np.diff(np.log2(ranks)))
    return float(np.exp(growth * (TAIL_POWER + np.log(owners.max() + 1))))


def _against_usual(values: Floats, owners: Ints) -> tuple[Floats, float]:
    """Each over the median of all persons, and the ratio that stands out."""
    each = np.bincount(owners, values) / np.bincount(owners)
    usual = np.median(each)
    deviations = np.abs(np.log(each / usual))
    # Bottleneck distances of rounded radii take few values, and ties at the median would leave no spread.
    tied = np.count_nonzero(deviations < ROUNDING) > max(2, len(each) / 4)
    spread = np.quantile(deviations, 0.9, method="lower") / 1.645 if tied else 1.4826 * np.median(deviations)
    return values / usual, max(LEAST_SCORE, float(np.exp(DEVIATIONS * spread)))
