"""Laying a tree over the schematic airway by its largest forks, from every start that could be right.

A fork is seen as its arms: where each way out of it begins, and where it heads. Spurs, chains of one-child
branches and the order of two forks that lie close together change none of them.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from treeviewer.engine.anatomy.pose_model import BRONCHI, MODEL, NAMES
from treeviewer.model.arrays import Flags, Floats, Ints, unit_vectors
from treeviewer.model.bronchi import TRACHEA
from treeviewer.model.topology import first_of_each, sum_above, sum_below
from treeviewer.model.tree import Tree

_FORKS = 24
_FEW_FORKS = 12  # with no more than these, a tip may be where the next fork was left out
_STARTING_FORKS = 4
_MODEL_STARTS = (TRACHEA, "RMB", "BronInt", "LMB")
_REACHES = (60, 80, 105, 140, 185, 240)  # mm that a tree might reach beyond its largest fork
_SIGHT = 15.0  # mm; the mean distance over which an arm's heading is taken
_LEVER = 15.0  # mm; a turn of one radian counts as a shift by this much
_BEND_REACH = 16.0  # mm
_STIFFNESS = 0.5
_KEPT = (40, 20, 16, 16)  # starts of each handedness, round by round


class Arms(NamedTuple):
    forks: Ints
    """(a,) The branch that ends where each begins; -1 for the root."""
    branches: Ints
    """(a,) The branch that it enters: the fork's own for the arm that looks back."""
    origins: Floats
    """(a, 3)"""
    weights: Floats
    """(a,) The length that its fork parts from the main stream."""

    @property
    def backward(self) -> Flags:
        return self.forks == self.branches


class Fits(NamedTuple):
    """h ways to lay a tree over the model: x goes to `turn @ (x - carina) / size`."""

    turns: Floats
    """(h, 3, 3) With a reflection for a mirrored tree."""
    carinas: Floats
    """(h, 3)"""
    sizes: Floats
    """(h,)"""

    def only(self, kept: Ints) -> "Fits":
        return Fits(self.turns[kept], self.carinas[kept], self.sizes[kept])

    def placed(self, points: Floats) -> Floats:
        """(h, p, 3)"""
        return (points - self.carinas[:, None]) @ self.turns.transpose(0, 2, 1) / self.sizes[:, None, None]


class Bend(NamedTuple):
    """What is left to do after a fit: a smooth shift that takes the matched forks most of the way to the model's."""

    anchors: Floats
    """(a, 3) The tree's forks, in the frame of the model."""
    likeness: Floats
    """(a,) To the model's arms."""

    def applied(self, points: Floats) -> Floats:
        pulls = np.exp(-0.5 * cdist(points, self.anchors, "sqeuclidean") / _BEND_REACH**2) * self.likeness * _WEIGHTS
        return points + pulls @ (_ARMS.origins - self.anchors) / (pulls.sum(axis=1, keepdims=True) + _STIFFNESS)


class Fitted(NamedTuple):
    fits: Fits
    agreement: Floats
    """(h,) The share of the model's arms that the tree has, plus 0.4 of that of the tree's arms that the model has."""
    bends: list[Bend]


def arms_of(tree: Tree) -> Arms:
    """Those of the largest forks, the largest first; in a fork, the largest child first and the way back last."""
    below = sum_below(tree.parents, tree.lengths)
    parted = np.bincount(tree.parents + 1, below, len(tree) + 1).astype(float)
    heaviest = first_of_each(tree.parents, -below)
    parted[tree.parents[heaviest] + 1] -= below[heaviest]
    largest = np.argsort(-parted, kind="stable")[:_FORKS]
    pairs = []
    for fork in largest[parted[largest] > 0] - 1:
        children = np.flatnonzero(tree.parents == fork)
        pairs += [(fork, child) for child in children[np.argsort(-below[children], kind="stable")[:4]]]
        pairs += [(fork, fork)] * bool(fork >= 0)
    if np.count_nonzero(parted) <= _FEW_FORKS:
        tips = np.flatnonzero(tree.is_tip)
        pairs += [(tip, tip) for tip in tips[np.argsort(-below[tips], kind="stable")[:_FORKS]]]
    forks, branches = np.array(pairs, np.int64).reshape(-1, 2).T
    return Arms(forks, branches, np.vstack([tree.ends, tree.root])[forks], parted[forks + 1])


def headings(tree: Tree, sight: float) -> tuple[Floats, Floats]:
    """(n, 3) each: from a branch's start to where air entering it gets on average, and from its end back upstream."""
    branches, firsts = tree.point_branches, tree.offsets[:-1]
    travelled = np.cumsum(tree.steps)
    along = travelled - travelled[firsts][branches] - tree.steps / 2
    depths = (sum_above(tree.parents, tree.lengths) - tree.lengths)[branches] + along
    fading = np.exp(-np.minimum(depths / sight, 300))
    middles = np.column_stack([(tree.points + np.roll(tree.points, 1, axis=0)) / 2, np.ones(len(branches))])
    spans = 2 * np.sinh(np.minimum(tree.steps / sight / 2, 20))
    flow = sum_below(tree.parents, tree.lengths)[branches]
    ahead = sum_below(tree.parents, np.add.reduceat(middles * (spans * flow * fading)[:, None], firsts))
    behind = sum_above(tree.parents, np.add.reduceat(middles * (spans / fading)[:, None], firsts))
    onward, back = ahead[:, :3] - tree.starts * ahead[:, 3:], behind[:, :3] - tree.ends * behind[:, 3:]
    return unit_vectors(onward), unit_vectors(back)


def _aims(tree: Tree, arms: Arms, size: float) -> Floats:
    ahead, behind = headings(tree, _SIGHT * size)
    return np.where(arms.backward[:, None], behind[arms.branches], ahead[arms.branches])


_ARMS = arms_of(MODEL)
_AIMS = _aims(MODEL, _ARMS, 1.0)
UPPER_LOBE_ARM = int(np.flatnonzero((_ARMS.branches == NAMES.index("RUL")) & ~_ARMS.backward)[0])
_IN_LOBE = np.array([bool(BRONCHI[NAMES[fork]].lobe) for fork in _ARMS.forks])
_WEIGHTS = np.where(_IN_LOBE, 1.0, 3.0) * np.where(_ARMS.backward & (_ARMS.forks > 0), 0.5, 1.0)
# In mm, between people. Where the main bronchi part at a narrow angle, a centreline forks far up the trachea.
_SHIFTS = np.where(_ARMS.forks == 0, 10.0, 5.0 + 0.06 * np.linalg.norm(_ARMS.origins, axis=1))
_FIRMNESS = _WEIGHTS * np.where(_ARMS.forks == 0, 0.5, 1.0)
_SWINGS = np.radians(np.where(_IN_LOBE, 28.0, 22.0))


def fitted(tree: Tree) -> Fitted | None:
    """The best fits of either handedness; None if the tree has fewer than two forks."""
    arms = arms_of(tree)
    if len(np.unique(arms.forks[~arms.backward])) < 2:
        return None
    depths = np.append(sum_above(tree.parents, tree.lengths), 0)
    farthest = np.append(sum_below(tree.parents, depths[:-1], np.maximum), depths.max())
    sizes = (farthest - depths)[arms.forks[0]] / np.array(_REACHES)
    aims = np.array([_aims(tree, arms, size) for size in sizes])
    fits = _starts(arms, aims, sizes)
    for count in (*_KEPT, 0):
        own_aims = aims[np.abs(np.log(fits.sizes[:, None] / sizes)).argmin(axis=1)]
        likeness = _likeness(fits, arms, own_aims)
        matched = likeness.max(axis=1)
        agreement = matched @ _WEIGHTS / _WEIGHTS.sum() + 0.4 * likeness.max(axis=2) @ arms.weights / arms.weights.sum()
        if count:
            order = np.argsort(-agreement, kind="stable")
            mirrored = np.linalg.det(fits.turns[order]) < 0
            kept = np.concatenate([order[~mirrored][:count], order[mirrored][:count]])
            partners = likeness[kept].argmax(axis=1)
            partner_aims = own_aims[kept[:, None], partners]
            fits = _refined(fits.only(kept), arms.origins[partners], partner_aims, matched[kept] * _FIRMNESS)
    anchors = fits.placed(arms.origins[likeness.argmax(axis=1)])
    return Fitted(fits, agreement, [Bend(*each) for each in zip(anchors, matched, strict=True)])


def _starts(arms: Arms, aims: Floats, sizes: Floats) -> Fits:
    """Each large fork on each central fork of the model, both ways round, in both hands and at each size."""
    own, model = [], []
    for fork, name in product(
        list(dict.fromkeys(arms.forks[~arms.backward].tolist()))[:_STARTING_FORKS], _MODEL_STARTS
    ):
        ours = np.flatnonzero(arms.forks == fork)
        first, second, back = np.flatnonzero(_ARMS.forks == NAMES.index(name))
        own += [ours[[0, 1, -1]]] * 2
        model += [(first, second, back), (second, first, back)]
    own_arms, model_arms = np.array(own), np.array(model)
    used = np.ones((*own_arms.shape, 1))
    used[:, 2, 0] = arms.backward[own_arms[:, 2]]
    moments = np.einsum("hai,shaj->shij", _AIMS[model_arms] * used, aims[:, own_arms]).reshape(-1, 3, 3)
    turns = _turns(np.tile(moments, (2, 1, 1)), np.repeat([1.0, -1.0], len(moments)))
    each_size = np.tile(np.repeat(sizes, len(own)), 2)
    here, there = (
        np.tile(origins, (2 * len(sizes), 1))
        for origins in (arms.origins[own_arms[:, 0]], _ARMS.origins[model_arms[:, 0]])
    )
    return _pinned(turns, each_size, here, there)


def _likeness(fits: Fits, arms: Arms, aims: Floats) -> Floats:
    """(h, a, the model's a) From 0 to 1."""
    origins = fits.placed(arms.origins)
    own = np.concatenate(
        [origins, (origins**2).sum(axis=2, keepdims=True), aims @ fits.turns.transpose(0, 2, 1)], axis=2
    )
    model = np.vstack([_ARMS.origins.T / _SHIFTS**2, -0.5 / _SHIFTS**2, _AIMS.T / _SWINGS**2])
    logs = own @ model - (0.5 * (_ARMS.origins**2).sum(axis=1) / _SHIFTS**2 + 1 / _SWINGS**2)
    return np.exp(logs.clip(-30, 0).astype(np.float32)) * (arms.backward[:, None] == _ARMS.backward)


def _refined(fits: Fits, origins: Floats, aims: Floats, weights: Floats) -> Fits:
    """The similarity that best takes these arms (h, the model's a, 3) onto the model's, in the same hand."""
    shares = (weights / weights.sum(axis=1, keepdims=True))[..., None]
    here, there = (shares * origins).sum(axis=1), (shares * _ARMS.origins).sum(axis=1)
    own, model = (origins - here[:, None]) / fits.sizes[:, None, None], _ARMS.origins - there[:, None]
    moments = (shares * model).transpose(0, 2, 1) @ own + _LEVER**2 * (shares * _AIMS).transpose(0, 2, 1) @ aims
    # The constant keeps the size as it is where a single fork is matched.
    own_spread, model_spread = ((shares * each**2).sum(axis=(1, 2)) + 10 for each in (own, model))
    sizes = fits.sizes * np.sqrt(own_spread / model_spread)
    return _pinned(_turns(moments, np.sign(np.linalg.det(fits.turns))), sizes, here, there)


def _turns(moments: Floats, hands: Floats) -> Floats:
    left, _, right = np.linalg.svd(moments)
    left[:, :, 2] *= (hands * np.sign(np.linalg.det(left @ right)))[:, None]
    return left @ right


def _pinned(turns: Floats, sizes: Floats, here: Floats, there: Floats) -> Fits:
    """Those that take `here` in the tree to `there` in the model."""
    return Fits(turns, here - sizes[:, None] * np.einsum("hij,hi->hj", turns, there), sizes)
