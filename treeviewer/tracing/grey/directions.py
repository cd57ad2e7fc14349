"""The direction of a ridge at a voxel, from the Hessian. Vectors are (slice, row, column), in units of the scale."""

import math

import numpy as np

from treeviewer.model.arrays import Floats
from treeviewer.runtime.jit import subroutine

Vector = tuple[float, float, float]


@subroutine
def hessian(image: Floats, z: int, y: int, x: int, scale: Vector) -> tuple[Vector, Vector]:
    """(zz, yy, xx) and (yx, zx, zy), per squared scale."""
    z0, y0, x0 = max(z - 1, 0), max(y - 1, 0), max(x - 1, 0)
    z1, y1, x1 = min(z + 1, image.shape[0] - 1), min(y + 1, image.shape[1] - 1), min(x + 1, image.shape[2] - 1)
    twice = 2.0 * image[z, y, x]
    diagonal = (
        (image[z0, y, x] - twice + image[z1, y, x]) * scale[0] ** 2,
        (image[z, y0, x] - twice + image[z, y1, x]) * scale[1] ** 2,
        (image[z, y, x0] - twice + image[z, y, x1]) * scale[2] ** 2,
    )
    mixed = (
        (image[z, y1, x1] - image[z, y1, x0] - image[z, y0, x1] + image[z, y0, x0]) * scale[1] * scale[2] / 4,
        (image[z1, y, x1] - image[z1, y, x0] - image[z0, y, x1] + image[z0, y, x0]) * scale[0] * scale[2] / 4,
        (image[z1, y1, x] - image[z1, y0, x] - image[z0, y1, x] + image[z0, y0, x]) * scale[0] * scale[1] / 4,
    )
    return diagonal, mixed


@subroutine
def gradient(image: Floats, z: int, y: int, x: int, scale: Vector) -> Vector:
    return (
        (image[min(z + 1, image.shape[0] - 1), y, x] - image[max(z - 1, 0), y, x]) * scale[0] / 2,
        (image[z, min(y + 1, image.shape[1] - 1), x] - image[z, max(y - 1, 0), x]) * scale[1] / 2,
        (image[z, y, min(x + 1, image.shape[2] - 1)] - image[z, y, max(x - 1, 0)]) * scale[2] / 2,
    )


@subroutine
def axes(diagonal: Vector, mixed: Vector, slope: Vector, flat: bool) -> tuple[Vector, Vector, Vector]:
    """The eigenvectors: along the ridge, across it where it curves most, and in 3D the third."""
    (zz, yy, xx), (yx, zx, zy) = diagonal, mixed
    if flat:
        largest = (yy + xx) / 2 + math.sqrt((yy - xx) ** 2 / 4 + yx**2)
        along = _unit((0.0, largest - xx, yx) if yy > xx else (0.0, yx, largest - yy))
        return along, (0.0, -along[2], along[1]), (1.0, 0.0, 0.0)
    # The roots of the characteristic cubic are mean + 2 spread cos(angle + 2πk/3).
    mean = (zz + yy + xx) / 3
    a, b, c = zz - mean, yy - mean, xx - mean
    spread = math.sqrt((a * a + b * b + c * c + 2 * (yx * yx + zx * zx + zy * zy)) / 6) + 1e-30
    determinant = a * b * c + 2 * yx * zx * zy - a * yx * yx - b * zx * zx - c * zy * zy
    angle = math.acos(min(max(determinant / (2 * spread**3), -1.0), 1.0)) / 3
    highest, lowest = 2 * spread * math.cos(angle), 2 * spread * math.cos(angle + 2 * np.pi / 3)
    along, across = _eigenvector((a, b, c), mixed, highest), _eigenvector((a, b, c), mixed, lowest)
    # In a round tube the last two roots are equal, and any direction across it will do.
    third = _cross(along, across)
    if _dot(third, third) < 0.5:
        third = _cross(along, (1.0, 0.0, 0.0) if abs(along[0]) < 0.7 else (0.0, 1.0, 0.0))
    third = _unit(third)
    across = _cross(third, along)
    # On a tube's flank the highest root is that of the way out, and the axis is where nothing changes.
    if (mean - highest - lowest) ** 2 + _dot(slope, third) ** 2 < ((mean + highest) ** 2 + _dot(slope, along) ** 2) / 4:
        return third, across, along
    return along, across, third


@subroutine
def _eigenvector(diagonal: Vector, mixed: Vector, root: float) -> Vector:
    yx, zx, zy = mixed
    first, second, third = (diagonal[0] - root, zy, zx), (zy, diagonal[1] - root, yx), (zx, yx, diagonal[2] - root)
    best = _cross(first, second)
    for other in (_cross(first, third), _cross(second, third)):
        if _dot(other, other) > _dot(best, best):
            best = other
    return _unit(best)


@subroutine
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@subroutine
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@subroutine
def _unit(a: Vector) -> Vector:
    length = math.sqrt(_dot(a, a))
    return (a[0] / length, a[1] / length, a[2] / length) if length > 0 else (0.0, 0.0, 1.0)
