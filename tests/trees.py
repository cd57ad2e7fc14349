"""Seeded random trees, and small helpers for comparing trees."""

from dataclasses import replace

import numpy as np

from treeviewer import Tree
from treeviewer.model.editing import selected
from treeviewer.model.topology import preorder


def random_tree(rng, size, dimension=3):
    """Straight branches with any number of children, at the root too."""
    parents = [int(rng.integers(-1 if rng.random() < 0.2 else min(0, branch - 1), branch)) for branch in range(size)]
    return Tree.from_vectors(parents, rng.normal(size=(size, dimension)))


def regrouped_pair(rng, tips, dimension=3, keep_order=False):
    """Two trees with nearly the same long tips, grouped differently by short inner branches, plus twigs."""
    vectors = 3 * rng.normal(size=(tips, dimension))
    return tuple(_grouped(rng, vectors + 0.2 * rng.normal(size=vectors.shape), keep_order) for _ in "ab")


def _grouped(rng, tip_vectors, keep_order):
    dimension = tip_vectors.shape[1]
    parents, vectors = [], []
    pending = [(-1, np.arange(len(tip_vectors)) if keep_order else rng.permutation(len(tip_vectors)))]
    while pending:
        parent, tips = pending.pop()
        parents.append(parent)
        vectors.append(tip_vectors[tips[0]] if len(tips) == 1 else 0.6 * rng.normal(size=dimension))
        if len(tips) > 1:
            cut = rng.integers(1, len(tips))
            groups = [tips[:cut], tips[cut:]]
            if rng.random() < 0.2:
                groups.insert(rng.integers(3), tips[:0])
            pending += [(len(parents) - 1, group) for group in reversed(groups)]
    return Tree.from_vectors(parents, vectors)


def curved(tree, rng, most_points=7):
    """The same forks joined by wavy curves with uneven numbers of points, and with radii."""
    curves, radii = [], []
    for branch in range(len(tree)):
        shares = np.r_[0, np.sort(rng.random(rng.integers(most_points - 1))), 1][:, None]
        bend = 0.2 * tree.lengths[branch] * shares * (1 - shares) * rng.normal(size=tree.dimension)
        curves.append((1 - shares) * tree.starts[branch] + shares * tree.ends[branch] + bend)
        radii.append(np.full(len(shares), 0.02 + 0.1 * 0.8 ** tree.generations[branch]))
    return Tree.from_curves(tree.parents, curves, radii)


def shuffled(tree, rng):
    return selected(tree, preorder(tree.parents, rng.random(len(tree))))


def moved(tree, rng):
    """A copy, turned and shifted at random."""
    rotation = np.linalg.qr(rng.normal(size=(tree.dimension,) * 2))[0]
    rotation[:, 0] *= np.sign(np.linalg.det(rotation))
    return replace(tree, points=tree.points @ rotation + 50 * rng.normal(size=tree.dimension))
