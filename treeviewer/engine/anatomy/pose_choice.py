"""How well each fit explains the whole tree, and whether that is well enough for a human airway."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.anatomy.pose_fit import UPPER_LOBE_ARM, Bend, Fitted, arms_of
from treeviewer.engine.anatomy.pose_parts import PARTS, STATIONS, TRUNKS, Parts, parts_of
from treeviewer.model.arrays import Floats, unit_vectors
from treeviewer.model.curves import evenly_spaced
from treeviewer.model.editing import selected
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import Ancestry, sum_below
from treeviewer.model.tree import Tree

_LARGEST = 120  # branches that are looked at
_RIVALS = 4  # of each hand
_SHALLOW = 12  # tips
_TINY = 8  # tips; many a forked thing looks like so small a tree with a lobe left out
_TRUNK_WIDTHS = (6.5, 34.0)  # mm at an adult's size; wide limits
_SIZES = (0.3, 1.5)  # of a person, from birth, if the unit is mm
_UNEVEN = 1.2  # the least ratio of the main bronchi; it is about 2 in most people
_BEYOND_DOUBT = 0.55  # the score needed where the calibre or the main bronchi speak against an airway
_RIGHT, _LEFT = ("RUL", "RML", "RLL"), ("LUL", "LLL")


class Candidate(NamedTuple):
    turn: Floats
    carina: Floats
    size: float
    bend: Bend
    score: float
    """About 0.9 for a whole human airway and 0.6 for its first seven branches."""
    needed: float
    """The score from which a tree that is read in this way is taken for one."""
    tips: int

    @property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.turn) < 0)


def candidates(tree: Tree, fitted: Fitted) -> list[Candidate]:
    below = sum_below(tree.parents, tree.lengths)
    kept = np.sort(np.argsort(-below, kind="stable")[:_LARGEST])
    central, shares = selected(tree, kept), below[kept] / tree.lengths.sum()
    points = evenly_spaced(central, STATIONS).reshape(-1, 3)
    judged = []
    for index, placed in zip(
        chosen := _distinct(fitted), fitted.fits.only(np.array(chosen)).placed(points), strict=True
    ):
        turn, carina, size = (each[index] for each in fitted.fits)
        bend = fitted.bends[index]
        cut = parts_of(central.parents, bend.applied(placed).reshape(-1, STATIONS, 3), shares)
        faults, needed = _judged(central, shares, cut, turn, size)
        score = float(fitted.agreement[index]) - faults - _drooping(central, cut, turn, bend)
        judged.append(Candidate(turn, carina, float(size), bend, score, needed, int(central.is_tip.sum())))
    return judged


def _distinct(fitted: Fitted) -> list[int]:
    fits = fitted.fits
    marks = fits.carinas[:, None] + fits.sizes[:, None, None] * np.vstack([np.zeros(3), 40 * np.eye(3)]) @ fits.turns
    mirrored = np.linalg.det(fits.turns) < 0
    kept: list[int] = []
    for index in np.argsort(-fitted.agreement, kind="stable").tolist():
        apart = np.linalg.norm(marks[kept] - marks[index], axis=2).max(axis=1) > 10 * fits.sizes[index]
        if apart.all() and (mirrored[kept] == mirrored[index]).sum() < _RIVALS:
            kept.append(index)
    return kept


def _judged(tree: Tree, shares: Floats, cut: Parts, turn: Floats, size: float) -> tuple[float, float]:
    """What counts against this reading of the tree, and the score that it needs."""
    names, trunk = np.array(PARTS)[cut.parts], cut.parts < len(TRUNKS)
    # A long trachea says no more than a short one.
    weights = np.minimum(tree.lengths / size, 30) * np.sqrt(shares)
    misfit = sum((weights * cut.own_misfits)[where].sum() / (weights[where].sum() or 1) for where in (trunk, ~trunk))
    largest = {lobe: int((shares * (cut.entered & (names == lobe))).argmax()) for lobe in np.unique(names[~trunk])}
    scattered = 1 - shares[list(largest.values())].sum() / (shares[cut.entered].sum() or 1)
    # The middle and lower lobes count as one: the smallest trees end where they part.
    missing = sum(not np.isin(names, group).any() for group in ("RUL", ("BronInt", "RML", "RLL"), "LUL", "LLL"))
    shallow = tree.is_tip.sum() <= _SHALLOW
    faults = 0.1 * misfit + 0.4 * scattered + (0.12 if shallow else 0.05) * min(missing, 2)

    right, left = ([largest[lobe] for lobe in lung if lobe in largest] for lung in (_RIGHT, _LEFT))
    even = bool(right and left) and _is_even(tree, right[0], left[0])
    # Where the left main bronchus ends in two stubs, they are its lobes, however they lie.
    stubs = "RUL" in largest and "BronInt" in names and np.isin(names[tree.is_tip], ("LMB", *_LEFT)).sum() == 2
    scant = missing > 2 or (missing and not stubs and tree.is_tip.sum() <= _TINY)
    human_scale = False
    if tree.radii is not None and has_measured_radii(tree):
        width = 2 * (tree.branch_means(tree.radii) * weights)[trunk].sum() / (weights[trunk].sum() or 1) / size
        if not _TRUNK_WIDTHS[0] <= width <= _TRUNK_WIDTHS[1]:
            return faults, _BEYOND_DOUBT
        human_scale = _SIZES[0] <= size <= _SIZES[1]
    if scant or (even and "RUL" in largest):
        return faults, _BEYOND_DOUBT
    # A lone lung has half the forks to show, so a header that fits it counts.
    needed = 0.48 if even else 0.36 if right and left else 0.31 - 0.12 * header_fits(tree, turn)
    return faults, needed - 0.08 * (human_scale or len(largest) == len(_RIGHT + _LEFT))


def _drooping(tree: Tree, cut: Parts, turn: Floats, bend: Bend) -> float:
    """What counts against a right upper lobe that neither leaves sideways nor rises, as if it were half of any fork."""
    upper = cut.parts == PARTS.index("RUL")
    rise = max(unit_vectors((tree.ends - tree.starts)[upper].sum(axis=0)) @ turn[2], 0)
    return float(np.interp(bend.likeness[UPPER_LOBE_ARM] + rise, (0.3, 0.6), (0.22, 0)) * upper.any())


def header_fits(tree: Tree, turn: Floats) -> bool:
    """The file states the patient's axes, and they are within 45° of these."""
    return bool(tree.frame.patient and tree.frame.aligned_to is None and np.trace(turn) > 2.4)


def is_symmetric(tree: Tree) -> bool:
    """Its largest fork has two halves that start alike and are as long, which no pair of lungs has."""
    arms = arms_of(tree)
    halves = arms.branches[:2]
    sizes = np.array([tree.lengths[halves], sum_below(tree.parents, tree.lengths)[halves]])
    return bool((np.ptp(sizes, axis=1) <= 0.002 * sizes.max(axis=1)).all())


def _is_even(tree: Tree, right: int, left: int) -> bool:
    """The left lung's first lobe leaves hardly further from the carina than the right's."""
    carina = np.vstack([tree.ends, tree.root])[
        Ancestry(tree.parents).lowest_common(np.array([right]), np.array([left]))
    ]
    to_right, to_left = np.linalg.norm(tree.starts[[right, left]] - carina, axis=1)
    return bool(to_left < _UNEVEN * to_right)
