"""A finished map: how well it keeps the distances, and where further trees lie on it."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas
from scipy.spatial.distance import cdist, pdist, squareform

from treeviewer.engine.embedding.choices import (
    STRESSES,
)
from treeviewer.engine.embedding.matrices import (
    ROUNDING,
)
from treeviewer.engine.embedding.placing import leading_axes, placed, placed_by_landmarks
from treeviewer.engine.embedding.weights import pair_weights
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError

_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    points: Floats
    """(n, dimensions) In the unit of the distances."""
    distances: Floats
    stress_kind: str
    weights: Floats | None
    """Those that were given for the weighted stress."""
    converged: bool

    def __repr__(self) -> str:
        return f"<Embedding of {len(self.points):,} trees, {self.stress_kind} stress {self.stress:.3g}>"

    @property
    def judged(self) -> Ints:
        """The trees that `distances` are among, and so those that the map is judged by: all."""
        return np.arange(len(self.points))

    @cached_property
    def stress(self) -> float:
        """The root of the stress over that of a map with all points in one place: 0 is perfect, and 1 useless."""
        stress, (true, mapped) = STRESSES[self.stress_kind], self.shepard()
        if not true.any():
            return 0.0
        typical = typical_distance(self.distances)
        weights = pair_weights(true, stress, typical) if self.weights is None else _pairs(self.weights)
        true, mapped = (true / typical) ** stress.power, (mapped / typical) ** stress.power
        return float(np.sqrt(weights @ (mapped - true) ** 2 / (weights @ true**2)))

    @property
    def exact(self) -> bool:
        """The map keeps every distance."""
        return self.stress < 10 * ROUNDING

    @property
    def neighbour_count(self) -> int:
        """How many of each tree's nearest neighbours `neighbours_kept` looks at."""
        return min(_NEIGHBOURS, len(self.distances) // 3 or len(self.distances) - 1)

    @cached_property
    def neighbours_kept(self) -> float:
        """The share of each tree's nearest neighbours on the map that are among its true nearest, or tie with them."""
        if not (count := self.neighbour_count):
            return 1.0
        kept, slack, points = 0, ROUNDING * self.distances.max(), self.points[self.judged]
        for own, row in enumerate(self.distances):
            mapped = cdist(points[own, None], points)[0]
            mapped[own] = np.inf
            kept += np.sum(row[np.argpartition(mapped, count - 1)[:count]] <= np.partition(row, count)[count] + slack)
        return float(kept / (count * len(points)))

    def shepard(self) -> tuple[Floats, Floats]:
        """Each pair's true distance and its distance on the map, in the order of `numpy.triu_indices(n, 1)`."""
        return _pairs(self.distances), pdist(self.points[self.judged])

    def moved(self, points: Floats) -> Self:
        """After a rigid motion, which changes none of the figures that are already known."""
        moved = copy(self)
        vars(moved)["points"] = points
        return moved

    def place(self, distances: ArrayLike) -> Floats:
        """Further points, from their (m, n) or (n,) distances to the map's trees. A tree lands on its own point."""
        rows, count = np.asarray(distances, float), self._measured_from
        if rows.ndim not in (1, 2) or rows.shape[-1] != count or not (np.isfinite(rows) & (rows >= 0)).all():
            raise TreeviewerError(f"A further point needs {count:,} distances, each finite and not negative.")
        points = self._placed(np.atleast_2d(rows))
        return points if rows.ndim == 2 else points[0]

    @property
    def _measured_from(self) -> int:
        return len(self.points)

    def _placed(self, rows: Floats) -> Floats:
        return placed(rows, self.distances, self._axes, self.points)

    @cached_property
    def _axes(self) -> Floats:
        return leading_axes(self.distances)


@dataclass(frozen=True, eq=False, repr=False)
class LandmarkEmbedding(Embedding):
    """An approximate map. Its stress and neighbours are those of a few trees, among which `distances` were measured.

    Further points are placed by their distances to the landmarks.
    """

    estimates: Estimates
    checked: Ints

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, approximate: from {self._measured_from:,} landmarks>"

    @property
    def judged(self) -> Ints:
        return self.checked

    @property
    def exact(self) -> bool:
        return False

    @property
    def _measured_from(self) -> int:
        return len(self.estimates.among_landmarks)

    def _placed(self, rows: Floats) -> Floats:
        return placed_by_landmarks(replace(self.estimates, to_landmarks=rows), self.estimates, self.points)


def typical_distance(distances: Floats) -> float:
    """The root mean square."""
    return float(blas.dnrm2(distances.ravel()) / np.sqrt(distances.size - len(distances)))  # it does not overflow


def _pairs(matrix: Floats) -> Floats:
    return squareform(matrix, checks=False)
