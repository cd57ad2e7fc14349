"""Vesselness: how far each voxel stands above the valleys on all sides of a tube, in multiples of the noise.

The Hessian gives the tube's direction at each scale. An edge or a sheet has no valley on one side, and gives nothing.
"""

import numpy as np
from scipy import ndimage
from scipy.special import ndtri

from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.progress import Progress, part_of
from treeviewer.runtime.parallel import in_parallel
from treeviewer.tracing.grey.field import coarse, coarse_grid, enlarged
from treeviewer.tracing.grey.ridges import Scale, add_scale

SCALE_IN_RADII = 0.75
_RATIO = 1.45
_QUIETEST = 0.01
"""The noise is taken for at least this share of the vessels' height, since a clean image has none."""
_CROWDED_SCALES, _CROWDED_VOXELS, _MOST_GROWTH = 40, 4.4, 1.1
"""At a scale this coarse for the image, a vessel's blur passes for noise, which may then grow by only so much."""
_RAGGED = 1.15
"""A voxel exceeds the mean of its neighbourhood by no more than this, which evens the outline."""
_PART_VOXELS = 500_000
_PATCH_SAMPLES, _LOCAL_RANGE = 900, (0.6, 4.0)


def vesselness(
    bright: Floats, spacing: Floats, radii: tuple[float, float], field: Flags | None, progress: Progress
) -> Floats:
    """Of an image whose vessels are bright."""
    count = int(np.ceil(np.log(radii[1] / radii[0]) / np.log(_RATIO) - 1e-9)) + 1
    solid = (1, *bright.shape)[-3:]
    strength, heights = np.zeros(solid, np.float32), np.zeros(solid, np.float32)
    smooth, blurred, least = bright, np.zeros(bright.ndim), 1e-20
    noise, crowded = np.inf, max((spacing * bright.shape).max() / _CROWDED_SCALES, _CROWDED_VOXELS * np.median(spacing))
    for done, size in enumerate(SCALE_IN_RADII * np.geomspace(*radii, count)):
        steps = np.maximum(size / spacing, 0.5)
        smooth, blurred = ndimage.gaussian_filter(smooth, np.sqrt(steps**2 - blurred**2), truncate=3), steps
        rises = _rises(smooth, steps)
        inside = np.ones(rises.shape[1:], bool) if field is None else coarse(field)
        least = max(least, _QUIETEST * float(rises[:, inside].max()))
        most = _MOST_GROWTH * noise if size > crowded else np.inf
        noise = max(min(spread_of(rises[:, inside]), most), least)
        if not done:
            finest, finest_steps, finest_noise = smooth, steps, noise
            unevenness = enlarged(_local_noise(rises, inside, noise, least), smooth).reshape(solid)
            sharp = smooth.reshape(solid) + 1.5 * noise * unevenness
        scale = Scale(smooth.reshape(solid), sharp, heights.copy(), unevenness, noise, np.append(1.0, steps)[-3:])
        _add(scale, heights, strength, part_of(progress, done, count))
    strength = strength.reshape(bright.shape)
    _mend_forks(strength, finest, finest_steps, finest_noise)
    np.minimum(strength, _RAGGED * ndimage.gaussian_filter(strength, 0.8 * finest_steps, truncate=2), out=strength)
    return strength if field is None else strength * field


def spread_of(sample: Floats) -> float:
    """The standard deviation of what is normal in a sample, whatever its outliers."""
    return 1.4826 * float(np.median(np.abs(sample - np.median(sample))))


def _add(scale: Scale, heights: Floats, strength: Floats, progress: Progress) -> None:
    slices, rows, _ = strength.shape
    bounds = np.linspace(0, slices * rows, strength.size // _PART_VOXELS + 2).astype(np.int64)
    parts = [bounds[first : first + 2] for first in range(len(bounds) - 1)]
    in_parallel(lambda part, _: add_scale(scale, heights, strength, part), parts, progress)


def _rises(smooth: Floats, steps: Floats) -> Floats:
    """(d, ...) On a coarse grid, how far each voxel stands above the mean of one on either side, along each axis."""
    grid, rises = coarse_grid(smooth), []
    for axis, step in enumerate(steps):
        reach, last = max(1, round(3 * step)), smooth.shape[axis] - 1
        sides = [[*grid[:axis], (grid[axis] + own).clip(0, last), *grid[axis + 1 :]] for own in (-reach, reach)]
        rises.append(coarse(smooth) - (smooth[np.ix_(*sides[0])] + smooth[np.ix_(*sides[1])]) / 2)
    return np.array(rises)


def _local_noise(rises: Floats, inside: Flags, noise: float, least: float) -> Floats:
    """As a multiple of the whole image's, on the coarse grid. Light, and with it grain and texture, is seldom even."""
    side = round(_PATCH_SAMPLES ** (1 / inside.ndim))

    def mean(values: Floats) -> Floats:
        return np.asarray(ndimage.uniform_filter(ndimage.uniform_filter(values, side), side))

    # The share of small rises tells the deviation of the noise, and large ones, which are vessels, hardly count.
    small = mean(((np.abs(rises) < 0.6745 * noise).mean(axis=0) * inside).astype(np.float32))
    share = (small / np.maximum(mean(inside.astype(np.float32)), 1e-6)).clip(0.01, 0.99)
    return np.maximum(0.6745 / ndtri((1 + share) / 2), least / noise).clip(*_LOCAL_RANGE).astype(np.float32)


def _mend_forks(strength: Floats, smooth: Floats, steps: Floats, noise: float) -> None:
    """Beside a strong vessel a faint one gives no response. Close such cracks, wherever the image has no valley."""
    size = 2 * np.ceil(2 * steps).astype(int) + 1
    is_level = ndimage.grey_closing(smooth, size) - smooth < noise / 2
    np.copyto(strength, ndimage.grey_closing(strength, size), where=is_level)
