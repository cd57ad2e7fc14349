"""Places for a tree that has none."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.crown import crown_vectors
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.frame import LAID_OUT
from treeviewer.model.radii import nominal_root_radius
from treeviewer.model.topology import child_counts, nearest_marked, preorder, sum_above, sum_below
from treeviewer.model.tree import Tree, check_parents

MOST_CROWN_LEVELS = 1000
"""A crown is shared out a level at a time, so a tree with more forks on one path is drawn as a fan."""
_WIDEST_RATIO = 1000


def laid_out(
    parents: ArrayLike, *, lengths: ArrayLike | None = None, diameters: ArrayLike | None = None, **fields: Any
) -> Tree:
    """A 2D drawing, upright and without crossings. Parents come before their children; `fields` are those of `Tree`.

    A branch has its length wherever there is room, and widths are in proportion to the diameters. Either may be NaN.
    """
    above = np.asarray(parents, np.int64)
    check_parents(above)
    given = _known(lengths, len(above))
    if given is None:
        wanted = np.ones(len(above))
    else:
        usual = np.nanmedian(given)
        wanted = np.where(np.isnan(given), usual, given).clip(usual / _WIDEST_RATIO, usual * _WIDEST_RATIO)
    tree = Tree.from_vectors(above, _vectors(above, wanted, to_scale=given is not None), frame=LAID_OUT, **fields)
    widths = _known(diameters, len(above))
    return tree if widths is None else replace(tree, radii=_radii(tree, widths)[tree.point_branches])


def _known(sizes: ArrayLike | None, count: int) -> Floats | None:
    """NaN for what is no size; None if nothing is one."""
    if sizes is None:
        return None
    values = np.asarray(sizes, float)
    if values.shape != (count,):
        raise InvalidTreeError("There must be one length or diameter for each branch.")
    usable = (values > 1e-30) & (values < 1e30)
    return np.where(usable, values, np.nan) if usable.any() else None


def _radii(tree: Tree, widths: Floats) -> Floats:
    """A branch of unknown width is as wide as the widest that it bears, or else as the thinnest of all."""
    borne = sum_below(tree.parents, np.nan_to_num(widths, nan=np.nanmin(widths)), np.maximum)
    widths = np.where(np.isnan(widths), borne, widths)
    # Twigs that are nearly as wide as the trunk must not run together.
    full: float = max(widths.max(), np.median(widths) * np.cbrt(tree.is_tip.sum()) / 2)
    return nominal_root_radius(tree) * widths / full


def _vectors(parents: Ints, lengths: Floats, *, to_scale: bool) -> Floats:
    """A chain of branches is drawn as one straight limb."""
    if (parents < 0).sum() > 1:  # they stand on a trunk that is not drawn
        return _vectors(np.append(-1, parents + 1), np.append(lengths.min(), lengths), to_scale=to_scale)[1:]
    opens = (parents < 0) | (child_counts(parents)[parents] > 1)
    limbs = (np.cumsum(opens) - 1)[nearest_marked(parents, opens)]
    above, totals = np.append(limbs, -1)[parents[opens]], np.bincount(limbs, lengths)
    depths = sum_above(above, np.ones_like(above)) - 1
    if 0 < depths.max() < MOST_CROWN_LEVELS:
        with np.errstate(all="ignore"):  # a cell may dwindle to nothing
            vectors = crown_vectors(above, totals, depths, to_scale=to_scale)
        if np.hypot(*vectors.T).min() > 1e-9 * totals.max():
            return vectors[limbs] * (lengths / totals[limbs])[:, None]
    return _fanned(parents) * lengths[:, None]


def _fanned(parents: Ints) -> Floats:
    """Each tip gets an equal share of a half turn, and a branch heads for the middle of its tips' shares."""
    is_tip = child_counts(parents) == 0
    tips, order = sum_below(parents, is_tip.astype(float)), preorder(parents)
    before = np.empty(len(parents))
    before[order] = np.cumsum(is_tip[order]) - is_tip[order]
    angles = np.pi * ((before + tips / 2) / is_tip.sum() - 0.5)
    return np.stack([np.sin(angles), np.cos(angles)], axis=1)
