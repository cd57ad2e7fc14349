"""Matching trees too large for one search, from coarse to fine.

A tree's *crown* is the forks that carry the most, with their children. What hangs below it is hidden, and known only
by its norm. Two crowns are matched, and the matching is kept as far down as the search saw well ahead. The subtrees
that face each other there are then matched in the same way, each pair on its own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.qed.shape import Shape, cut_to
from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.topology import child_counts, nearest_marked, sum_below

_CROWN = 2_000
_IN_DOUBT = 16
"""Where each child of a fork has less than one in this many of a crown's nodes, their match rests on what is hidden."""
_LIKENESS = 0.25
"""The share of their greatest possible gain that two hidden forests are credited with."""

Search = Callable[[Shape, Shape], Ints]
"""Gives each node of A's partner in B, or -1. It must take attributes with any number of columns."""


class _Crown(NamedTuple):
    shape: Shape
    nodes: Ints
    """In the whole tree."""
    hides: Flags
    """Something below the node is not in the crown."""
    in_doubt: Flags


class _Crowns:
    """Cuts crowns out of one tree."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._degrees = shape, child_counts(shape.parents)
        self._carried = np.maximum(shape.weights - shape.squares, 0)
        # Taking the maximum keeps rounding from putting a fork before its parent.
        order = np.argsort(-sum_below(shape.parents, self._carried, np.maximum), kind="stable")
        self._order, self._ranks = order, np.argsort(order)

    def of(self, part: range, share: float) -> _Crown:
        """Of whole subtrees: their forks are opened, the most laden first, until this share of the nodes shows."""
        shape, size = self._shape, min(max(round(share * len(part)), _IN_DOUBT), len(part))
        ranks = np.sort(np.partition(self._ranks[part.start : part.stop], size - 1)[:size])
        last = ranks[np.searchsorted(np.cumsum(self._degrees[self._order[ranks]])[:-1], size)]
        nodes = np.append(0, part.start + np.flatnonzero(self._ranks[shape.parents[part.start : part.stop]] <= last))
        top = cut_to(shape, nodes)
        seen = top.stops - np.arange(len(nodes))
        hidden = _LIKENESS * self._carried[nodes] * (seen == 1)
        top = top._replace(
            attributes=np.column_stack([top.attributes, np.sqrt(hidden)]),
            squares=top.squares + hidden,
            weights=sum_below(top.parents, top.squares + hidden),
        )
        # No more than half is ever in doubt, so the parts shrink.
        in_doubt = _IN_DOUBT * seen <= len(nodes) * self._degrees[nodes].clip(2, _IN_DOUBT // 2)
        return _Crown(top, nodes, seen < shape.stops[nodes] - nodes, in_doubt)


def coarse_to_fine(a: Shape, b: Shape, search: Search, progress: Progress = unwatched, crown: int = _CROWN) -> Ints:
    """Each node of A's partner in B, or -1, from searches over about `crown`² pairs of nodes each."""
    crowns_a, crowns_b = _Crowns(a), _Crowns(b)
    partners = np.full(len(a.parents), -1)
    pending = [(range(1, len(a.parents)), range(1, len(b.parents)))]
    total = left = len(a.parents) - 1
    while pending:
        progress(total - left, total)
        part_a, part_b = pending.pop()
        share = crown / np.sqrt(len(part_a) * len(part_b))
        of_a, of_b = crowns_a.of(part_a, share), crowns_b.of(part_b, share)
        found = search(of_a.shape, of_b.shape)
        partners[part_a.start : part_a.stop] = -1
        partners[of_a.nodes] = np.append(of_b.nodes, -1)[found]
        parts = [(range(u, a.stops[u]), range(v, b.stops[v])) for u, v in _facing(of_a, of_b, found)]
        pending += parts
        left += sum(len(own) for own, _ in parts) - len(part_a)
    return partners


def _facing(a: _Crown, b: _Crown, partners: Ints) -> Ints:
    """(k, 2) The heads of the subtrees to match again: those of the highest matches in doubt, if they hide anything."""
    matched, parents = np.flatnonzero(partners >= 0), a.shape.parents
    in_doubt = (partners >= 0) & (a.in_doubt | b.in_doubt[partners])
    highest = np.flatnonzero(in_doubt & (nearest_marked(parents, in_doubt)[parents] < 0))
    u, v = _raised(a, matched)[highest], _raised(b, partners[matched])[partners[highest]]
    return np.column_stack([a.nodes[u], b.nodes[v]])[a.hides[u] | b.hides[v]]


def _raised(crown: _Crown, matched: Ints) -> Ints:
    """For each node, the highest above it that is in doubt and leads to no other match: it may be skipped in error."""
    parents = crown.shape.parents
    below = sum_below(parents, np.bincount(matched, minlength=len(parents)))
    return nearest_marked(parents, (below[parents] > below) | ~crown.in_doubt[parents])
