"""The distances among thousands of trees, estimated from those to a few of them: the landmarks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.engine.spaces.metrics import space
from treeviewer.engine.statistics.batches import in_batches
from treeviewer.engine.statistics.fingerprints import fingerprint
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree

Measure = Callable[[list[Tree], list[Tree], Progress], Floats]
"""(m, n) From each of some trees to each of others."""
MOST_IN_FULL = 500
"""Beyond so many trees, distances are estimated from landmarks, and a centre is sought in a sample."""
FEWEST_LANDMARKS = 16
SPOT_CHECKED = 100
"""Among so many trees that are no landmarks, all pairs are measured, to judge the estimates by."""
_FAINTEST_AXIS, _COPY = 1e-10, 1e-6


def is_large(trees: int, metric: str) -> bool:
    """Whether so many have too many pairs. A metric that finds a whole matrix at once is quick at any size."""
    return trees > MOST_IN_FULL and not hasattr(space(metric), "matrix")


def sample_size() -> int:
    return MOST_IN_FULL // 2


def landmarks_and_checks(trees: Sequence[Tree]) -> tuple[Ints, Ints]:
    """The places of the landmarks, which cost about as much as all pairs of `MOST_IN_FULL`, and of those to check."""
    count, order = max(MOST_IN_FULL**2 // (2 * len(trees)), FEWEST_LANDMARKS), by_lot(trees)
    return order[:count], np.sort(order[count if len(order) > count + 2 else 0 :][-SPOT_CHECKED:])


def by_lot(trees: Sequence[Tree]) -> Ints:
    """The places of the distinct trees, in the order of their hashes.

    That is as good as random, knows nothing of groups or names, and hardly changes when trees come or go.
    """
    firsts = {fingerprint(trees[place]): place for place in reversed(range(len(trees)))}
    return np.array([firsts[mark] for mark in sorted(firsts)])


@dataclass(frozen=True, eq=False, repr=False)
class Estimates:
    """Each tree as a point in the flat space that the landmarks span, and a height above it (de Silva and Tenenbaum).

    Trees vary in so many ways that two seldom leave that space in a like direction. So they are taken to leave it at
    right angles: d² = |x - y|² + g² + h².
    """

    to_landmarks: Floats
    """(n, k) Measured."""
    among_landmarks: Floats
    """(k, k) Measured."""

    @classmethod
    def of(cls, trees: Sequence[Tree], landmarks: list[Tree], measure: Measure, progress: Progress) -> Self:
        among = measure(landmarks, landmarks, lambda *_: progress(0, len(trees)))
        return cls(np.vstack([measure(own, landmarks, told) for _, own, told in in_batches(trees, progress)]), among)

    def __repr__(self) -> str:
        return f"<Estimates for {len(self):,} trees from {len(self.among_landmarks):,} landmarks>"

    def __len__(self) -> int:
        return len(self.to_landmarks)

    def part(self, places: Ints | Sequence[int]) -> Self:
        return replace(self, to_landmarks=self.to_landmarks[places])

    @property
    def points(self) -> Floats:
        """(n, axes)"""
        return self._places[0]

    @property
    def squared_heights(self) -> Floats:
        """(n,)"""
        return self._places[1]

    def to(self, others: "Estimates") -> Floats:
        """(n, m) To trees that were measured from the same landmarks. Two that measure alike are copies."""
        from scipy.spatial.distance import cdist  # it would slow the opening of the first tab

        squares = cdist(self.to_landmarks, others.to_landmarks, "chebyshev")
        apart = squares > _COPY * self.to_landmarks.max()
        cdist(self.points, others.points, "sqeuclidean", out=squares)
        squares += self.squared_heights[:, None]
        squares += others.squared_heights
        squares *= apart
        return np.sqrt(squares, out=squares)

    @cached_property
    def _places(self) -> tuple[Floats, Floats]:
        corners, count = self._corners, len(self.among_landmarks)
        duals, rows, squares = corners / (corners**2).sum(axis=0), self.to_landmarks**2, self.among_landmarks**2
        points = (squares.mean(axis=0) - rows) @ duals / 2  # Gower's formula
        heights = (rows.mean(axis=1) - squares.mean() / 2 - (points**2).sum(axis=1)).clip(0)
        if corners.shape[1] == count - 1 > 1:
            # A landmark alone keeps all its quirks, and would seem an outlier. It goes where the others would put it.
            trees, own = np.nonzero(self.to_landmarks <= _COPY * self.among_landmarks.max())
            heights[trees] = 1 / (duals[own] ** 2).sum(axis=1)
            points[trees] -= duals[own] * heights[trees, None]
        # This share of a height is the landmarks' own offset from the middle of the cohort, which all trees have.
        return points, heights * (1 - 1 / (count + 1))

    @cached_property
    def _corners(self) -> Floats:
        """(k, axes) The landmarks' principal coordinates.

        An axis no stronger than their departure from a flat space would only magnify that departure.
        """
        centring = np.eye(count := len(self.among_landmarks)) - 1 / count
        values, vectors = np.linalg.eigh(centring @ self.among_landmarks**2 @ centring / -2)
        kept = values > max(-values[0], _FAINTEST_AXIS * values[-1], 0)
        return np.asarray(vectors[:, kept] * np.sqrt(values[kept]))


Distances = Floats | Estimates
"""Among n trees: (n, n) measured, or estimated."""


def among(distances: Distances, places: Sequence[int]) -> Distances:
    return distances.part(places) if isinstance(distances, Estimates) else distances[np.ix_(places, places)]


def beyond(distances: Distances, least: float) -> Distances:
    """With any distance up to this one as none."""
    if not isinstance(distances, Estimates):
        return np.where(distances > least, distances, 0)
    return Estimates(*(np.where(own > least, own, 0) for own in (distances.to_landmarks, distances.among_landmarks)))
