"""A point for each tree, so that distances on the map are close to those between the trees."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas
from scipy.spatial.distance import cdist, pdist, squareform

from treeviewer.engine.embedding.agglomerative import agglomerated
from treeviewer.engine.embedding.choices import (
    EXPANSIONS,
    METHODS,
    MOST_DIMENSIONS,
    NEIGHBOUR_RULES,
    STRESSES,
    check_choice,
    check_whole_number,
)
from treeviewer.engine.embedding.classical import laid_onto, principal_coordinates
from treeviewer.engine.embedding.landmark_maps import Survey, anchored_points, principal_points, surveyed
from treeviewer.engine.embedding.matrices import (
    ROUNDING,
    Distances,
    alike,
    among,
    checked,
    firsts,
    listed_once,
    matrix_of,
    trees_in,
)
from treeviewer.engine.embedding.placing import leading_axes, placed, placed_by_landmarks
from treeviewer.engine.embedding.weights import pair_weights
from treeviewer.engine.statistics.landmarks import Estimates
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched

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
        typical = _typical(self.distances)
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


def embed(
    distances: Distances | Survey,
    *,
    method: str = "stress",
    stress: str = "raw",
    dimensions: int = 2,
    expansion: str = "numerical",
    neighbours: str = "least-distance",
    weights: ArrayLike | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Embedding:
    """Map a square matrix of distances, or trees as they are given. Duplicates land on one point.

    method: "stress" (minimisation), "classical" or "agglomerative".
    stress: "raw", "squared", "normalised" or "weighted". It is reported for every method.
    expansion, neighbours: for agglomerative MDS; "numerical" or "geometric", and "least-" or "greatest-" followed
        by "distance" or "variance".
    weights: (n, n) for the weighted stress, in place of 1 / distance.

    Over 500 trees, not all pairs are measured, and the result is a `LandmarkEmbedding`, which is approximate.

    Every map is turned to lie like the classical one, in which the first tree is low and to the left.
    """
    check_choice(method, METHODS, "method")
    check_choice(stress, STRESSES, "stress")
    check_choice(expansion, EXPANSIONS, "expansion")
    check_choice(neighbours, NEIGHBOUR_RULES, "neighbour rule")
    check_whole_number(dimensions, MOST_DIMENSIONS, "dimensions")
    if not isinstance(distances, Survey) and (trees := trees_in(distances := listed_once(distances))):
        distances = surveyed(trees, progress) or trees if weights is None else trees
    if isinstance(distances, Survey):
        estimates, checked_places, true = distances
        if method == "classical":
            points, converged = principal_points(estimates, dimensions), True
        else:
            how: dict[str, Any] = {"method": method, "stress": stress, "expansion": expansion, "neighbours": neighbours}
            mapped = partial(embed, **how, dimensions=dimensions, seed=seed, progress=progress)
            points, converged = anchored_points(estimates, mapped, STRESSES[stress], progress)
        return LandmarkEmbedding(points, true, stress, None, converged, estimates, checked_places)
    matrix = matrix_of(distances, progress)
    given = None if weights is None else _checked_weights(weights, matrix, method, stress)
    spots = alike(matrix)
    if not spots.any():
        return Embedding(np.zeros((len(matrix), dimensions)), matrix, stress, given, True)
    typical, sizes, kind = _typical(matrix), np.bincount(spots).astype(float), STRESSES[stress]
    distinct = among(matrix, firsts(spots)) / typical
    points = classical = principal_coordinates(distinct, dimensions)
    converged = True
    if method == "agglomerative":
        points = agglomerated(
            distinct, sizes, dimensions, neighbours, kind if expansion == "numerical" else None, progress
        )
    elif method == "stress":
        from treeviewer.engine.embedding.landscape import Landscape  # it loads numba
        from treeviewer.engine.embedding.minimising import least_stress

        if given is not None:
            pulls = _between_spots(given, spots)
        elif kind.falloff or len(sizes) < len(spots):
            pulls = pair_weights(distinct, kind, 1) * np.outer(sizes, sizes)
            np.fill_diagonal(pulls, 0)
        else:
            pulls = np.ones((1, len(sizes)))
        landscape = Landscape(distinct.astype(np.float32), pulls.astype(np.float32), kind.power)
        points, _, converged = least_stress(landscape, classical, seed, progress)
    return Embedding(typical * laid_onto(points, classical)[spots], matrix, stress, given, converged)


def _typical(distances: Floats) -> float:
    """The root mean square."""
    return float(blas.dnrm2(distances.ravel()) / np.sqrt(distances.size - len(distances)))  # it does not overflow


def _pairs(matrix: Floats) -> Floats:
    return squareform(matrix, checks=False)


def _checked_weights(weights: ArrayLike, distances: Floats, method: str, stress: str) -> Floats:
    if (method, stress) != ("stress", "weighted"):
        raise TreeviewerError('Weights go with method="stress" and stress="weighted".')
    matrix = checked(weights, "weights")
    if matrix.shape != distances.shape:
        raise TreeviewerError(f"There are {len(distances):,} trees, but weights for {len(matrix):,}.")
    if distances.any() and not (matrix * distances).any(axis=1).all():
        raise TreeviewerError("Each tree needs a weight above 0 with some other tree, or it has no place.")
    return matrix


def _between_spots(weights: Floats, spots: Ints) -> Floats:
    count = spots.max() + 1
    summed = np.bincount((spots[:, None] * count + spots).ravel(), weights.ravel() / weights.max())
    return summed.reshape(count, count) * (1 - np.eye(count))
