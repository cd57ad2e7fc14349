"""New trees made from parts of a tree."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints, placed
from treeviewer.model.curves import Stations
from treeviewer.model.repairs import Repair
from treeviewer.model.topology import (
    child_counts,
    concatenated_ranges,
    first_of_each,
    nearest_marked,
    offsets_of,
    preorder,
    renumbered,
    steps_along,
    sum_below,
)
from treeviewer.model.tree import Tree


def selected(tree: Tree, branches: Ints) -> Tree:
    """The tree of these branches in this order, in which each one's parent must come before it."""
    counts = np.diff(tree.offsets)[branches]
    points = concatenated_ranges(tree.offsets[branches], counts)
    return _rebuilt(tree, renumbered(tree.parents, branches), counts, points, branches)


def pruned(tree: Tree, keep: Flags) -> Tree:
    """The tree of the kept branches, whose parents must be kept too.

    A fork that is left with one child joins it, with the attributes of the longer piece. Vertices that had
    one child already stay.
    """
    kept = np.flatnonzero(keep)
    was_fork = child_counts(tree.parents)[kept] > 1
    rest = selected(tree, kept)
    return joined(rest, was_fork)


def joined(tree: Tree, open_ended: Flags) -> Tree:
    """Join each of these branches that has one child to that child, with the attributes of the longer piece."""
    if tree.frame.laid_out:  # its branches are the file's units, which stay apart
        return tree
    continues = (tree.parents >= 0) & (open_ended & (child_counts(tree.parents) == 1))[tree.parents]
    heads = np.flatnonzero(~continues)
    chains = np.searchsorted(heads, nearest_marked(tree.parents, ~continues))
    pieces = np.argsort(chains, kind="stable")
    counts = np.diff(tree.offsets) - continues  # a continuation's first point repeats its parent's last
    points = concatenated_ranges((tree.offsets[:-1] + continues)[pieces], counts[pieces])
    longest = first_of_each(chains, -tree.lengths)
    parents = np.append(chains, -1)[tree.parents[heads]]
    return _rebuilt(tree, parents, np.bincount(chains, counts).astype(np.int64), points, longest)


def split(tree: Tree, point: int) -> tuple[Tree, int]:
    """The tree with a vertex at one of its points, and the branch that ends there; -1 at the root."""
    branch = int(tree.point_branches[point])
    first, last = tree.offsets[branch], tree.offsets[branch + 1] - 1
    if point in (first, last):
        return tree, branch if point == last else int(tree.parents[branch])
    parents = np.insert(tree.parents + (tree.parents >= branch), branch + 1, branch)
    counts = np.insert(np.diff(tree.offsets), branch, point - first + 1)
    counts[branch + 1] = last - point + 1
    points, branches = np.arange(len(tree.points)), np.arange(len(tree))
    return _rebuilt(tree, parents, counts, np.insert(points, point, point), np.insert(branches, branch, branch)), branch


def cut_at(tree: Tree, places: Stations) -> tuple[Tree, Stations]:
    """The tree with a vertex at each place, the pieces of a branch in a row; and where its points lie on this one."""
    is_end = np.append(np.diff(tree.point_branches) > 0, True)
    before = np.append(np.arange(len(is_end)) - is_end, places.before.repeat(2))
    beyond = np.append(is_end, places.beyond.repeat(2))
    order = np.lexsort((np.append(2 * is_end, np.ones(2 * len(places.before))), beyond, before))
    is_start = np.append(np.roll(is_end, 1), np.tile([False, True], len(places.before)))[order]
    points, offsets = Stations(before[order], beyond[order]), np.append(np.flatnonzero(is_start), len(order))
    origins = tree.point_branches[points.before[is_start]]
    firsts = np.searchsorted(origins, np.arange(len(tree) + 1))
    parents = np.arange(len(origins)) - 1
    parents[firsts[:-1]] = firsts[tree.parents + 1] - 1
    cut = replace(
        tree,
        parents=parents,
        offsets=offsets,
        points=points.sample(tree.points),
        radii=None if tree.radii is None else points.sample(tree.radii),
        attributes={name: values[origins] for name, values in tree.attributes.items()},
        point_attributes={name: points.sample(values) for name, values in tree.point_attributes.items()},
    )
    return cut, points


def hung_from(tree: Tree, branch: int) -> Tree:
    """The tree rooted at the end of a branch. An old root between just two branches is no vertex any more."""
    path = np.flatnonzero(sum_below(tree.parents, np.arange(len(tree)) == branch))
    turned = np.isin(np.arange(len(tree)), path)
    # What hung from a branch of the path now hangs from the next one down, which is turned round.
    heirs = np.append(np.arange(len(tree)), path[0])
    heirs[path] = np.append(path[1:], -1)
    parents = np.where(turned, heirs[:-1], heirs[tree.parents])
    order = preorder(parents)
    counts = np.diff(tree.offsets)[order]
    points = concatenated_ranges(tree.offsets[order], counts)
    owners = tree.point_branches[points]
    points = np.where(turned[owners], tree.offsets[owners] + tree.offsets[owners + 1] - 1 - points, points)
    return joined(_rebuilt(tree, renumbered(parents, order), counts, points, order), order == path[0])


def subtrees(tree: Tree, tops: Flags) -> Flags:
    """These branches and all below them."""
    return nearest_marked(tree.parents, tops) >= 0


def segments(tree: Tree, branches: Flags) -> Floats:
    """(m, 2, d) The straight steps of these branches."""
    return tree.points[steps_along(np.diff(tree.offsets)[branches], tree.offsets[:-1][branches])]


def moved(tree: Tree, motion: Floats, dimension: int | None = None) -> Tree:
    """The tree, with its source and the places of its repairs, after a (4, 4) rigid motion, mirroring or scaling."""
    scale = np.linalg.norm(motion[:3, 0])
    return replace(
        tree,
        points=placed(tree.points, motion)[:, : dimension or tree.dimension],
        radii=None if tree.radii is None else tree.radii * (1 if np.isclose(scale, 1, 0, 1e-12) else scale),
        repairs=tuple(Repair.of(repair).moved(motion) for repair in tree.repairs),
        source=tree.source and tree.source.moved(motion),
    )


def with_repair(tree: Tree, sentence: str) -> Tree:
    return replace(tree, repairs=(*tree.repairs, sentence))


def _rebuilt(tree: Tree, parents: Ints, counts: Ints, points: Ints, branches: Ints) -> Tree:
    return replace(
        tree,
        parents=parents,
        offsets=offsets_of(counts),
        points=tree.points[points],
        radii=None if tree.radii is None else tree.radii[points],
        attributes={name: values[branches] for name, values in tree.attributes.items()},
        point_attributes={name: values[points] for name, values in tree.point_attributes.items()},
    )
