"""The table of a collection's splits, as exact bit sets.

A rooted tree's splits are its clusters, the sets of leaves below its edges. An unrooted tree's are the sides away
from the first leaf. Those that every tree must have, of one leaf or of all, are left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treeviewer.engine.variants.restriction import Forest, in_order
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.topology import owners_of
from treeviewer.model.tree import Tree

MOST_BITS = 16 * 10**9
"""The edges of all trees times the leaves, which bounds the table at 2 GB."""


class Numbered(NamedTuple):
    """The splits in the order in which they were met, which is enough to count them. See `SplitTable`."""

    leaves: list[str]
    rooted: bool
    bits: Column
    offsets: Ints
    held: Ints
    place_of: Ints
    """Each edge's place in `held`; see `NO_SPLIT`."""


@dataclass(frozen=True, eq=False, repr=False)
class SplitTable:
    """The s distinct splits of n trees on m leaves. The order of leaves and splits does not depend on the trees'."""

    leaves: tuple[str, ...]
    dropped: tuple[str, ...]
    """The leaves that some tree has, and that are not among `leaves`."""
    remark: str
    """Sentences on the dropped leaves and who lacks them; empty if none was dropped."""
    rooted: bool
    bits: Column
    """(s, words) Leaf i is bit `i % 64` of word `i // 64`."""
    offsets: Ints
    held: Ints
    """Tree t has the splits `held[offsets[t]:offsets[t + 1]]`, each once."""
    lengths: Floats
    """Of the edge behind each of `held`. Edges that restriction makes one are added. NaN for a tree without any."""
    leaf_lengths: Floats
    """(n, m) Likewise, of the edge to each leaf."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def holder(self) -> Ints:
        """The tree behind each of `held`."""
        return owners_of(self.offsets)

    def of_tree(self, tree: int) -> Ints:
        return self.held[self.offsets[tree] : self.offsets[tree + 1]]

    def sides(self, splits: Ints | slice = slice(None)) -> Flags:
        """(splits, m) Which leaves each holds."""
        octets = self.bits[splits].astype("<u8").view(np.uint8)
        return np.unpackbits(octets, axis=1, count=len(self.leaves), bitorder="little").astype(bool)

    def shown_sides(self, splits: Ints) -> Flags:
        """As `sides`, but of unrooted splits the smaller ones, which nest around the middle of a tree."""
        sides = self.sides(splits)
        return sides if self.rooted else sides ^ (2 * sides.sum(axis=1, keepdims=True) > len(self.leaves))

    def names(self, split: int) -> list[str]:
        return [self.leaves[leaf] for leaf in np.flatnonzero(self.shown_sides(np.array([split]))[0])]

    def support(self, weights: Floats | None = None) -> Floats:
        """(s,) The share of the trees, or of their weight, that has each split."""
        weights = np.ones(len(self)) if weights is None else weights
        return np.bincount(self.held, weights[self.holder], len(self.bits)) / weights.sum()

    def mean_lengths(self, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """(s,) and (m,) The mean edge of each split and leaf, over the trees that have it and a length; else NaN."""
        weights = (np.ones(len(self)) if weights is None else weights) * ~np.isnan(self.leaf_lengths[:, 0])
        sums = np.bincount(self.held, weights[self.holder] * np.nan_to_num(self.lengths), len(self.bits))
        with np.errstate(invalid="ignore"):
            inner = sums / np.bincount(self.held, weights[self.holder], len(self.bits))
            return inner, weights @ np.nan_to_num(self.leaf_lengths) / weights.sum()


def split_table(
    trees: Iterable[Tree] | Forest, *, leaves: Iterable[str] | None = None, rooted: bool | None = None
) -> SplitTable:
    """The splits of phylograms or named trees, restricted to `leaves`, by default those that all trees have.

    They count as rooted if all are, unless `rooted` says otherwise.
    """
    from treeviewer.engine.variants.bitsets.numbering import NO_SPLIT

    forest = trees if isinstance(trees, Forest) else Forest.of(trees)
    found = numbered(forest, leaves, rooted)
    order = np.lexsort(found.bits.T)
    count, inner = len(found.leaves), len(found.held)
    is_edge = found.place_of != NO_SPLIT
    to_leaf = inner + forest.tree_of * count + (NO_SPLIT - 1 - found.place_of)
    places = np.where(found.place_of >= 0, found.place_of, to_leaf)[is_edge]
    sums = [np.bincount(places, own[is_edge], inner + len(forest.trees) * count) for own in _vectors(forest).T]
    lengths: Column = sums[0] if len(sums) == 1 else np.linalg.norm(sums, axis=0)
    return SplitTable(
        tuple(found.leaves),
        tuple(in_order(set(forest.names) - set(found.leaves))),
        forest.dropping(found.leaves),
        found.rooted,
        found.bits[order],
        found.offsets,
        np.argsort(order).astype(np.int32)[found.held],
        lengths[:inner],
        lengths[inner:].reshape(-1, count),
    )


def numbered(forest: Forest, leaves: Iterable[str] | None = None, rooted: bool | None = None) -> Numbered:
    from treeviewer.engine.variants.bitsets.numbering import hash_table, number_splits

    rooted = forest.rooted if rooted is None else bool(rooted)
    chosen, edges = forest.chosen(leaves, rooted), len(forest.parents)
    if edges * len(chosen) > MOST_BITS:
        raise TreeviewerError(
            f"Splits are found for up to {MOST_BITS:,} branches × leaves, not {edges:,} × {len(chosen):,}; "
            "use fewer trees or fewer leaves."
        )
    number = {name: leaf for leaf, name in enumerate(chosen)}
    leaf_of_name = np.array([number.get(name, -1) for name in forest.names])
    words = -(-len(chosen) // 64)
    everything = np.frombuffer((2 ** len(chosen) - 1).to_bytes(8 * words, "little"), "<u8").astype(np.uint64)
    most = len(forest.trees) * (len(chosen) - 2)
    below, bits = np.empty((np.diff(forest.starts).max(), words), np.uint64), np.empty((most, words), np.uint64)
    offsets, held, place_of = np.empty_like(forest.starts), np.empty(most, np.int32), np.empty(edges, np.int32)
    given = forest.parents, forest.starts, forest.name_of, leaf_of_name, everything, rooted
    count = number_splits(*given, hash_table(most), below, bits, offsets, held, place_of)
    return Numbered(chosen, rooted, bits[:count], offsets, held[: offsets[-1]], place_of)


def _vectors(forest: Forest) -> Floats:
    """(edges, 1) lengths, or (edges, 3) if any tree has vectors, whose sum spans the edges that become one."""
    vectors = np.zeros((len(forest.parents), 1 if all(tree.frame.phylogram for tree in forest.trees) else 3))
    for start, stop, own in zip(forest.starts[:-1], forest.starts[1:], forest.weights, strict=True):
        columns = np.full((stop - start, 1), np.nan) if own is None else own.reshape(stop - start, -1)
        vectors[start:stop, : columns.shape[1]] = columns
    return vectors
