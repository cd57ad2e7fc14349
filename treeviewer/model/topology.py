"""Walks over a parent array (-1 at the root), none of them recursive."""

import numpy as np

from treeviewer.model.arrays import Column, Ints


def sum_above(parents: Ints, values: Column) -> Column:
    """For each item, the sum of `values` over it and its ancestors, by pointer doubling."""
    sums = np.concatenate([values, np.zeros_like(values[:1])])  # index -1 adds nothing
    jumps = np.append(parents, -1)
    while jumps.max() >= 0:
        sums += sums.take(jumps, axis=0)
        jumps = jumps[jumps]
    return sums[:-1]


def sum_below(parents: Ints, values: Column) -> Column:
    """For each item, the sum of `values` over it and its descendants, by pointer doubling."""
    sums = np.concatenate([values, np.zeros_like(values[:1])])  # index -1 collects what passes the root
    jumps = np.append(parents, -1)
    while jumps.max() >= 0:
        np.add.at(sums, jumps[:-1], sums[:-1].copy())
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


def preorder(parents: Ints, *keys: Column) -> Ints:
    """The items depth first. Siblings are sorted by `keys`, the first key first, and then by index."""
    sizes = sum_below(parents, np.ones(len(parents), np.int64))
    by_family = np.lexsort((*reversed(keys), parents))
    before = np.cumsum(sizes[by_family]) - sizes[by_family]
    eldest = np.searchsorted(parents[by_family], parents[by_family])
    # An item follows its parent and the whole subtrees of its elder siblings.
    steps = np.empty_like(sizes)
    steps[by_family] = 1 + before - before[eldest]
    return np.argsort(sum_above(parents, steps))


def renumbered(parents: Ints, order: Ints) -> Ints:
    """The parent array of the items in `order`, which must hold the parent of each."""
    new_index = np.full(len(parents) + 1, -1)
    new_index[order] = np.arange(len(order))
    return new_index[parents[order]]


def offsets_of(counts: Ints) -> Ints:
    """Where each run starts when runs of these lengths are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def concatenated_ranges(starts: Ints, counts: Ints) -> Ints:
    """`range(start, start + count)` for each pair, laid end to end."""
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)
