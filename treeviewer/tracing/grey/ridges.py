"""The kernel of the vesselness filter. A 2D image is a volume of one slice."""

import math

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine

_Vector = tuple[float, float, float]
_OUTLINE = 0.5
"""A vessel ends at this share of its height."""
_ROUNDNESS = 0.5
"""What a spot loses of its height, for falling off along its axis too."""
_WEAK, _EQUAL = 0.72, 0.88
"""A scale counts not at all, and in full, where it sees this share of the height that a finer one saw."""


@kernel
def add_scale(
    smooth: Floats, steps: Floats, noise: float, finer: Floats, heights: Floats, strength: Floats, rows: Ints
) -> None:
    """Raise `strength` to this scale's response and `heights` to its ridges' heights, in a range of rows.

    `steps` is the scale in voxels along each axis. `finer` holds the heights from before this scale.
    """
    slices, row_count, columns = smooth.shape
    flat, scale = slices == 1, (steps[0], steps[1], steps[2])
    for line in range(rows[0], rows[1]):
        z, y = divmod(line, row_count)
        for x in range(columns):
            diagonal, mixed = _hessian(smooth, z, y, x, scale)
            if diagonal[0] + diagonal[1] + diagonal[2] > (0.5 if flat else -0.3) * noise:
                continue
            along, first, second = _axes(diagonal, mixed, flat)
            here, place = smooth[z, y, x], (float(z), float(y), float(x))
            peak, low, seen = _profile(smooth, finer, place, _times(first, scale))
            if here > low and not flat:
                other_peak, other_low, other_seen = _profile(smooth, finer, place, _times(second, scale))
                peak, low, seen = max(peak, other_peak), max(low, other_low), max(seen, other_seen)
            height = peak - low
            response = (here - low - _OUTLINE * height) / (1 - _OUTLINE)
            if response <= 0:
                continue
            ahead = _times(along, scale)
            fall = here - max(_at(smooth, place, ahead, 3.0), _at(smooth, place, ahead, -3.0))
            response -= _ROUNDNESS * max(fall, 0.0)
            share = min(max((height / max(seen, 1e-30) - _WEAK) / (_EQUAL - _WEAK), 0.0), 1.0)
            strength[z, y, x] = max(strength[z, y, x], share * response / noise)
            heights[z, y, x] = max(heights[z, y, x], height - 2 * noise)


@subroutine
def _hessian(image: Floats, z: int, y: int, x: int, scale: _Vector) -> tuple[_Vector, _Vector]:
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
def _axes(diagonal: _Vector, mixed: _Vector, flat: bool) -> tuple[_Vector, _Vector, _Vector]:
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
    along = _eigenvector((a, b, c), mixed, 2 * spread * math.cos(angle))
    across = _eigenvector((a, b, c), mixed, 2 * spread * math.cos(angle + 2 * np.pi / 3))
    # In a round tube the last two roots are equal, and any direction across it will do.
    third = _cross(along, across)
    if _square(third) < 0.5:
        third = _cross(along, (1.0, 0.0, 0.0) if abs(along[0]) < 0.7 else (0.0, 1.0, 0.0))
    third = _unit(third)
    return along, _cross(third, along), third


@subroutine
def _eigenvector(diagonal: _Vector, mixed: _Vector, root: float) -> _Vector:
    yx, zx, zy = mixed
    first, second, third = (diagonal[0] - root, zy, zx), (zy, diagonal[1] - root, yx), (zx, yx, diagonal[2] - root)
    best = _cross(first, second)
    for other in (_cross(first, third), _cross(second, third)):
        if _square(other) > _square(best):
            best = other
    return _unit(best)


@subroutine
def _profile(smooth: Floats, finer: Floats, place: _Vector, step: _Vector) -> _Vector:
    """Across a ridge: its top, the higher of the valleys on either side, and the height that finer scales saw."""
    peak, low, seen = _at(smooth, place, step, 0.0), -np.inf, _nearest(finer, place, step, 0.0)
    here = peak
    for side in (-1.0, 1.0):
        valley = min(_at(smooth, place, step, 2.2 * side), _at(smooth, place, step, 3.6 * side))
        low = max(low, valley)
        if low >= here:
            break
        for reach in (0.6 * side, 1.2 * side):
            peak, seen = max(peak, _at(smooth, place, step, reach)), max(seen, _nearest(finer, place, step, reach))
    return peak, low, seen


@subroutine
def _at(image: Floats, place: _Vector, step: _Vector, count: float) -> float:
    """Interpolated, so many steps from a place."""
    z0, z1, w = _between(place[0] + count * step[0], image.shape[0])
    y0, y1, v = _between(place[1] + count * step[1], image.shape[1])
    x0, x1, u = _between(place[2] + count * step[2], image.shape[2])
    value = _mix(_mix(image[z0, y0, x0], image[z0, y0, x1], u), _mix(image[z0, y1, x0], image[z0, y1, x1], u), v)
    if w == 0:
        return value
    above = _mix(_mix(image[z1, y0, x0], image[z1, y0, x1], u), _mix(image[z1, y1, x0], image[z1, y1, x1], u), v)
    return _mix(value, above, w)


@subroutine
def _nearest(image: Floats, place: _Vector, step: _Vector, count: float) -> float:
    z = _between(place[0] + count * step[0] + 0.5, image.shape[0])[0]
    y = _between(place[1] + count * step[1] + 0.5, image.shape[1])[0]
    return float(image[z, y, _between(place[2] + count * step[2] + 0.5, image.shape[2])[0]])


@subroutine
def _between(position: float, size: int) -> tuple[np.uint64, np.uint64, float]:
    within = min(max(position, 0.0), size - 1.0)
    before = int(within)
    return np.uint64(before), np.uint64(min(before + 1, size - 1)), within - before


@subroutine
def _mix(first: float, second: float, share: float) -> float:
    return first + (second - first) * share


@subroutine
def _times(a: _Vector, b: _Vector) -> _Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@subroutine
def _cross(a: _Vector, b: _Vector) -> _Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@subroutine
def _square(a: _Vector) -> float:
    return a[0] ** 2 + a[1] ** 2 + a[2] ** 2


@subroutine
def _unit(a: _Vector) -> _Vector:
    length = math.sqrt(_square(a))
    return (a[0] / length, a[1] / length, a[2] / length) if length > 0 else (0.0, 0.0, 1.0)
