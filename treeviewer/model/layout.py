"""Places for a tree that has none."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.frame import LAID_OUT
from treeviewer.model.topology import child_counts, preorder, sum_below
from treeviewer.model.tree import Tree


def laid_out(
    parents: ArrayLike, *, lengths: Floats | None = None, diameters: Floats | None = None, **fields: Any
) -> Tree:
    """A 2D drawing without crossings. Parents come before their children; `fields` are those of `Tree`."""
    above = np.asarray(parents, np.int64)
    return Tree.from_vectors(above, _vectors(above), frame=LAID_OUT, **fields)


def _vectors(parents: Ints) -> Floats:
    is_tip = child_counts(parents) == 0
    tips, order = sum_below(parents, is_tip.astype(float)), preorder(parents)
    before = np.empty(len(parents))
    before[order] = np.cumsum(is_tip[order]) - is_tip[order]
    angles = np.pi * (before + tips / 2) / is_tip.sum()
    return np.stack([-np.cos(angles), np.sin(angles)], axis=1)
