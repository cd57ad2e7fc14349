"""Searching among the matchings that keep to names.

Anchors cut both trees into regions, and the squared length is a sum over regions, so each is searched alone.
"""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.qed.anchors import anchors_of, kinds_of, regions_of
from treeviewer.engine.spaces.qed.exhaustive import best_matching
from treeviewer.engine.spaces.qed.frontiers import frontiers_of
from treeviewer.engine.spaces.qed.matching import Effort, searched
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.engine.spaces.qed.tables import Side
from treeviewer.model.arrays import Column, Flags, Ints
from treeviewer.model.progress import Progress, part_of
from treeviewer.model.topology import sum_below

_MOST_NODES_TO_PROVE = 300
_SHARE_OF_EFFORT = 4
"""A large tree has many regions, so branch and bound takes on only this many times fewer pairs in each."""


class _Region(NamedTuple):
    """The nodes below an anchor, down to the next anchors. These are its exits, and have no length here."""

    shape: Shape
    nodes: Ints
    kinds: Ints
    """-1 for its root and its exits."""


class HeldSearch:
    """`codes` numbers each node's name, with 0 for none."""

    def __init__(self, shapes: tuple[Shape, Shape], codes: tuple[Ints, Ints], ordered: bool) -> None:
        self._shapes, self._codes, self._ordered = shapes, codes, ordered
        self.anchors = anchors = anchors_of(shapes, codes, ordered)
        self._kinds = kinds_of(shapes, codes, anchors, ordered)
        self._regions = [regions_of(shape, own) for shape, own in zip(shapes, anchors.nodes, strict=True)]
        self._is_lone = np.append(np.all([np.bincount(own)[anchors.codes] == 1 for own in codes], axis=0), True)
        """By region: its name is one branch in each tree, so these two match. The root's region is the last."""
        self._heads = np.column_stack([anchors.nodes, [0, 0]])
        self.partners = np.full(len(codes[0]), -1)
        self.proven = np.zeros(len(self._is_lone), bool)
        self.coarse = False
        """Some region was too large for one search."""

    def search(self, effort: Effort, progress: Progress) -> None:
        """In the regions that are not proven yet."""
        is_small = np.prod([len(own) - 1 for own in self._codes]) <= effort.exhaustive_pairs
        for region in np.flatnonzero(~self.proven).tolist():
            progress(region, len(self.proven))
            a, b = self._region(0, region), self._region(1, region)
            has_exits = (a.kinds[1:] < 0).any()
            most_pairs = effort.exhaustive_pairs // (1 if is_small or has_exits else _SHARE_OF_EFFORT)
            found, proven = self._matched(a, b, effort, most_pairs, part_of(progress, region, len(self.proven)))
            own = a.kinds >= 0
            self.partners[a.nodes[own]] = np.append(b.nodes, -1)[found[own]]
            head, partner = self._heads[:, region]
            # A name is matched somewhere, even if its pieces point apart, and shrinking them would be shorter.
            if self._is_lone[region] or not (self.partners[self._codes[0] == self._codes[0][head]] >= 0).any():
                self.partners[head], proven = partner, proven and self._is_lone[region]
            self.proven[region] = proven

    def unproven(self, names: Column) -> tuple[str, ...]:
        """The shared names whose branches, or those that lead to them, lie in a region that is not proven."""
        doubtful, shared = set(), np.intersect1d(*self._codes)
        for shape, codes, regions, heads in zip(self._shapes, self._codes, self._regions, self._heads, strict=True):
            is_open = ~self.proven[regions]
            is_open[heads[self._is_lone]] = False
            is_named = np.isin(codes, shared) & (codes > 0) & (codes < len(names))
            leads = sum_below(shape.parents, is_named, np.logical_or) & ~is_named
            doubtful |= {*codes[is_named & (is_open | (is_open & leads)[shape.parents])].tolist()}
        return tuple(names[sorted(doubtful)].tolist())

    def _region(self, side: int, region: int) -> _Region:
        shape, regions, head = self._shapes[side], self._regions[side], self._heads[side, region]
        below = np.arange(head + self._is_lone[region], shape.stops[head])
        below = below[(regions[below] == region) | (regions[shape.parents[below]] == region)]
        nodes, is_own = np.append(-1, below), np.append(False, regions[below] == region)
        parents = np.append(-1, np.searchsorted(nodes, shape.parents[below], side="right") - 1)
        stops = np.append(len(nodes), np.searchsorted(nodes, shape.stops[below]))
        squares = shape.squares[nodes] * is_own
        part = Shape(
            parents, stops, shape.attributes[nodes] * is_own[:, None], squares, sum_below(parents, squares), nodes
        )
        return _Region(part, nodes, np.where(is_own, self._kinds[side][nodes], -1))

    def _matched(
        self, a: _Region, b: _Region, effort: Effort, most_pairs: int, progress: Progress
    ) -> tuple[Ints, bool]:
        """Each node's partner, and whether no matching of this region is better."""
        free_a, free_b = (np.isin(own.kinds, other.kinds) & (own.kinds >= 0) for own, other in ((a, b), (b, a)))
        if not free_a.any():
            return np.full(len(a.nodes), -1), True
        shape_a, shape_b = _kept_to_kinds(a, b)
        sides = [Side(shape, frontiers_of(shape, effort.quotas)) for shape in (shape_a, shape_b)]
        partners, coarse = searched(sides[0], sides[1], effort, self._ordered, progress)
        self.coarse |= coarse
        exits = 1 + np.flatnonzero(a.kinds[1:] < 0)
        partners[exits] = np.searchsorted(b.nodes, self._heads[1, self._regions[0][a.nodes[exits]]])
        # Along one path nothing crosses, and the dynamic program misses nothing.
        if not (len(exits) or coarse) and (_is_path(shape_a, free_a) or _is_path(shape_b, free_b)):
            return partners, True
        if free_a.sum() * free_b.sum() > most_pairs or max(len(a.nodes), len(b.nodes)) > _MOST_NODES_TO_PROVE:
            return partners, False
        return best_matching(shape_a, shape_b, self._ordered, partners, effort.exhaustive_steps, progress, free_a)


def _kept_to_kinds(a: _Region, b: _Region) -> tuple[Shape, Shape]:
    """Further coordinates add exactly 0 to the gain of two nodes of a kind, and make any other gain negative."""
    kinds = np.append(a.kinds, b.kinds)
    numbers = np.unique(kinds, return_inverse=True)[1]
    bits = numbers[:, None] >> np.arange(int(numbers.max()).bit_length()) & 1
    size = np.sqrt(a.shape.weights[0] + b.shape.weights[0])
    of_a, of_b = np.split(size * (kinds >= 0)[:, None] * np.hstack([bits, 1 - bits]), [len(a.kinds)])
    return (
        a.shape._replace(attributes=np.hstack([a.shape.attributes, of_a])),
        b.shape._replace(attributes=np.hstack([b.shape.attributes, -np.roll(of_b, bits.shape[1], axis=1)])),
    )


def _is_path(shape: Shape, flags: Flags) -> bool:
    """Each of these nodes lies above the next."""
    nodes = np.flatnonzero(flags)
    return bool((nodes[1:] < shape.stops[nodes[:-1]]).all())
