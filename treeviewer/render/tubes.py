"""Tubes with rounded ends around polylines. The triangles are fixed, so a morph only moves the vertices."""

from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.topology import concatenated_ranges, offsets_of

_SIDES = np.array([4, 6, 8, 12, 20, 32, 64])
_SHARE_BESIDE_LINES = 0.4  # of the budget; the lines take the rest of the time
_LEAST_CALIBRE = 1e-3  # as a share of the thickest; it keeps the search for sides finite
_FLATTENING = np.float32(0.4)  # of the cap at a strand's start, which would else coincide with its parent's and speckle


@dataclass(frozen=True)
class Detail:
    triangles: int
    """The budget. Thick strands get more sides than thin ones."""
    lines_beyond: float = np.inf
    """If even the fewest sides need more triangles than this, the thinnest strands become lines."""
    wall_triangles: int = 500_000
    """The budget for the surface of a source."""
    backdrop_side: int = 4096
    most_sides: int = 20
    close_ups: bool = False
    """Those lines that are in view, and would be wider than a line, are drawn as tubes after all."""
    line_samples: float = np.inf
    """Lines with more samples than this in all keep every second, third or further one, and their ends."""


AT_REST = Detail(200_000, lines_beyond=600_000, close_ups=True)
IN_MOTION = Detail(50_000, lines_beyond=90_000, wall_triangles=50_000, line_samples=100_000)
IN_PRINT = Detail(1_500_000, wall_triangles=1_500_000, most_sides=64)
THUMBNAIL = Detail(30_000, lines_beyond=70_000, wall_triangles=40_000, backdrop_side=512)


class TubeMesh:
    def __init__(self, offsets: Ints, sides: Ints, lines: Flags, line_samples: float = np.inf) -> None:
        """Each strand has a tube of so many `sides`, or none, and may have a line as well."""
        counts = np.diff(offsets)
        self.tubed = sides > 0
        self._bundles = [_Bundle(offsets, np.flatnonzero(sides == count), count) for count in _SIDES if count in sides]
        self._starts = offsets_of(np.array([len(bundle.vertex_samples) for bundle in self._bundles], int))
        none = np.empty(0, np.int32)
        self.vertex_samples = np.concatenate([none, *(bundle.vertex_samples for bundle in self._bundles)])
        """The sample that each vertex surrounds."""
        corners = (
            bundle.triangles().ravel() + start for bundle, start in zip(self._bundles, self._starts, strict=False)
        )
        self.triangles = np.concatenate([none, *corners]).astype(np.int32)

        lined = np.flatnonzero(lines)
        stride, lasts = int(counts[lined].sum() // line_samples) + 1, counts[lined] - 1
        kept = -(-lasts // stride) + 1
        along = np.minimum(stride * concatenated_ranges(np.zeros_like(kept), kept), np.repeat(lasts, kept))
        self.line_samples = np.repeat(offsets[lined], kept) + along
        self.line_offsets = offsets_of(kept).astype(np.int32)

    def place(self, points: Floats, radii: Floats, vertices: Floats, normals: Floats) -> None:
        """Fill in the vertices and normals for this pose."""
        for bundle, start, stop in zip(self._bundles, self._starts, self._starts[1:], strict=False):
            bundle.place(points, radii, vertices[start:stop], normals[start:stop])


def sides_within(detail: Detail, counts: Ints, calibres: Floats) -> Ints:
    """The number of sides of each strand; 0 for a line."""
    roundness = np.sqrt(np.maximum(calibres / calibres.max(), _LEAST_CALIBRE))

    def triangles(sides: Ints) -> Ints:
        return 2 * sides * (counts + 2 * _cap_rings(sides) - 1)

    def sides_at(richness: float) -> Ints:
        return _SIDES[np.searchsorted(_SIDES, (richness * roundness).clip(max=detail.most_sides))]

    for richness in np.geomspace(4 * detail.most_sides, 7, 14):
        sides = sides_at(richness)
        if triangles(sides).sum() <= detail.triangles:
            return sides
    if triangles(sides).sum() > detail.lines_beyond:
        sides = sides_at(detail.most_sides) if detail.close_ups else sides  # at rest, a trachea must look round
        budget = _SHARE_BESIDE_LINES * detail.triangles
        thickest_first = np.argsort(-calibres, kind="stable")
        sides[thickest_first[np.cumsum(triangles(sides)[thickest_first]) > budget]] = 0
    return sides


def _cap_rings(sides: Ints) -> Ints:
    return np.maximum(sides // 4, 1)


class _Bundle:
    """The strands that have one number of sides. Vertex `side * rings + ring` is that corner of that ring."""

    def __init__(self, offsets: Ints, strands: Ints, sides: int) -> None:
        counts, cap = np.diff(offsets)[strands], int(_cap_rings(np.array(sides)))
        self._samples = concatenated_ranges(offsets[strands], counts)
        own_offsets = offsets_of(counts)
        self._lasts = own_offsets[1:] - 1
        # Each end has `cap` more rings, which close a half sphere around the end sample.
        ring_counts = counts + 2 * cap
        along = concatenated_ranges(np.full(len(strands), -cap), ring_counts)
        within = np.clip(along, 0, np.repeat(counts - 1, ring_counts))
        latitude = (along - within) * (np.pi / 2 / cap)
        self._ring_samples = within + np.repeat(own_offsets[:-1], ring_counts)
        self._axial, self._radial = np.sin(latitude).astype(np.float32), np.cos(latitude).astype(np.float32)
        self._sunk = _FLATTENING * self._axial.clip(max=0) * np.repeat(strands > 0, ring_counts)  # but not the root's
        self._joined = np.delete(np.arange(len(along)), offsets_of(ring_counts)[1:] - 1)
        self._angles = np.linspace(0, 2 * np.pi, sides, endpoint=False, dtype=np.float32)
        self.vertex_samples = np.tile(self._samples[self._ring_samples], sides)

    def triangles(self) -> Ints:
        sides, rings = len(self._angles), len(self._ring_samples)
        here = self._joined[:, None] + rings * np.arange(sides)
        beside = np.roll(here, -1, axis=1)
        return np.stack([here, beside, beside + 1, here, beside + 1, here + 1], axis=-1)

    def place(self, points: Floats, radii: Floats, vertices: Floats, normals: Floats) -> None:
        centres = np.ascontiguousarray(points.take(self._samples, axis=0).T, np.float32)
        tangent, first, second = (axis.take(self._ring_samples, axis=1) for axis in _frames(centres, self._lasts))
        centres = centres.take(self._ring_samples, axis=1)
        ring_radii = radii.take(self._samples).astype(np.float32).take(self._ring_samples)
        centres -= ring_radii * self._sunk * tangent
        cos, sin = np.cos(self._angles)[:, None], np.sin(self._angles)[:, None]
        for axis in range(3):
            outward = (
                cos * (self._radial * first[axis]) + sin * (self._radial * second[axis]) + self._axial * tangent[axis]
            )
            normals[:, axis] = outward.ravel()
            vertices[:, axis] = (centres[axis] + ring_radii * outward).ravel()


def _frames(centres: Floats, lasts: Ints) -> tuple[Floats, Floats, Floats]:
    """Tangents and two normals, each (3, samples), that do not twist along a strand."""
    onward = _unit(np.diff(centres, axis=1, append=centres[:, -1:]))
    onward[:, lasts] = 0
    tangent = _unit(onward + np.roll(onward, 1, axis=1))
    tangent[2, ~tangent.any(axis=0)] = 1  # a strand of no length becomes a ball
    # Any normal will do (Duff et al. 2017, "Building an orthonormal basis, revisited") ...
    x, y, z = tangent
    sign = np.copysign(np.float32(1), z)
    scale = -1 / (sign + z)
    first = np.stack([1 + sign * x * x * scale, sign * x * y * scale, -sign * x])
    second = np.stack([x * y * scale, sign + y * y * scale, -y])
    # ... once it is turned back by the twist gathered since the first sample.
    carried = np.roll(first, 1, axis=1)
    carried -= (carried * tangent).sum(axis=0) * _halfway(np.roll(tangent, 1, axis=1), tangent)
    turns = np.arctan2((carried * second).sum(axis=0), (carried * first).sum(axis=0))
    twist = np.cumsum(turns, dtype=float).astype(np.float32)
    cos, sin = np.cos(twist), np.sin(twist)
    return tangent, cos * first + sin * second, cos * second - sin * first


def _halfway(before: Floats, after: Floats) -> Floats:
    """The direction along which the least rotation from one tangent to the next moves a normal."""
    return (before + after) / np.maximum(1 + (before * after).sum(axis=0), np.float32(1e-6))


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=0)), np.float32(1e-30))
