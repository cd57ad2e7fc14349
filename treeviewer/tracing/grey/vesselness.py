"""Vesselness: how far each voxel stands above the valleys on all sides of a tube, in multiples of the noise.

The Hessian gives the tube's direction at each scale. An edge or a sheet has no valley on one side, and gives nothing.
"""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.progress import Progress
from treeviewer.runtime.parallel import in_parallel
from treeviewer.tracing.grey.field import sample_of
from treeviewer.tracing.grey.ridges import add_scale

SCALE_IN_RADII = 0.75
_RATIO = 1.45
_QUIETEST = 0.01
"""The noise is taken for at least this share of the vessels' height, since a clean image has none."""
_PART_VOXELS = 500_000


def vesselness(
    bright: Floats, spacing: Floats, radii: tuple[float, float], field: Flags | None, progress: Progress
) -> Floats:
    """Of an image whose vessels are bright."""
    count = int(np.ceil(np.log(radii[1] / radii[0]) / np.log(_RATIO) - 1e-9)) + 1
    scales = SCALE_IN_RADII * np.geomspace(*radii, count)
    volume = (1, *bright.shape)[-3:]
    strength, heights = np.zeros(volume, np.float32), np.zeros(volume, np.float32)
    parts = list(pairwise(np.linspace(0, volume[0] * volume[1], bright.size // _PART_VOXELS + 2).astype(np.int64)))
    smooth, blurred, least = bright, np.zeros(bright.ndim), 0.0
    for done, scale in enumerate(scales):
        progress(done, count)
        steps = np.maximum(scale / spacing, 0.5)
        smooth = ndimage.gaussian_filter(smooth, np.sqrt(steps**2 - blurred**2), mode="nearest", truncate=3)
        blurred = steps
        noise, height = _noise_and_height(smooth, steps, field)
        least = max(least, _QUIETEST * height, 1e-20)
        arguments = smooth.reshape(volume), np.append(1.0, steps)[-3:], max(noise, least), heights.copy()

        def add(
            rows: tuple[int, int], _: Progress, arguments: tuple[Floats, Floats, float, Floats] = arguments
        ) -> None:
            add_scale(*arguments, heights, strength, np.array(rows))

        in_parallel(add, parts, lambda *_, done=done: progress(done, count))
    strength = strength.reshape(bright.shape)
    return strength if field is None else strength * field


def spread_of(sample: Floats) -> float:
    """The standard deviation of what is normal in a sample, whatever its outliers."""
    return 1.4826 * float(np.median(np.abs(sample - np.median(sample))))


def _noise_and_height(smooth: Floats, steps: Floats, field: Flags | None) -> tuple[float, float]:
    """From how far voxels stand above the mean of two others on either side, which few vessels disturb."""
    rises = []
    for axis, step in enumerate(steps):
        reach = max(1, round(3 * step))
        places = np.arange(smooth.shape[axis])
        before, after = (sample_of(smooth.take(places + own, axis, mode="clip"), field) for own in (-reach, reach))
        rises.append(sample_of(smooth, field) - (before + after) / 2)
    return spread_of(np.concatenate(rises)), float(np.max(rises))
