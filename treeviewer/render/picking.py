"""Which branch lies under the pointer."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from treeviewer.model.arrays import Floats
from treeviewer.render.camera import Camera, Size
from treeviewer.render.figures import Figure
from treeviewer.render.stage import Layer, Role

_REACH = 6  # pixels beyond a branch's wall


def strand_at(
    layers: Sequence[Layer], t: float, camera: Camera, size: Size, pixel: tuple[float, float]
) -> tuple[Role, int] | None:
    """The frontmost strand that covers the pixel or, failing that, the nearest within reach."""
    hits = []
    for layer in layers:
        seen, widths, boxes = _seen(layer.figure, t * layer.figure.moves, camera, size)
        steps = np.flatnonzero(
            (boxes[0] <= pixel[0]) & (pixel[0] <= boxes[2]) & (boxes[1] <= pixel[1]) & (pixel[1] <= boxes[3])
        )
        (x, y, depth), (step_x, step_y, step_depth) = (seen[steps] - (*pixel, 0)).T, (seen[steps + 1] - seen[steps]).T
        along = (-(x * step_x + y * step_y) / np.maximum(step_x**2 + step_y**2, 1e-12)).clip(0, 1)
        width = widths[steps] + along * (widths[steps + 1] - widths[steps])
        off_axis = np.hypot(x + along * step_x, y + along * step_y)
        gaps = np.where((width > 0) | (step_x != 0) | (step_y != 0), np.maximum(off_axis - width, 0), np.inf)
        surfaces = depth + along * step_depth + np.sqrt(np.maximum(width**2 - off_axis**2, 0))
        strands = np.searchsorted(layer.figure.offsets, steps, side="right") - 1
        best = np.flatnonzero(gaps <= gaps.min(initial=_REACH))
        hits += [(gaps[step], -surfaces[step], layer.role, int(strands[step])) for step in best]
    return min(hits, key=lambda hit: hit[:2])[2:] if hits else None


@lru_cache(2)
def _seen(figure: Figure, t: float, camera: Camera, size: Size) -> tuple[Floats, Floats, Floats]:
    """The samples' places and radii in pixels, and (4, steps) the box within which each step can be reached."""
    points, radii = figure.pose(t)
    seen, widths = camera.project(points, size), camera.pixels_per_unit(size) * radii
    flat, reach = seen[:, :2].T.copy(), np.maximum(widths[:-1], widths[1:]) + _REACH
    reach[figure.offsets[1:-1] - 1] = -np.inf  # these steps lead from one strand to the next
    boxes = np.vstack([np.minimum(flat[:, :-1], flat[:, 1:]) - reach, np.maximum(flat[:, :-1], flat[:, 1:]) + reach])
    return seen, widths, boxes
