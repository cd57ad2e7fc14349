"""A tree or a morph, ready to be drawn. This is plain numpy, so it can be built in any thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.qed.morph import End, Morph
from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.radii import drawn_radii
from treeviewer.model.topology import concatenated_ranges, offsets_of
from treeviewer.model.tree import Tree
from treeviewer.render.camera import Camera, Size
from treeviewer.render.tubes import Detail, TubeMesh, sides_within

_LINES = Detail(0, lines_beyond=0)
_RADIUS_FOR_A_LINE = 1  # pixel, of a picture that is then halved
_HAIRLINE = 1 / 1500  # a radius, as a share of the figure's extent
_SLENDER_RADIUS = 1 / 220  # likewise, but between these shares of the true radius:
_SLENDER_SHARES = (0.15, 0.4)


class Pose(NamedTuple):
    points: Floats
    radii: Floats


class Figure:
    """Strands, each a run of samples, whose pose may depend on time."""

    def __init__(
        self,
        offsets: Ints,
        pose: Callable[[float], Pose],
        moves: bool,
        rows: int = 0,
        come: Callable[[float], float | Floats] = float,
        hairline: float = _HAIRLINE,
    ) -> None:
        """With `rows`, it is a phylogram of so many leaves, and all its strands are lines."""
        self.rows = rows
        self._hairline = hairline
        self.come = come
        """How far its samples have come at a time, by which their colours are blended."""
        self.offsets = offsets
        self.moves = moves
        self.pose = lru_cache(maxsize=2)(pose)
        poses = [pose(t) for t in ((0, 1) if moves else (0,))]
        self.extent = max(float(max(map(np.ptp, points.T))) + float(radii.max()) for points, radii in poses)
        widest = np.max([radii for _, radii in poses], axis=0)
        self._calibres = np.add.reduceat(widest, offsets[:-1]) / np.diff(offsets)
        self._meshes: dict[Detail, TubeMesh] = {}

    def mesh(self, detail: Detail) -> TubeMesh:
        if detail not in self._meshes:
            own = _LINES if self.rows else detail
            sides = sides_within(own, np.diff(self.offsets), self._calibres)
            hairlines = self._calibres < self._hairline * self.extent  # their tubes could fall between the pixels
            self._meshes[detail] = TubeMesh(self.offsets, sides, hairlines | (sides == 0), own.line_samples)
        return self._meshes[detail]

    def lines_seen_close(self, detail: Detail, t: float, camera: Camera, size: Size) -> Ints:
        """The strands that its mesh leaves as lines, though they are in this view and wider than a line there."""
        if self.rows or not detail.close_ups:
            return np.empty(0, np.int64)
        radii = self._calibres * camera.pixels_per_unit(size)
        wide = np.flatnonzero(~self.mesh(detail).tubed & (radii > _RADIUS_FOR_A_LINE))
        counts = np.diff(self.offsets)[wide]
        seen = camera.project(self.pose(t).points[concatenated_ranges(self.offsets[wide], counts)], size)[:, :2]
        low, high = (end.reduceat(seen, offsets_of(counts)[:-1]) for end in (np.minimum, np.maximum))
        return wide[((high > -radii[wide, None]) & (low < radii[wide, None] + size)).all(axis=1)]

    def mesh_of(self, strands: Ints, detail: Detail) -> TubeMesh:
        """Tubes for these strands alone."""
        sides, counts = np.zeros(len(self._calibres), np.int64), np.diff(self.offsets)[strands]
        sides[strands] = sides_within(replace(detail, lines_beyond=np.inf), counts, self._calibres[strands])
        return TubeMesh(self.offsets, sides, np.zeros(len(sides), bool))


def still_figure(tree: Tree, origin: Floats) -> Figure:
    pose = Pose(in_space(tree.points) - origin, drawn_radii(tree))
    return Figure(tree.offsets, lambda t: pose, moves=False, rows=_rows(tree))


def slender_figure(figure: Figure) -> Figure:
    """A still figure with tubes thin enough to be seen inside the wall that they were traced from."""
    points, radii = figure.pose(0)
    pose = Pose(points, np.clip(_SLENDER_RADIUS * figure.extent, *np.outer(_SLENDER_SHARES, radii)))
    return Figure(figure.offsets, lambda t: pose, moves=False)


def morph_figure(morph: Morph, origin_a: Floats, origin_b: Floats) -> Figure:
    radii = morph.carried(drawn_radii(morph.a.tree), drawn_radii(morph.b.tree))

    def pose(t: float) -> Pose:
        return Pose(morph.points(t) - ((1 - t) * origin_a + t * origin_b), morph.radii(radii, t))

    return Figure(morph.offsets, pose, moves=True, rows=_rows(morph.a.tree), come=morph.come)


def end_figures(moving: Figure, morph: Morph) -> tuple[Figure, Figure]:
    """Two phylograms as their morph starts and ends, which may be in another order of rows than their own."""

    def still(t: float, end: End) -> Figure:
        samples = concatenated_ranges(morph.offsets[end.strands], np.diff(end.tree.offsets))
        pose = Pose(moving.pose(t).points[samples], drawn_radii(end.tree))
        return Figure(end.tree.offsets, lambda t: pose, moves=False, rows=moving.rows)

    return still(0, morph.a), still(1, morph.b)


def _rows(tree: Tree) -> int:
    return int(tree.is_tip.sum()) if tree.frame.phylogram else 0
