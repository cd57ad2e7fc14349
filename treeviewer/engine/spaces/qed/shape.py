"""A tree as the metric sees it."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.inlet import inlet, standard_inlet
from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.topology import preorder, renumbered, sum_below
from treeviewer.model.tree import Tree

LANDMARKS = 6


class Shape(NamedTuple):
    """Nodes in preorder. Node 0 stands for the root, and each other node for a branch.

    The subtree of u is `range(u, stops[u])`, so its first child is u + 1 and a child c is followed by
    its sibling `stops[c]`.
    """

    parents: Ints
    stops: Ints
    attributes: Floats
    """(nodes, 15), or 16 with the radius."""
    squares: Floats
    """The squared norm of each attribute."""
    weights: Floats
    """The sum of `squares` over each subtree."""
    branches: Ints
    """The branch of the tree that each node stands for; -1 for node 0."""


def branch_attributes(tree: Tree, radius: bool = False) -> Floats:
    """(n, 15) Landmarks relative to each branch's start, scaled so that a straight branch's norm is its length.

    With `radius`, a 16th number is the square root of the area of the branch's wall. It too is a length, and
    vanishes as the branch collapses.
    """
    shares = np.linspace(0, 1, LANDMARKS)
    landmarks = in_space(evenly_spaced(tree, LANDMARKS))
    relative = landmarks[:, 1:] - landmarks[:, :1]
    areas = wall_areas(tree) if radius else np.zeros(len(tree))
    if inlet(tree).any():
        vector, radii = standard_inlet(tree, LANDMARKS)
        relative[0] = shares[1:, None] * vector
        areas[0] = 0 if radii is None else 2 * np.pi * np.linalg.norm(vector) * radii.mean()
    courses = relative.reshape(len(tree), -1) / np.linalg.norm(shares)
    return np.column_stack([courses, np.sqrt(areas)]) if radius else courses


def wall_areas(tree: Tree) -> Floats:
    """(n,) 2π times the integral of the radius along each branch."""
    if tree.radii is None:
        return np.zeros(len(tree))
    return np.add.reduceat(np.pi * tree.steps * (tree.radii + np.roll(tree.radii, 1)), tree.offsets[:-1])


def shape_of(tree: Tree, ordered: bool, radius: bool = False) -> Shape:
    return shape_from(tree.parents, branch_attributes(tree, radius), ordered)


def shape_from(branch_parents: Ints, attributes: Floats, ordered: bool) -> Shape:
    """Of branches that are any vectors (n, k), zero when collapsed."""
    attributes = np.concatenate([np.zeros_like(attributes[:1]), attributes])
    parents = np.append(-1, branch_parents + 1)
    squares = np.einsum("ij,ij->i", attributes, attributes)
    weights = sum_below(parents, squares)
    # Sorting siblings by their shape makes the search independent of the order in which they were stored.
    order = preorder(parents) if ordered else preorder(parents, weights, *attributes[:, -3:].T)
    stops = np.arange(len(order)) + sum_below(parents, np.ones(len(order), np.int64))[order]
    return Shape(renumbered(parents, order), stops, attributes[order], squares[order], weights[order], order - 1)


def matched_branches(a: Shape, b: Shape, partners: Ints) -> Ints:
    """(k, 2) The pairs of branches that a matching of nodes stands for."""
    matched = 1 + np.flatnonzero(partners[1:] >= 0)
    return np.stack([a.branches[matched], b.branches[partners[matched]]], axis=1)


def cut_to(shape: Shape, nodes: Ints) -> Shape:
    """Only these nodes, which ascend from 0: the top of the tree, or one whole subtree, which then hangs from 0."""
    parents = np.append(-1, np.searchsorted(nodes, shape.parents[nodes[1:]], side="right") - 1)
    stops, squares = np.searchsorted(nodes, shape.stops[nodes]), shape.squares[nodes]
    return Shape(parents, stops, shape.attributes[nodes], squares, sum_below(parents, squares), shape.branches[nodes])
