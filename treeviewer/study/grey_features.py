"""Between the points of an image's diagram and its voxels, both ways. A feature is (dimension, its place there)."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.wording import capitalised, measured

if TYPE_CHECKING:
    from treeviewer.tracing.grey.cubical import ImageDiagram
    from treeviewer.tracing.grey.segmenting import Segmentation

FEATURES = (("component", "components"), ("loop", "loops"), ("cavity", "cavities"))
"""By dimension."""
Feature = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Whereabouts:
    feature: Feature
    voxels: Flags
    """Like the image."""
    ring: Ints
    """(n, d) For a loop, the same voxels in order."""
    spot: Ints
    """(d,) A component's peak, the place where a loop closes, or a voxel in a cavity."""
    sentence: str


class Finder:
    def __init__(self, segmentation: "Segmentation") -> None:
        self._segmentation, self._analysis = segmentation, segmentation.analysis
        self._level = np.float64(segmentation.thresholds.level)

    def where(self, feature: Feature) -> Whereabouts:
        """A component that stands alone at the level is shown as it is there, and any other just before it dies."""
        (dimension, number), shape = feature, self._analysis.strength.shape
        diagram = self._analysis.diagrams[dimension]
        spot = (_seeds(diagram) if dimension == 2 else diagram.birth_voxels)[number]
        if dimension == 0 and self._alive(0)[number]:
            places, voxels = np.zeros((0, len(shape)), int), self._pieces == self._pieces[*spot]
        else:
            places, voxels = diagram.where(number), np.zeros(shape, bool)
            voxels[*places.T] = True
        ring = places if dimension == 1 else places[:0]
        return Whereabouts(feature, voxels, ring, spot, self._sentence(feature))

    def at(self, voxel: Ints, reach: float, dimensions: Collection[int]) -> Feature | None:
        """The piece or the hole that it lies in at the level, or else the longest-lived feature born within reach."""
        diagrams, is_above = self._analysis.diagrams, self._analysis.strength[*voxel] >= self._level
        around = 0 if is_above else len(voxel) - 1
        if around in dimensions:
            alive = np.flatnonzero(self._alive(around))
            labels = self._pieces if is_above else self._holes
            if len(own := alive[labels[*_seeds(diagrams[around])[alive].T] == labels[*voxel]]):
                return around, int(own[0])
        near, spacing = [], self._analysis.image.spacing
        for dimension in diagrams.keys() & dimensions:
            born = diagrams[dimension].birth_voxels
            level_with = np.flatnonzero(np.abs(born[:, -1] - voxel[-1]) <= reach / spacing[-1])
            within = level_with[np.linalg.norm((born[level_with] - voxel) * spacing, axis=1) <= reach]
            near += [(dimension, int(number)) for number in within[:1]]
        return max(
            near, key=lambda own: diagrams[own[0]].births[own[1]] - diagrams[own[0]].deaths[own[1]], default=None
        )

    @cached_property
    def _pieces(self) -> Ints:
        return _labels(self._analysis.strength >= self._level, by_corners=True)

    @cached_property
    def _holes(self) -> Ints:
        return _labels(self._analysis.strength < self._level, by_corners=False)

    def _alive(self, dimension: int) -> Flags:
        diagram = self._analysis.diagrams[dimension]
        return (diagram.births >= self._level) & ((diagram.deaths < self._level) | diagram.endless)

    def _sentence(self, feature: Feature) -> str:
        dimension, number = feature
        diagram, mask = self._analysis.diagrams[dimension], self._segmentation.mask
        birth, death = float(diagram.births[number]), float(diagram.deaths[number])
        kept = mask[*diagram.birth_voxels[number]]
        if birth < self._level:
            fate = "below the level"
        elif not self._alive(dimension)[number]:
            fate = "closed up at the level" if dimension else "part of an elder at the level"
        elif not kept:
            fate = "dropped"
        elif dimension:
            fate = "filled" if mask[*diagram.death_voxels[number]] and not diagram.endless[number] else "left open"
        else:
            fate = "kept"
        life = measured(birth - death, self._analysis.unit).strip()
        return f"{capitalised(FEATURES[dimension][0])} from {birth:.4g} to {death:.4g}, lasting {life}: {fate}."


def _labels(voxels: Flags, *, by_corners: bool) -> Ints:
    from scipy import ndimage  # the window loads this module in its own thread

    labels: Ints = ndimage.label(voxels, np.ones((3,) * voxels.ndim) if by_corners else None)[0]
    return labels


def _seeds(diagram: "ImageDiagram") -> Ints:
    """A voxel in each hole, or else the birth voxels."""
    return getattr(diagram, "inner_voxels", diagram.birth_voxels)
