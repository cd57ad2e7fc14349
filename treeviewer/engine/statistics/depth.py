"""Cutting trees back to the depth that all of them reach.

Depth is the number of tips. A deeper tree is worn away evenly from all its tips, as a coarser scan wears it, until it
has that many. This needs no radii, no alignment and no unit, and does the same to a tree at any size.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeviewer.engine.spaces.inlet import total_length
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import stations
from treeviewer.model.editing import joined, selected, subtrees, with_repair
from treeviewer.model.edits.pruning import reaches
from treeviewer.model.repairs import Repair
from treeviewer.model.topology import child_counts, concatenated_ranges, first_of_each, offsets_of, sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, measured

FEW_TREES = 0.1
"""This share of the trees, or one, may be passed over for being shallow. More than that are a kind of scan."""
SHALLOW, FRAGMENT = 0.5, 0.1
"""Shares of the median number of tips. A fragment is always passed over."""
WIDE_END = 2.5
"""A tip this many times as wide as the median one is not worn."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Depth:
    tips: int
    set_by: str
    among: int
    """The number of trees."""
    usual_tips: int
    """The median before the cut."""
    passed_over: tuple[str, ...]
    """The trees that are too shallow to be believed, and stay shallower than the rest."""

    def __str__(self) -> str:
        trees = "these two trees" if self.among == 2 else f"{self.among:,} trees"
        return f"the common depth of {trees} ({counted(self.tips, 'tip')}, set by {self.set_by})"


@dataclass(frozen=True)
class Cut:
    """What the common depth did to one tree."""

    depth: Depth
    branches: int
    """Before the cut."""
    share: float
    """Of its length without the inlet, what went."""


def at_common_depth(trees: Sequence[Tree]) -> list[Tree]:
    """Each says in its repairs what became of it. Derived trees are not cut and set no depth."""
    scans = [tree for tree in trees if not tree.derived]
    tips = np.array([tree.is_tip.sum() for tree in scans])
    if len(scans) < 2:
        return list(trees)
    usual = int(np.quantile(tips, 0.5, method="lower"))
    broken = _broken(tips, usual)
    setter = int(np.where(broken, tips.max() + 1, tips).argmin())
    passed_over = tuple(scans[place].name for place in np.flatnonzero(broken))
    depth = Depth(int(tips[setter]), scans[setter].name, len(scans), usual, passed_over)
    return [tree if tree.derived else _cut_to(tree, depth) for tree in trees]


def cut_of(tree: Tree) -> Cut | None:
    """The last that a tree's repairs tell of."""
    cuts = (repair.settings for repair in reversed(tree.repairs) if isinstance(repair, Repair))
    return next((cut for cut in cuts if isinstance(cut, Cut)), None)


def branches_as_scanned(tree: Tree) -> int:
    return cut.branches if (cut := cut_of(tree)) else len(tree)


def _broken(tips: Ints, usual: int) -> Flags:
    shallow = tips < SHALLOW * usual
    first_believed = np.sort(tips)[max(int(FEW_TREES * len(tips)), 1)]
    return (shallow & (tips < first_believed)) | (tips < FRAGMENT * usual)


def _cut_to(tree: Tree, depth: Depth) -> Tree:
    tips = int(tree.is_tip.sum())
    if (worn := _worn(tree, depth.tips)) is None:
        verb = "Falls short of" if tips < depth.tips else "Is already at"
        return with_repair(tree, Repair(f"{verb} {depth}.", settings=Cut(depth, len(tree), 0.0)))
    rest, wear = worn
    share = float((tree.lengths.sum() - rest.lengths.sum()) / (total_length(tree) or 1))
    sentence = (
        f"Cut back from {tips:,} tips to {depth}: {measured(wear, tree.frame.unit)} off every end, "
        f"{share:.0%} of its length in all."
    )
    return with_repair(rest, Repair(sentence, settings=Cut(depth, len(tree), min(share, 1.0))))


def _worn(tree: Tree, tips: int) -> tuple[Tree, float] | None:
    """The tree less the least length at its ends that leaves so many tips, and that length. Equal twigs all stay."""
    reach = reaches(tree)
    rounding = _ROUNDING * reach.max()
    reach = reach + reach.max() * sum_below(tree.parents, _wide_ends(tree), np.logical_or)
    # A tip lasts as long as the branch at which its path parts from a longer one.
    lives = np.sort(np.append(np.delete(reach, first_of_each(tree.parents, -reach)), np.inf))[::-1]
    if len(lives) <= tips or not len(doomed := lives[lives < lives[tips - 1] - rounding]):
        return None
    wear = float(doomed[0])
    kept = np.flatnonzero(~subtrees(tree, reach <= wear + rounding))
    if not len(kept):
        return None
    rest = _shortened(selected(tree, kept), reach[kept] - wear)
    return joined(rest, child_counts(tree.parents)[kept] > 1), wear


def _wide_ends(tree: Tree) -> Flags:
    """Such as a carotid that leaves the scan. A coarser scan would show all of it."""
    if tree.radii is None:
        return np.zeros(len(tree), bool)
    radii = tree.branch_means(tree.radii)
    return tree.is_tip & (radii > WIDE_END * (np.median(radii[tree.is_tip]) or np.inf))


def _shortened(tree: Tree, lengths: Floats) -> Tree:
    """With each terminal branch ending at this length."""
    tips = np.flatnonzero(tree.is_tip)
    ends = stations(tree, tips, lengths[tips] / np.maximum(tree.lengths[tips], lengths[tips]))
    counts = np.diff(tree.offsets)
    counts[tips] = ends.before + 2 - tree.offsets[tips]
    kept, offsets = concatenated_ranges(tree.offsets[:-1], counts), offsets_of(counts)

    def ended(values: Floats) -> Floats:
        own = values[kept]
        own[offsets[tips + 1] - 1] = ends.sample(values)
        return own

    return replace(
        tree,
        offsets=offsets,
        points=ended(tree.points),
        radii=None if tree.radii is None else ended(tree.radii),
        point_attributes={name: values[kept] for name, values in tree.point_attributes.items()},
    )
