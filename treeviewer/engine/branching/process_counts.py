"""Counting the children of each parent by state."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.laws import Broods
from treeviewer.engine.branching.states import States
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import offsets_of, owners_of
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Census:
    """Of T trees with K states."""

    broods: tuple[Broods, ...]
    """For each parent state, its m distinct broods; m is 0 if none of its branches counts as a parent."""
    by_tree: tuple[Floats, ...]
    """For each parent state, (T, m): how many parents in each tree have each of those broods."""
    roots: Ints
    """(T, K) The branches that leave the root."""
    branches: Ints
    """(T, K)"""
    censored: Ints
    """(T, K)"""
    stateless: int
    """Branches without a state."""
    incomplete: int
    """Parents that are left out because a child has no state."""

    @property
    def parents(self) -> Floats:
        """(T, K) The branches whose broods were counted."""
        return np.stack([own.sum(axis=1) for own in self.by_tree], axis=1)

    @property
    def children(self) -> Floats:
        """(T, K, K) By the parent's state and then the child's."""
        return np.stack([own @ broods.counts for own, broods in zip(self.by_tree, self.broods, strict=True)], axis=1)


def take_census(trees: Sequence[Tree], states: States) -> Census:
    size, starts = len(states.names), offsets_of(np.array([len(tree) for tree in trees]))
    owners = owners_of(starts)
    codes, censored = np.concatenate(states.codes), np.concatenate(states.censored)
    above = np.concatenate([tree.parents for tree in trees])
    below, known = above >= 0, codes >= 0
    # Column 0 counts the children without a state.
    cells = ((above + starts[owners]) * (size + 1) + codes + 1)[below]
    counts = np.bincount(cells, minlength=len(codes) * (size + 1)).reshape(-1, size + 1)
    whole = counts[:, 0] == 0
    broods, by_tree = [], []
    for state in range(size):
        own = np.flatnonzero((codes == state) & whole & ~censored)
        distinct, which = _distinct_rows(counts[own, 1:])
        table = np.bincount(owners[own] * len(distinct) + which, minlength=len(trees) * len(distinct))
        by_tree.append(table.reshape(len(trees), len(distinct)).astype(float))
        broods.append(Broods(distinct, by_tree[-1].sum(axis=0)))
    roots, branches, hidden = (
        np.bincount((owners * size + codes)[flags], minlength=len(trees) * size).reshape(-1, size)
        for flags in (known & ~below, known, known & censored)
    )
    incomplete = int((known & ~censored & ~whole).sum())
    return Census(tuple(broods), tuple(by_tree), roots, branches, hidden, int((~known).sum()), incomplete)


def _distinct_rows(counts: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` along the rows, but in linear time: each column refines the rows' ranks through a table."""
    ranks = np.zeros(len(counts), np.int64)
    for column in counts.T:
        keys = ranks * (column.max(initial=0) + 1) + column
        ranks = (np.cumsum(np.bincount(keys) > 0) - 1)[keys]
    distinct = np.zeros((ranks.max(initial=-1) + 1, counts.shape[1]), np.int64)
    distinct[ranks] = counts
    return distinct, ranks
