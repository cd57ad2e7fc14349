"""The leaves of a collection of trees, and those of them on which all are compared (z-restriction)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from treeviewer.engine.spaces.leaves import topology_of
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import BRANCH_LENGTH, LABEL
from treeviewer.model.topology import offsets_of, owners_of
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, natural_key, some

_MOST_NAMED = 3
_TREES_A_STEP = 32
"""So that their labels, which may be long, stay in the processor's cache."""


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    """The edges of n trees laid end to end, with their leaves numbered."""

    trees: Sequence[Tree]
    starts: Ints
    """(n + 1,) Where each tree's edges begin."""
    parents: Ints
    """Counted within each tree."""
    name_of: Ints
    """Each edge's place in `names`, or -1 if it ends in no leaf."""
    names: list[str]
    holders: Ints
    """How many trees have each name."""
    weights: Sequence[Floats | None]
    """Each tree's lengths or vectors, if it has any."""
    rooted: bool
    """All the trees are."""

    @classmethod
    def of(cls, trees: Iterable[Tree]) -> Self:
        from treeviewer.engine.variants.bitsets.numbering import hash_table, number_leaves

        trees = list(trees)
        if not trees:
            raise TreeviewerError("There are no trees to compare.")
        own_parents, own_labels, weights = zip(*map(_edges, trees), strict=True)
        parents, starts = np.concatenate(own_parents), offsets_of(np.array(list(map(len, own_parents))))
        names = np.empty(len(parents), f"U{max(own.itemsize for own in own_labels) // 4}")
        holders, last_tree, name_of = np.empty((3, len(parents)), np.int32)
        table, count = hash_table(len(parents)), 0
        for first in range(0, len(trees), _TREES_A_STEP):
            labels = np.concatenate(own_labels[first : first + _TREES_A_STEP], dtype=names.dtype)
            known = table, _letters(names), count, holders, last_tree
            count, repeat = number_leaves(parents, starts, first, _letters(labels), *known, name_of)
            if repeat >= 0:
                tree, name = trees[np.searchsorted(starts, repeat, "right") - 1], labels[repeat - starts[first]]
                raise TreeviewerError(f"{tree.name} has two leaves called {name}; each needs a name of its own.")
        rooted = all(tree.frame.phylogram != "unrooted" for tree in trees)
        return cls(trees, starts, parents, name_of, names[:count].tolist(), holders[:count], weights, rooted)

    @cached_property
    def tree_of(self) -> Ints:
        return owners_of(self.starts)

    def having(self, leaves: Sequence[str]) -> Ints:
        """(n,) How many of these leaves each tree has."""
        return np.bincount(self.tree_of[self._marked(leaves)[self.name_of]], minlength=len(self.trees))

    def in_at_least(self, trees: float) -> list[str]:
        """The leaves that so many trees have, in natural order."""
        return in_order(self.names[name] for name in np.flatnonzero(self.holders >= trees))

    @cached_property
    def usual(self) -> list[str]:
        """The leaves that at least half of the trees have."""
        return self.in_at_least(len(self.trees) / 2)

    def chosen(self, leaves: Iterable[str] | None, rooted: bool) -> list[str]:
        """The set z in natural order: these leaves, which every tree must have, or else all that they share."""
        needed = 3 if rooted else 4
        kind = f"{'rooted' if rooted else 'unrooted'} trees need {needed} to differ"
        if leaves is None:
            shared = self.in_at_least(len(self.trees))
            if len(shared) < needed:
                advice = f" {faults} Leave those trees out." if (faults := self.faults(self.usual)) else ""
                if len(self.usual) < min(needed, len(self.names)):
                    advice = f" They have different leaves: {self._samples()}."
                raise TreeviewerError(f"The trees share {counted(len(shared), 'leaf', 'leaves')}, and {kind}.{advice}")
            return shared
        asked = self.known(leaves)
        if len(asked) < needed:
            raise TreeviewerError(f"Choose more than {counted(len(asked), 'leaf', 'leaves')}: {kind}.")
        if faults := self.faults(asked):
            raise TreeviewerError(f"Every tree must have the chosen leaves. {faults}")
        return asked

    def known(self, leaves: Iterable[str]) -> list[str]:
        """These in natural order, if some tree has each. Letter case, and an underscore for a space, are forgiven."""
        exact, loose = set(self.names), {_loosely(name): name for name in in_order(self.names)}
        given = map(str, [leaves] if isinstance(leaves, str) else leaves)
        asked = {name if name in exact else loose.get(_loosely(name), name) for name in given}
        if unknown := in_order(asked - exact):
            raise TreeviewerError(f"No tree has a leaf called {some(unknown)}; they have {some(in_order(self.names))}.")
        return in_order(asked)

    def leaves_of(self, tree: int) -> list[str]:
        return in_order(
            self.names[name] for name in self.name_of[self.starts[tree] : self.starts[tree + 1]] if name >= 0
        )

    def lacked(self, tree: int, leaves: Sequence[str]) -> list[str]:
        return in_order(set(leaves) - set(self.leaves_of(tree)))

    def faults(self, leaves: Sequence[str]) -> str:
        """A sentence on the trees that lack any of these leaves, and which. Empty if none does."""
        short = self._lacking(leaves)
        told = [f"{self.trees[tree].name} lacks {some(self.lacked(tree, leaves), 2)}" for tree in short[:_MOST_NAMED]]
        if rest := [self.trees[tree].name for tree in short[_MOST_NAMED:]]:
            told.append(f"some are lacking in {some(rest, 5)} too")
        return "; ".join(told) + "." * bool(told)

    def dropping(self, leaves: Sequence[str]) -> str:
        """Sentences on the leaves that are not among these, and on who lacks them. Empty if there are none."""
        dropped = in_order(set(self.names) - set(leaves))
        if not dropped:
            return ""
        told = f"Compared on {len(leaves):,} of {len(self.names):,} leaves; dropped {some(dropped, 20)}."
        all_shared = len(leaves) == np.count_nonzero(self.holders == len(self.trees))
        return f"{told} {self.faults(self.usual)}".rstrip() if all_shared else told

    def _lacking(self, leaves: Sequence[str]) -> list[int]:
        """The trees that lack some of these leaves, the worst first."""
        having = self.having(leaves)
        short = np.flatnonzero(having < len(leaves)).tolist()
        return sorted(short, key=lambda tree: (having[tree], natural_key(self.trees[tree].name)))

    def _marked(self, leaves: Sequence[str]) -> Flags:
        """Which names are among these, with a last entry for no name."""
        wanted = set(leaves)
        return np.array([*(name in wanted for name in self.names), False])

    def _samples(self) -> str:
        """The first tree, and the one that has least in common with it."""
        other = int(np.argmin(self.having(self.leaves_of(0))[1:])) + 1
        return "; ".join(
            f"{self.trees[tree].name} has {some(self.leaves_of(tree), 3) or 'none'}" for tree in (0, other)
        )


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (natural_key(name), name))


def _edges(tree: Tree) -> tuple[Ints, Column, Floats | None]:
    """A phylogram serves as it is, which saves a pass over each: edges that part the leaves alike count once."""
    if tree.frame.phylogram:
        return tree.parents, tree.attributes[LABEL], tree.attributes.get(BRANCH_LENGTH)
    own = topology_of(tree)
    return own.parents, own.leaves, own.weights


def _letters(texts: Column) -> Ints:
    return texts.view(np.uint32).reshape(len(texts), -1)


def _loosely(name: str) -> str:
    return name.replace("_", " ").casefold()
