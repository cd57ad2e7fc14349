"""What a reader found in a file, before it is known to be a tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.model.arrays import Column, Flags, Floats, Ints, placed
from treeviewer.model.frame import Frame
from treeviewer.model.repairs import Repair
from treeviewer.model.sources import Source
from treeviewer.model.wording import listed
from treeviewer.tracing.connectivity import components


@dataclass(frozen=True, eq=False, kw_only=True)
class RawGraph:
    """p points and e straight edges, which may hold loops, overlaps and several pieces.

    Edges meet at vertices. A vertex is usually one point, but lines that meet may each bring a point of
    their own, with its own radius, so geometry (`edges`) and connectivity (`links`) are kept apart.
    """

    points: Floats
    """(p, 2) or (p, 3)"""
    edges: Ints
    """(e, 2) The points at the ends of each edge, in either direction. Siblings keep this order."""
    vertices: Ints | None = None
    """(e, 2) The vertices at the ends of each edge, where they are not simply the points."""
    radii: Floats | None = None
    """(p,) at the points, or (e, 2) at the ends of each edge."""
    roots: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The vertices that the source marks as roots."""
    branches: Ints | None = None
    """(e,) The branch of each edge, if the source knows it. Otherwise every chain becomes one branch."""
    joined_by_position: bool = False
    """Lines may meet, or overlap, with nothing but equal coordinates to show it."""
    edge_attributes: Mapping[str, Column] = field(default_factory=dict)
    point_attributes: Mapping[str, Column] = field(default_factory=dict)
    frame: Frame = field(default_factory=Frame)
    repairs: tuple[str, ...] = ()
    synthetic: bool = False
    interpolated: bool = False
    derived: bool = False
    source: Source | None = None
    part: str = ""
    """What tells it from the file's other graphs; it is added to the tree's name."""
    least_share: float = 0.0
    """A separate piece shorter than this share of the longest is debris, and no tree of its own."""
    cut_half_way: bool = False
    """It is all that an image of degrees shows, such as probabilities, and was traced from those of a half or more."""

    @property
    def links(self) -> Ints:
        """(e, 2) The vertices that each edge connects."""
        return self.edges if self.vertices is None else self.vertices

    @cached_property
    def pieces(self) -> Ints:
        """A label for each vertex, equal where a path connects two."""
        return components(self.links)

    @cached_property
    def end_radii(self) -> Floats | None:
        """(e, 2)"""
        return self.radii if self.radii is None or self.radii.ndim == 2 else self.radii[self.edges]

    @property
    def end_radii_or_zero(self) -> Floats:
        """(e, 2)"""
        return np.zeros(self.edges.shape) if self.end_radii is None else self.end_radii

    @cached_property
    def lengths(self) -> Floats:
        """(e,)"""
        first, second = self.edges.T
        return np.sqrt(sum((axis[second] - axis[first]) ** 2 for axis in self.points.T))

    def with_edges(self, kept: Ints | Flags) -> Self:
        return replace(
            self,
            edges=self.edges[kept],
            vertices=self.links[kept],
            radii=None if self.end_radii is None else self.end_radii[kept],
            branches=None if self.branches is None else self.branches[kept],
            edge_attributes={name: values[kept] for name, values in self.edge_attributes.items()},
        )

    def moved(self, motion: Floats) -> Self:
        """After a (4, 4) rigid motion or mirroring."""
        return replace(
            self,
            points=placed(self.points, motion)[:, : self.points.shape[1]] + 0.0,
            repairs=tuple(Repair.of(repair).moved(motion) for repair in self.repairs),
            source=self.source and self.source.moved(motion),
        )

    def segments(self, edges: Ints | Flags) -> Floats:
        """(k, 2, d) The ends of these edges."""
        return self.points[self.edges[edges]]

    def noting(self, sentence: str, places: Floats | None = None, lines: Floats | None = None) -> Self:
        return replace(self, repairs=(*self.repairs, Repair(sentence, places, lines)))


def chief_of(graphs: Sequence[RawGraph]) -> RawGraph:
    """The first of a file's graphs, which then names the others as left out."""
    chief, *others = graphs
    return chief.noting(f"Left out {listed([other.part for other in others])}.") if others else chief
