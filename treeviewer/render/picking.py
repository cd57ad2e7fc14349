"""Which branch lies under the pointer."""

from collections.abc import Sequence

import numpy as np

from treeviewer.render.camera import Camera, Size
from treeviewer.render.stage import Layer, Role

_REACH = 6  # pixels beyond a branch's wall


def strand_at(
    layers: Sequence[Layer], t: float, camera: Camera, size: Size, pixel: tuple[float, float]
) -> tuple[Role, int] | None:
    """The frontmost strand that covers the pixel or, failing that, the nearest within reach."""
    hits = []
    for layer in layers:
        offsets = layer.figure.offsets
        points, radii = layer.figure.pose(t * layer.figure.moves)
        x, y, depth = (camera.project(points, size) - (*pixel, 0)).T
        step_x, step_y, widths = np.diff(x), np.diff(y), camera.pixels_per_unit(size) * radii
        along = (-(x[:-1] * step_x + y[:-1] * step_y) / np.maximum(step_x**2 + step_y**2, 1e-12)).clip(0, 1)
        width = widths[:-1] + along * np.diff(widths)
        off_axis = np.hypot(x[:-1] + along * step_x, y[:-1] + along * step_y)
        gaps = np.where((width > 0) | (step_x != 0) | (step_y != 0), np.maximum(off_axis - width, 0), np.inf)
        gaps[offsets[1:-1] - 1] = np.inf  # these steps lead from one strand to the next
        for step in np.flatnonzero(gaps <= min(gaps.min(), _REACH)):
            wall = np.sqrt(max(width[step] ** 2 - off_axis[step] ** 2, 0))
            surface = depth[step] + along[step] * (depth[step + 1] - depth[step]) + wall
            hits.append((gaps[step], -surface, layer.role, int(np.searchsorted(offsets, step, side="right")) - 1))
    return min(hits, key=lambda hit: hit[:2])[2:] if hits else None
