"""A function's values at the two ends of each branch, which is all that a barcode sees of it."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.persistence.functions import Function
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import nearest_marked, sum_above
from treeviewer.model.tree import Tree


class Values(NamedTuple):
    starts: Floats
    """(n,) Below a fork, the parent's end."""
    ends: Floats
    filled: int = 0
    """How many ends had no value of their own."""


def values_of(tree: Tree, function: Function) -> Values:
    if function.needs == "an attribute":
        if function.name in tree.attributes:
            column = tree.attributes[function.name].astype(float)
            return _known(tree.parents, column, column)
        return _along_points(tree, tree.point_attributes[function.name].astype(float))
    match function.name:
        case "radius" if tree.radii is not None:
            return _along_points(tree, tree.radii)
        case "radial":
            ends = np.linalg.norm(tree.ends - tree.root, axis=1)
        case "path":
            ends = sum_above(tree.parents, tree.lengths)
        case "generation":
            ends = tree.generations.astype(float)
        case "descent":
            ends = tree.root[-1] - tree.ends[:, -1]
        case axis:
            ends = (tree.ends - tree.root)[:, "xyz".find(axis)]  # height is the last
    return Values(np.append(ends, 0.0)[tree.parents], ends)


def _along_points(tree: Tree, column: Floats) -> Values:
    """A branch's first and last values that are known."""
    places = np.flatnonzero(np.isfinite(column))
    firsts, stops = np.searchsorted(places, tree.offsets[:-1]), np.searchsorted(places, tree.offsets[1:])
    known = np.append(column[places], np.nan)
    return _known(tree.parents, *(known[np.where(firsts < stops, end, -1)] for end in (firsts, stops - 1)))


def _known(parents: Ints, firsts: Floats, lasts: Floats) -> Values:
    """A branch with no value takes the nearest above it, or else the mean of the first that are met from the root."""
    has_value = np.isfinite(lasts)
    nearest = nearest_marked(parents, has_value)
    at_root = firsts[has_value & (np.append(nearest, -1)[parents] < 0)].mean()
    ends = np.append(lasts, at_root)[nearest]
    starts = np.where(parents >= 0, ends[parents], np.where(has_value, firsts, at_root))
    return Values(starts, ends, int((~has_value).sum()))
