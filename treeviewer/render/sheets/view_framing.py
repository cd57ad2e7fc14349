"""Cameras that frame views tightly, and all at one scale."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import LABEL
from treeviewer.render.camera import VIEWPOINTS, Camera, Size
from treeviewer.render.marks import text_width
from treeviewer.render.phylograms import name_size
from treeviewer.render.sheets.view_shots import Shot
from treeviewer.render.stage import Role

_EDGE = 2
_FOR_LABELS, _FOR_PLATES = (24, 6, 10), (_EDGE, _EDGE, 40)
_SHAPES = 0.2, 1.5
_ROW, _LEAST_ROWS, _TALLEST_PHYLOGRAM = 15, 5, 2.2
_STEM, _MOST_FOR_NAMES = 10, 0.55


class Framing:
    """Of trees that have a shape."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        asked = next((shot.view.camera for shot in shots if shot.view.camera), None)
        if isinstance(asked, str) and asked not in VIEWPOINTS:
            raise TreeviewerError(f"There is no view {asked!r}; choose from {', '.join(VIEWPOINTS)}.")
        self._shots = shots
        one_subject = len({shot.stage.trees for shot in shots}) == 1
        self._given = asked if isinstance(asked, Camera) and one_subject else None
        groups: dict[object, list[Shot]] = {}
        for shot in shots:
            groups.setdefault(shot.stage.trees, []).append(shot)
        usual = min(shots, key=lambda shot: shot.stage.bearing().by_anatomy).stage.camera().rotation
        around = {trees: _around(own, _rotation(own[0], asked, usual)) for trees, own in groups.items()}
        self.tight = [self._given or around[shot.stage.trees] for shot in shots]
        self._half = np.max([camera.half_extent for camera in self.tight], axis=0)
        exhibits = [shot.stage.exhibit for shot in shots if shot.stage.exhibit and not self._given]
        pads = [_FOR_LABELS for own in exhibits if own.labels] + [_FOR_PLATES for own in exhibits if own.plates]
        self._side, self._top, self._bottom = np.max([(0 if self._given else _EDGE,) * 3, *pads], axis=0).tolist()

    def height(self, width: float) -> float:
        shape = self._half[1] / self._half[0]
        shape = shape if self._given else np.clip(shape, *_SHAPES)
        return float(shape * max(width - 2 * self._side, width / 2) + self._top + self._bottom)

    def cameras(self, size: Size) -> list[Camera]:
        room = np.maximum(np.subtract(size, (2 * self._side, self._top + self._bottom)), np.divide(size, 2))
        scale = float((room / (2 * self._half)).min())
        drop = (self._bottom - self._top) / 2 / scale
        return [
            replace(own, centre=own.centre - drop * own.rotation[1], half_extent=np.divide(size, 2 * scale))
            for own in self.tight
        ]


class RowFraming(Framing):
    """Of phylograms. Their rows fill any height, and their branches the width that the names leave."""

    def height(self, width: float) -> float:
        rows = max(_LEAST_ROWS, *(shot.stage.figures[Role.A].rows for shot in self._shots))
        natural = min(_ROW * (rows + 1), _TALLEST_PHYLOGRAM * width)
        return super().height(width) if self._given else natural

    def cameras(self, size: Size) -> list[Camera]:
        if self._given:
            return self.tight
        lengths = [shot.length_per_unit for shot in self._shots]
        factors = [length or 1.0 for length in lengths] if all(lengths) else [1.0] * len(lengths)
        across = min(_widest(shot, size) / factor for shot, factor in zip(self._shots, factors, strict=True))
        cameras = []
        for shot, tight, factor in zip(self._shots, self.tight, factors, strict=True):
            up = max(size[1] - _ROW, size[1] / 2) / (2 * tight.half_extent[1])
            half = np.divide(size, (2 * across * factor, 2 * up))
            left = shot.strands.points[:, 0].min() - _STEM / (across * factor)
            cameras.append(Camera(np.eye(3), np.array([left + half[0], tight.centre[1], 0]), half, stretched=True))
        return cameras


def _widest(shot: Shot, size: Size) -> float:
    """The greatest scale at which each name of a phylogram ends within the view."""
    role, points = shot.roles[0], shot.strands.points
    tree, figure = shot.stage.trees[role is Role.B], shot.stage.figures[role]
    tips = np.flatnonzero(tree.is_tip)
    reaches = figure.pose(shot.view.t * figure.moves).points[figure.offsets[tips + 1] - 1, 0] - points[:, 0].min()
    letters = name_size((size[1] - _ROW) / max(len(tips) - 1, 1), size)
    names = np.array([text_width(name, letters) + letters for name in tree.attributes[LABEL][tips].tolist()])
    room = size[0] - _STEM - names.clip(max=_MOST_FOR_NAMES * size[0])
    if size[1] < letters * len(tips):  # a name then stands clear of its neighbours' branches too
        room[:] = room.min()
    return float(min((room / reaches.clip(min=1e-9)).min(), (size[0] - _STEM) / (np.ptp(points[:, 0]) or 1)))


def _rotation(shot: Shot, asked: str | Camera | None, usual: Floats) -> Floats:
    if shot.stage.flat:
        return np.eye(3)
    if isinstance(asked, Camera):
        return asked.rotation
    bearing = shot.stage.bearing(shot.roles[0])
    return bearing.rotation(VIEWPOINTS[asked or "anterior"]) if asked or bearing.by_anatomy else usual


def _around(shots: Sequence[Shot], rotation: Floats) -> Camera:
    balls = np.vstack([shot.balls for shot in shots])
    seen, radii = rotation @ balls[:, :3].T, balls[:, 3]
    low, high = (seen - radii).min(axis=1), (seen + radii).max(axis=1)
    half = np.maximum((high - low)[:2], 1e-3 * (high - low).max() or 1.0) / 2
    return Camera(rotation, (low + high) / 2 @ rotation, half)
