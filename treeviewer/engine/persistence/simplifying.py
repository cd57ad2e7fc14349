"""Taking away the pieces of a tree whose bars are short."""

import math

import numpy as np

from treeviewer.engine.persistence.barcodes import Barcode, barcode
from treeviewer.model.arrays import Flags
from treeviewer.model.edits.pruning import without
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.topology import sum_above, sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import measured


def kept_bars(bars: Barcode, threshold: float) -> Flags:
    """(bars,) Those at least this long, and all that they hang from. If none is, the longest at the root.

    A short bar that holds a lasting one stays whole: without its tip the lasting bar would die elsewhere.
    """
    if not 0 <= threshold < math.inf:
        raise TreeviewerError(f"The threshold must be a number of 0 or more, not {threshold:g}.")
    lasting = bars.persistences >= threshold
    if not lasting.any():
        lasting[np.argmax(np.where(bars.parents < 0, bars.persistences, -1))] = True
    return sum_below(bars.parents, lasting, np.logical_or)


def removed_branches(bars: Barcode, threshold: float) -> Flags:
    """(branches,) What `simplify` would take away."""
    return ~kept_bars(bars, threshold)[bars.bar_of_branch]


def simplify(tree: Tree, threshold: float, function: str = "path", *, falls: bool | None = None) -> Tree:
    """Remove the pieces whose bars are shorter than the threshold, unless a longer bar hangs from them.

    A bar of path is as long as its piece, so only short twigs go. Under another function a long vessel can have a
    short bar. The bars that stay are unchanged, except those of generation, which counts the forks that are left.
    """
    bars = barcode(tree, function, falls=falls)
    return without_pieces(tree, removed_branches(bars, threshold), bars, threshold)


def without_pieces(tree: Tree, gone: Flags, bars: Barcode, threshold: float) -> Tree:
    """The tree less these branches, recorded as a simplification. The bars may be those of a prepared copy."""
    limit = f"{threshold:g} {bars.unit}".strip()
    sentence = f"Pruned {{}} of persistence under {limit} in {bars.function.words}."
    if bars.function.name != "path" and tree.dimension:
        sentence += f" The longest piece was {measured(longest_piece(tree, gone), tree.frame.unit)} long."
    # Two branches that are joined keep one value of an attribute, which would move the bars.
    by_branch = bars.function.needs == "an attribute" and bars.function.name in tree.attributes
    return without(tree, gone, sentence, join=not by_branch)


def longest_piece(tree: Tree, gone: Flags) -> float:
    """The longest way from a tip up to what stays."""
    return float(sum_above(tree.parents, tree.lengths * gone).max())
