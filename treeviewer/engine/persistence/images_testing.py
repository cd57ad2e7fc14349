"""Where persistence images differ between groups, or change with a number."""

import numpy as np

from treeviewer.engine.statistics.inference.design import Design
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.model.arrays import Floats
from treeviewer.model.progress import Progress, unwatched

LEAST_SHARE = 0.01


def pixel_slopes(images: Floats, design: Design) -> Floats:
    """(q, rows, columns) How each pixel changes with each column of the design's factor, by least squares."""
    pixels = design.residuals(design.averaged(images.reshape(len(images), -1)))
    slopes = np.linalg.lstsq(design.residuals(design.factor), pixels)[0]
    return np.where(np.abs(slopes) > 1e-9 * images.max(), slopes, 0).reshape(-1, *images.shape[1:])


def pixel_tests(
    images: Floats, design: Design, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> Floats:
    """(rows, columns) Each pixel's p, corrected for all that are tested. `images` has one for each tree.

    It is NaN where a pixel does not vary, or its mean is under 1% of the brightest: there lie only Gaussians' tails.
    """
    mean, p = images.mean(axis=0), np.full(images.shape[1:], np.nan)
    tested = mean > LEAST_SHARE * mean.max()
    if tested.any():
        values = images[:, None, tested] / mean.max()
        p[tested] = feature_tests(values, design, permutations=permutations, seed=seed, progress=progress).p[0]
    return p
