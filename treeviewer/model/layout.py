"""Places for a tree that has none."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.crown import crown_vectors
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.frame import LAID_OUT
from treeviewer.model.radii import NOMINAL_SHARE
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
    sizes = [None if own is None else np.asarray(own, float) for own in (lengths, diameters)]
    if any(own is not None and own.shape != above.shape for own in sizes):
        raise InvalidTreeError("There must be one length or diameter for each branch.")
    forest = above
    if (above < 0).sum() > 1:  # they stand on a trunk that is not drawn
        forest, sizes = np.append(-1, above + 1), [None if own is None else np.append(np.nan, own) for own in sizes]
    vectors, radii = forest_layout(forest, *sizes)
    radii = None if radii is None else np.repeat(radii[-len(above) :], 2)
    return Tree.from_vectors(above, vectors[-len(above) :], radii=radii, frame=LAID_OUT, **fields)


def forest_layout(parents: Ints, lengths: Floats | None, diameters: Floats | None) -> tuple[Floats, Floats | None]:
    """Each branch's vector from start to end, and its radius. Each root starts a drawing of its own at the origin."""
    roots = nearest_marked(parents, parents < 0)
    given, widths = _known(lengths), _known(diameters)
    if given is None:
        wanted = np.ones(len(parents))
    else:
        usual = np.nanmedian(given)
        wanted = np.where(np.isnan(given), usual, given).clip(usual / _WIDEST_RATIO, usual * _WIDEST_RATIO)
    vectors = _vectors(parents, roots, wanted, to_scale=given is not None)
    return vectors, None if widths is None else _radii(parents, roots, vectors, widths)


def _known(sizes: Floats | None) -> Floats | None:
    """NaN for what is no size; None if nothing is one."""
    if sizes is None:
        return None
    usable = (sizes > 1e-30) & (sizes < 1e30)
    return np.where(usable, sizes, np.nan) if usable.any() else None


def _radii(parents: Ints, roots: Ints, vectors: Floats, widths: Floats) -> Floats:
    """A branch of unknown width is as wide as the widest that it bears, or else as the thinnest of all."""
    borne = sum_below(parents, np.nan_to_num(widths, nan=float(np.nanmin(widths))), np.maximum)
    widths = np.where(np.isnan(widths), borne, widths)
    extents = sum_below(parents, np.hypot(*sum_above(parents, vectors).T), np.maximum)[roots]
    # Twigs that are nearly as wide as the trunk must not run together.
    crowded = np.bincount(roots, widths)[roots] / np.bincount(roots)[roots] ** (2 / 3) / 3
    return NOMINAL_SHARE * extents * widths / np.maximum(borne[roots], crowded)


def _vectors(parents: Ints, roots: Ints, lengths: Floats, *, to_scale: bool) -> Floats:
    """A chain of branches is drawn as one straight limb."""
    opens = (parents < 0) | (child_counts(parents)[parents] > 1)
    limbs = (np.cumsum(opens) - 1)[nearest_marked(parents, opens)]
    above, totals = np.append(limbs, -1)[parents[opens]], np.bincount(limbs, lengths).astype(float)
    depths = sum_above(above, np.ones_like(above)) - 1
    if depths.max() < MOST_CROWN_LEVELS:
        with np.errstate(all="ignore"):  # a cell may dwindle to nothing
            vectors = crown_vectors(above, totals, depths, to_scale=to_scale)
        if np.hypot(*vectors.T).min() > 1e-9 * totals.max():
            return vectors[limbs] * (lengths / totals[limbs])[:, None]
    return _fanned(parents, roots) * lengths[:, None]


def _fanned(parents: Ints, roots: Ints) -> Floats:
    """Each tip gets an equal share of a half turn, and a branch heads for the middle of its tips' shares."""
    is_tip = child_counts(parents) == 0
    tips, order = sum_below(parents, is_tip.astype(float)), preorder(parents)
    before = np.empty(len(parents))
    before[order] = np.cumsum(is_tip[order]) - is_tip[order]
    angles = np.pi * ((before - before[roots] + tips / 2) / tips[roots] - 0.5)
    return np.stack([np.sin(angles), np.cos(angles)], axis=1)
