"""Walks over a parent array (-1 at the root), none of them recursive."""

import numpy as np

from treeviewer.model.arrays import Column, Flags, Floats, Ints


def sum_above(parents: Ints, values: Column) -> Column:
    """For each item, the sum of `values` over it and its ancestors, by pointer doubling."""
    sums = np.concatenate([values, np.zeros_like(values[:1])])  # index -1 adds nothing
    jumps = np.append(parents, -1)
    while jumps.max() >= 0:
        sums += sums.take(jumps, axis=0)
        jumps = jumps[jumps]
    return sums[:-1]


def sum_below(parents: Ints, values: Column, combine: np.ufunc = np.add) -> Column:
    """For each item, the sum (or other combination) of `values` over it and its descendants."""
    sums = np.concatenate([values, np.zeros_like(values[:1])])  # index -1 collects what passes the root
    jumps = np.append(parents, -1)
    while jumps.max() >= 0:
        combine.at(sums, jumps[:-1], sums[:-1].copy())
        jumps = jumps[jumps]
    return sums[:-1]


def nearest_marked(parents: Ints, marked: Column) -> Ints:
    """For each item, itself if marked, else its nearest marked ancestor, else -1."""
    nearest = np.append(np.where(marked, np.arange(len(parents)), parents), -1)
    while not np.array_equal(further := nearest[nearest], nearest):
        nearest = further
    return nearest[:-1]


def child_counts(parents: Ints) -> Ints:
    return np.bincount(parents + 1, minlength=len(parents) + 1)[1:]


def below_forks(parents: Ints) -> Flags:
    """The items that have a sibling."""
    return np.asarray((parents >= 0) & (child_counts(parents)[parents] > 1))


def sum_with_siblings(parents: Ints, values: Floats) -> Floats:
    """Of each item's value and those of its parent's other children."""
    return np.asarray(np.bincount(parents + 1, values)[parents + 1], float)


def preorder(parents: Ints, *keys: Column) -> Ints:
    """The items depth first. Siblings are sorted by `keys`, the first key first, and then by index."""
    sizes = sum_below(parents, np.ones(len(parents), np.int64))
    # An item follows its parent and the whole subtrees of its elder siblings.
    return np.argsort(sum_above(parents, 1 + sum_of_elders(parents, sizes, *keys)))


def sum_of_elders(parents: Ints, values: Column, *keys: Column) -> Column:
    """For each item, the sum of `values` over the siblings that `preorder` puts before it."""
    by_family = np.lexsort((*reversed(keys), parents))
    before = np.cumsum(values[by_family]) - values[by_family]
    eldest = np.searchsorted(parents[by_family], parents[by_family])
    sums = np.empty_like(values)
    sums[by_family] = before - before[eldest]
    return sums


class Ancestry:
    """Ancestor queries. Each array has a last entry for the root, so that -1 indexes it."""

    def __init__(self, parents: Ints) -> None:
        self.parents = np.append(parents, -1)
        self.order = np.append(preorder(parents), -1)
        self.ranks = np.append(np.argsort(self.order[:-1]), -1)
        """Each item's place in `order`, which is depth first."""
        self._stops = self.ranks + np.append(sum_below(parents, np.ones_like(parents)), len(parents) + 1)

    def contains(self, upper: Ints, lower: Ints) -> Flags:
        return (self.ranks[upper] <= self.ranks[lower]) & (self.ranks[lower] < self._stops[upper])

    def lowest_common(self, first: Ints, second: Ints) -> Ints:
        """For each pair, the lowest item that is or lies above both."""
        jumps = [self.parents]
        while jumps[-1].max() >= 0:
            jumps.append(jumps[-1][jumps[-1]])
        for jump in reversed(jumps):
            first = np.where(self.contains(jump[first], second), first, jump[first])
        return np.where(self.contains(first, second), first, self.parents[first])


def renumbered(parents: Ints, order: Ints) -> Ints:
    """The parent array of the items in `order`, which must hold the parent of each."""
    new_index = np.full(len(parents) + 1, -1)
    new_index[order] = np.arange(len(order))
    return new_index[parents[order]]


def offsets_of(counts: Ints) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def owners_of(offsets: Ints) -> Ints:
    """The run that each item lies in, given the `offsets_of` the runs."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def concatenated_ranges(starts: Ints, counts: Ints) -> Ints:
    """`range(start, start + count)` for each pair, laid end to end."""
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)


def steps_along(counts: Ints, starts: Ints | None = None) -> Ints:
    """(e, 2) Each item and the next, within runs of these lengths. Without `starts`, they are laid end to end."""
    starts = offsets_of(counts)[:-1] if starts is None else starts
    return np.add.outer(concatenated_ranges(starts, counts - 1), np.arange(2))


def first_of_each(groups: Ints, *keys: Column) -> Ints:
    """Of each group, in rising order, the item that sorts first by `keys`, the first key first, and then by index."""
    order = np.lexsort((*reversed(keys), groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def unforked(parents: Ints, kinds: Column) -> Flags:
    """Of each connected part that is of one kind, the branches down to its first fork."""
    continues = (parents >= 0) & (kinds == kinds[parents])
    forked = child_counts(np.where(continues, parents, -1)) > 1
    return np.logical_not(continues[nearest_marked(parents, ~continues | forked[parents])])
