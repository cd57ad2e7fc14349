"""Names for the array types that the package passes around, and small functions of points and numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Column = NDArray[Any]
"""Numbers or text, one value a row."""


def in_space(points: Floats) -> Floats:
    """Points with zeros added up to three coordinates: a 2D tree lies in the plane z = 0."""
    if points.shape[-1] == 3:
        return points
    return np.concatenate([points, np.zeros((*points.shape[:-1], 3 - points.shape[-1]))], axis=-1)


def placed(points: Floats, motion: Floats) -> Floats:
    """(..., 3) Points after the affine map of a (4, 4) matrix."""
    return in_space(points) @ motion[:3, :3].T + motion[:3, 3]


def unit_vectors(vectors: Floats) -> Floats:
    """Along the last axis. A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def ratios(above: Floats, below: Column) -> Floats:
    """NaN wherever `below` is not positive, or is so small that the ratio would overflow."""
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 1e-300 * np.abs(above))
