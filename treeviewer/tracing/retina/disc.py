"""The optic disc in a photograph, where it is bright as well as the place at which vessels meet."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats, placed
from treeviewer.tracing.retina.canvas import Canvas

_SAMPLES_IN_RADIUS = 12
_NEAR, _AROUND = 1.7, 3.5
"""In radii of the disc."""
_LEAST_CONTRAST = 0.15


def bright_disc(canvas: Canvas, radius: float) -> complex | None:
    """The middle of the patch that is brightest beside its surroundings, and has vessels in it, as x + iy."""
    if canvas.light is None:
        return None
    from scipy.ndimage import gaussian_filter

    step = max(1, int(radius / _SAMPLES_IN_RADIUS))
    light, vessels = canvas.light[::step, ::step], canvas.labels[::step, ::step] > 0
    if not vessels.any():
        return None
    lit = light > np.median(light[vessels]) / 3
    fundus = lit & ~vessels

    def mean(values: Floats | Flags, where: Flags, reach: float) -> Floats:
        total, weight = (gaussian_filter(own * 1.0, reach * radius / step) for own in (values * where, where))
        return np.asarray(total / np.maximum(weight, 1e-6))

    scores = ((mean(light, fundus, 0.5) - mean(light, fundus, 2)) * np.sqrt(mean(vessels, lit, 1)))[fundus]
    if not len(scores):
        return None
    places = placed(np.argwhere(fundus)[:, ::-1] * float(step), canvas.placement) @ np.array([1, 1j, 0])
    values, disc = light[fundus], places[scores.argmax()]
    for _ in range(3):
        distances = np.abs(places - disc) / radius
        near = distances < _NEAR
        ground, top = np.percentile(values[distances < _AROUND], 50), np.percentile(values[near], 95)
        if top - ground <= _LEAST_CONTRAST * abs(ground):
            return None
        disc = places[near & (values > ground + (top - ground) / 3)].mean()
    return complex(disc)
