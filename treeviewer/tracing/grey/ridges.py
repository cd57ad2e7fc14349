"""The kernel of the vesselness filter. A 2D image is a volume of one slice."""

from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import subroutine, vector_kernel
from treeviewer.tracing.grey.directions import Vector, axes, gradient, hessian

_FLAT_OUTLINE, _ROUND_OUTLINE = 0.5, 0.45
"""A vessel ends at this share of its height, in 2D and in 3D."""
_ROUNDNESS = 0.5
"""What a spot loses of its height, for falling off along its axis too; and a spur of a slope, for climbing it."""
_PASSABLE = 2.0
"""That loss leaves this much, since a vessel looks the same where it fades, and a join must be able to pass."""
_WIDE_SCALE = 3.5
"""In voxels. At finer scales, to miss the far valley costs the outline less than a voxel."""
_FLAT_SHARES, _ROUND_SHARES = (0.76, 0.92), (0.52, 0.68)
"""A scale counts not at all, and in full, where it sees this share of the height that a finer one saw.

Blur lowers a round tube faster than a flat one.
"""


class Scale(NamedTuple):
    smooth: Floats
    sharp: Floats
    """The image at the finest scale, raised by its noise. Where even that is low, `smooth` shows only its own blur."""
    finer: Floats
    """The heights of the ridges at finer scales."""
    unevenness: Floats
    """The noise at each voxel, as a multiple of `noise`."""
    noise: float
    steps: Floats
    """(3,) The scale in voxels."""


@vector_kernel
def add_scale(given: Scale, heights: Floats, strength: Floats, rows: Ints) -> None:
    """Raise `strength` to this scale's response and `heights` to its ridges' heights, in a range of rows."""
    smooth, sharp, finer, unevenness, usual_noise, steps = given
    slices, row_count, columns = smooth.shape
    flat, scale = slices == 1, (steps[0], steps[1], steps[2])
    outline = _FLAT_OUTLINE if flat else _ROUND_OUTLINE
    weak, equal = _FLAT_SHARES if flat else _ROUND_SHARES
    for line in range(rows[0], rows[1]):
        z, y = divmod(line, row_count)
        for x in range(columns):
            diagonal, mixed = hessian(smooth, z, y, x, scale)
            noise = usual_noise * unevenness[z, y, x]
            if diagonal[0] + diagonal[1] + diagonal[2] > (0.3 if flat else -0.5) * noise:
                continue
            along, first, second = axes(diagonal, mixed, gradient(smooth, z, y, x, scale), flat)
            here, place = smooth[z, y, x], (float(z), float(y), float(x))
            peak, low, seen = _profile(smooth, finer, place, _times(first, scale))
            if here > low and not flat:
                other_peak, other_low, other_seen = _profile(smooth, finer, place, _times(second, scale))
                peak, low, seen = max(peak, other_peak), max(low, other_low), max(seen, other_seen)
            height = peak - low
            response = (min(here, sharp[z, y, x]) - low - outline * height) / (1 - outline)
            if response <= 0:
                continue
            onward = _times(along, scale)
            ahead, behind = _at(smooth, place, onward, 3.0), _at(smooth, place, onward, -3.0)
            loss = _ROUNDNESS * (max(here - max(ahead, behind), 0.0) + max(abs(ahead - behind) - 1.5 * height, 0.0))
            across = _times(first, scale)  # a wide hill, such as the fovea, goes on falling where a vessel has ended
            loss += max(low - max(_at(smooth, place, across, 6.0), _at(smooth, place, across, -6.0)) - noise, 0.0)
            response = max(response - loss, min(response, _PASSABLE * noise))
            share = min(max((height / max(seen, 1e-30) - weak) / (equal - weak), 0.0), 1.0)
            strength[z, y, x] = max(strength[z, y, x], share * response / noise)
            heights[z, y, x] = max(heights[z, y, x], height - 2 * noise)


@subroutine
def _profile(smooth: Floats, finer: Floats, place: Vector, step: Vector) -> Vector:
    """Across a ridge: its top, the higher of the valleys on either side, and the height that finer scales saw."""
    peak, low, seen = _at(smooth, place, step, 0.0), -1e30, _nearest(finer, place, step, 0.0)
    here, is_wide = peak, step[0] ** 2 + step[1] ** 2 + step[2] ** 2 > _WIDE_SCALE**2
    for side in (-1.0, 1.0):
        near, far = _at(smooth, place, step, 2.2 * side), _at(smooth, place, step, 3.6 * side)
        if is_wide and far < here < near:  # from one wall of a wide vessel, the valley lies beyond the other
            far = min(far, _at(smooth, place, step, 5.0 * side))
        low = max(low, min(near, far))
        if low >= here:
            break
        for reach in (0.6 * side, 1.2 * side):
            peak, seen = max(peak, _at(smooth, place, step, reach)), max(seen, _nearest(finer, place, step, reach))
    return peak, low, seen


@subroutine
def _at(image: Floats, place: Vector, step: Vector, count: float) -> float:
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
def _nearest(image: Floats, place: Vector, step: Vector, count: float) -> float:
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
def _times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]
