"""A point for each tree, so that distances on the map are close to those between the trees."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
from treeviewer.engine.embedding.embeddings import Embedding, LandmarkEmbedding, typical_distance
from treeviewer.engine.embedding.landmark_maps import Survey, anchored_points, principal_points, surveyed
from treeviewer.engine.embedding.matrices import (
    Distances,
    alike,
    among,
    checked,
    firsts,
    listed_once,
    matrix_of,
    trees_in,
)
from treeviewer.engine.embedding.weights import pair_weights
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched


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
    if not isinstance(distances, Survey):
        distances = listed_once(distances)
        if weights is None and (trees := trees_in(distances)):
            distances = surveyed(trees, progress) or trees
    if isinstance(distances, Survey):
        estimates = distances.estimates
        if method == "classical":
            points, converged = principal_points(estimates, dimensions), True
        else:
            how: dict[str, Any] = {"method": method, "stress": stress, "expansion": expansion, "neighbours": neighbours}
            mapped = partial(embed, **how, dimensions=dimensions, seed=seed, progress=progress)
            points, converged = anchored_points(estimates, mapped, STRESSES[stress], progress)
        return LandmarkEmbedding(points, distances.among_checked, stress, None, converged, estimates, distances.checked)
    matrix = matrix_of(distances, progress)
    given = None if weights is None else _checked_weights(weights, matrix, method, stress)
    spots = alike(matrix)
    if not spots.any():
        return Embedding(np.zeros((len(matrix), dimensions)), matrix, stress, given, True)
    typical, sizes, kind = typical_distance(matrix), np.bincount(spots).astype(float), STRESSES[stress]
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
