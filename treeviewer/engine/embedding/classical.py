"""Classical MDS: the principal axes of the points that would have these distances."""

from contextlib import suppress

import numpy as np

from treeviewer.model.arrays import Floats

_MOST_FOR_FULL_SOLUTION = 200


def principal_coordinates(distances: Floats, dimensions: int) -> Floats:
    """(n, dimensions) The leading eigenvectors of −½ J D² J, each as long as the root of its eigenvalue.

    An axis whose eigenvalue is not positive is all zeros. The first tree lies on the negative side of each axis.
    """
    gram = distances**2
    means = gram.mean(axis=1)
    gram -= means
    gram -= (means - means.mean())[:, None]
    gram *= -0.5
    values, vectors = _eigenpairs(gram, dimensions)
    leading = np.argsort(-values, kind="stable")[:dimensions]
    leading = leading[values[leading] > 1e-12 * values.max()]
    points = np.zeros((len(gram), dimensions))
    points[:, : len(leading)] = vectors[:, leading] * np.sqrt(values[leading])
    return first_on_the_low_side(points)


def first_on_the_low_side(points: Floats) -> Floats:
    """The first tree stays when others are added; signs taken from the whole cloud flip three times as often."""
    sizes = np.abs(points)
    off_centre = points[(sizes > 1e-6 * sizes.max(axis=0)).argmax(axis=0), np.arange(points.shape[1])]
    return np.where(off_centre > 0, -points, points)


def _eigenpairs(gram: Floats, count: int) -> tuple[Floats, Floats]:
    """At least the `count` greatest."""
    if len(gram) > _MOST_FOR_FULL_SOLUTION:
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

        # The tolerance is relative to each eigenvalue, so they are shifted away from 0. BLAS would wake its threads
        # for each product, which costs more than it saves on a busy machine.
        shift, start = gram.trace() / len(gram), np.random.default_rng(0).normal(size=len(gram))
        shifted = LinearOperator(gram.shape, lambda own: np.einsum("ij,j", gram, own) + shift * own, dtype=float)
        with suppress(ArpackError):
            values, vectors = eigsh(shifted, count, which="LA", v0=start, tol=1e-10, maxiter=100)
            return values - shift, vectors
    return np.linalg.eigh(gram)


def laid_onto(points: Floats, reference: Floats) -> Floats:
    """The points, turned, mirrored and shifted to lie closest to the reference, whose unknown rows are NaN."""
    known = np.isfinite(reference).all(axis=1)
    points, centre = points - points[known].mean(axis=0), reference[known].mean(axis=0)
    covariance = points[known].T @ (reference[known] - centre)
    # What the reference leaves open stays as it is.
    left, _, right = np.linalg.svd(covariance + 1e-12 * np.abs(covariance).max() * np.eye(len(covariance)))
    return points @ (left @ right) + centre
