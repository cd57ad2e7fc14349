"""The diagrams of an image, whose features can show where they are."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.tracing.grey.cubical.loops import Pairing, shore
from treeviewer.tracing.grey.cubical.merging import SIDE, Merges
from treeviewer.tracing.grey.cubical.neighbours import ALL, FACES, sides_of
from treeviewer.tracing.grey.cubical.regions import beside, bits_of, flooded, shortest_ring, voxels_of
from treeviewer.tracing.grey.cubical.relief import Relief
from treeviewer.tracing.grey.cubical.ridges import Forest, ridge, rooted


@dataclass(frozen=True, eq=False, repr=False)
class ImageDiagram(Diagram, ABC):
    """The features of one dimension, longest-lived first. Places are rows of indices into the image."""

    _relief: Relief
    _born: Ints
    _died: Ints
    """Slots. -1 for no death."""
    _numbers: Ints
    """What the sweep calls each feature."""

    @property
    def endless(self) -> Flags:
        """Still alive at the floor, or else at the image's minimum, which stands for their death."""
        return self._died < 0

    @cached_property
    def birth_voxels(self) -> Ints:
        return self._relief.indices(self._relief.grid.voxels[self._born])

    @cached_property
    def death_voxels(self) -> Ints:
        """-1 for the endless."""
        return np.where(self.endless[:, None], -1, self._relief.indices(self._relief.grid.voxels[self._died]))

    @abstractmethod
    def where(self, feature: int) -> Ints:
        """The voxels that show a feature."""

    def _older(self, feature: int) -> Ints:
        """The set of the voxels that the sweep has met at a feature's birth, the birth voxel included."""
        levels, slot = self._relief.levels, self._born[feature]
        met = np.concatenate([levels[: slot + 1] >= levels[slot], levels[slot + 1 :] > levels[slot]])
        return bits_of(self._relief.grid, met)


@dataclass(frozen=True, eq=False, repr=False)
class Components(ImageDiagram):
    """Each is born at a peak, and dies at the saddle where it meets an elder."""

    _merges: Merges

    @cached_property
    def parents(self) -> Ints:
        """The elder that each merges into. -1 for the endless."""
        feature_of = np.full(len(self._merges.elders) + 1, -1)
        feature_of[self._numbers] = np.arange(len(self))
        return feature_of[self._merges.elders[self._numbers]]

    def where(self, feature: int) -> Ints:
        """The component just before it dies."""
        grid, levels, death = self._relief.grid, self._relief.levels, self.deaths[feature]
        alive = levels > death if self.births[feature] > death else levels >= death
        whole = flooded(bits_of(grid, alive), grid.steps[grid.steps != 0], int(grid.voxels[self._born[feature]]))
        return self._relief.indices(voxels_of(whole))

    def bridges(self, features: Iterable[int]) -> list[Ints]:
        """For each, the voxels along ridges from its birth over its saddle to its parent's birth, none below its death.

        An endless feature has only its birth.
        """
        grid, merges = self._relief.grid, self._merges
        peaks = self._numbers[np.fromiter(features, np.intp)]
        elders = np.where(merges.elders[peaks] < 0, peaks, merges.elders[peaks])
        pairs = zip(peaks.tolist(), elders.tolist(), strict=True)
        return [self._relief.indices(ridge(grid, self._forest, merges.extrema, a, b)) for a, b in pairs]

    @cached_property
    def _forest(self) -> Forest:
        ends = self._merges.ends
        links = self._merges.links[ends[ends >= 0]]
        return Forest(links, *rooted(links, len(ends)))


@dataclass(frozen=True, eq=False, repr=False)
class Cavities(ImageDiagram):
    """Each is born where the bright closes round it, and dies at its darkest voxel."""

    _merges: Merges

    @cached_property
    def inner_voxels(self) -> Ints:
        """A voxel inside each: its death voxel or, for the endless, one that does not count."""
        return self._relief.indices(self._inner)

    def where(self, feature: int) -> Ints:
        return self.inside(feature)

    def inside(self, feature: int) -> Ints:
        """The darker voxels that are enclosed at its birth."""
        bright = bits_of(self._relief.grid, self._relief.levels >= self.births[feature])
        return self._relief.indices(self._enclosed(feature, bright))

    @property
    def _faces(self) -> Ints:
        return self._relief.grid.steps[FACES[self._relief.ndim] >> np.arange(27) & 1 == 1]

    @cached_property
    def _inner(self) -> Ints:
        voxels = self._relief.grid.voxels[self._died]
        voxels[self.endless] = self._merges.runs[self._numbers[self.endless]]
        return voxels

    def _enclosed(self, feature: int, bright: Ints) -> Ints:
        return voxels_of(flooded(~bright, self._faces, int(self._inner[feature])))


@dataclass(frozen=True, eq=False, repr=False)
class Holes(Cavities):
    """The loops of a picture."""

    def where(self, feature: int) -> Ints:
        """The shortest ring along the hole's edge, in order from the birth pixel."""
        grid, older, saddle = self._relief.grid, self._older(feature), int(self._born[feature])
        edge = beside(older, self._enclosed(feature, older), self._faces)
        sides = [side for side in range(27) if sides_of(int(grid.higher[saddle]) & ALL, 0) >> side & 1]
        rings = [shortest_ring(grid, edge, saddle, side) for side in sides[1:]]
        return self._relief.indices(min(filter(len, rings), key=len))


@dataclass(frozen=True, eq=False, repr=False)
class Loops(ImageDiagram):
    """The loops of a volume. Each is born where its ring closes, and dies when the bright spans it."""

    _pairing: Pairing

    def where(self, feature: int) -> Ints:
        """The shortest ring along the edge of what comes to span it, in order from the birth voxel.

        For an endless loop, the shortest ring that its birth closes.
        """
        grid, link = self._relief.grid, int(self._numbers[feature])
        within = self._older(feature) if self._died[feature] < 0 else shore(grid, self._pairing, link)
        side = int(self._pairing.slopes.links[link, SIDE])
        return self._relief.indices(shortest_ring(grid, within, int(self._born[feature]), side))
