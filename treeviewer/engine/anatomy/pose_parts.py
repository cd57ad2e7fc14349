"""Cutting a posed tree into its trunks and lobes.

Every branch is either a piece of a trunk or lies in a lobe with all that is below it. Of the ways to cut a tree so,
dynamic programming finds that in which the branches lie nearest to their parts of the schematic airway. Nothing
depends on counting forks, so a missing lobe or an extra bronchus shifts no other name.
"""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.anatomy.pose_model import BRONCHI, MODEL, NAMES
from treeviewer.model.arrays import Flags, Floats, Ints, unit_vectors
from treeviewer.model.bronchi import LOBAR_BRONCHI, LOBES, TRACHEA
from treeviewer.model.topology import child_counts, first_of_each, sum_above, sum_below

TRUNKS = (TRACHEA, "RMB", "BronInt", "LMB")
PARTS = (*TRUNKS, *LOBES)
STATIONS = 5
"""Points along each branch."""
_FOLLOWERS = {
    TRACHEA: {TRACHEA: 0, "RMB": 0, "LMB": 0, "BronInt": 2, "RUL": 0, "LUL": 2, "LLL": 2},
    "RMB": {"RMB": 0, "BronInt": 0, "RUL": 0, "RML": 2, "RLL": 2},
    "BronInt": {"BronInt": 0, "RML": 0, "RLL": 0, "RUL": 20},
    "LMB": {"LMB": 0, "LUL": 0, "LLL": 0},
}
"""What may leave each trunk, and at what cost, in mm of misfit. A step is left out where a fork has been cut away."""
_EXIT = 2.0  # the cost of each way out of the trunks
_SECOND_EXIT = 30.0  # and of another into the same lobe, which stays whole unless something clearly parts it
_RUNS_ON = {TRACHEA: ("RMB", "LMB"), "RMB": ("BronInt",), "BronInt": ("RB4+5", "RLL"), "LMB": ("LUL", "LLL")}
"""Where a fork has been cut away, a trunk's branch runs on into one of these."""
_LEAVES_WITH = {"RML": ("RML", "RLL"), "LUL": ("LLL",)}
"""A lobe leaves its trunk hardly later than the first exit into one of these."""
_LATE = (4.0, 14.0)  # mm
_OUT_OF_TURN = 2.5  # misfit
_NO_SPUR = 15.0  # mm
_STEM = 0.08  # of the tree
_RUNNING_ON = 0.7
_STEPS = np.array([[_FOLLOWERS[trunk].get(part, np.inf) for part in PARTS] for trunk in TRUNKS])
_MEMBERS = [
    np.array([index for index, (name, each) in enumerate(BRONCHI.items()) if part == (each.lobe or name)])
    for part in PARTS
]
_LEEWAY = np.where(MODEL.parents < 0, 0.2, 0.1)  # the spread about each axis grows so much with each mm from the carina
_AXES = unit_vectors(MODEL.ends - MODEL.starts)


class Parts(NamedTuple):
    """(n,) each."""

    parts: Ints
    """Indices into `PARTS`."""
    entered: Flags
    """The branch leaves a trunk for a lobe."""
    misfits: Floats
    """(n, parts) How ill each branch lies for each part: 0 on its axis, about 4 where that is doubtful."""

    @property
    def own_misfits(self) -> Floats:
        return self.misfits[np.arange(len(self.parts)), self.parts]


def _heading(parents: Ints, chords: Floats, shares: Floats) -> Floats:
    return unit_vectors(sum_below(parents, chords * shares[:, None]))


_LOBES = _heading(MODEL.parents, MODEL.ends - MODEL.starts, sum_below(MODEL.parents, MODEL.lengths))[
    [NAMES.index(LOBAR_BRONCHI[lobe]) for lobe in LOBES]
]


def parts_of(parents: Ints, curves: Floats, shares: Floats) -> Parts:
    """`curves` is (n, STATIONS, 3), in the frame of the model; `shares` is the part of the tree in or below each."""
    trunks, tips = len(TRUNKS), child_counts(parents) == 0
    misfits = _misfits(curves, tips)
    # A lobe swells into the place of a shrunken neighbour, so its twigs say less than its stems.
    weights = np.clip(shares / _STEM, 0.1, 1)
    lengths = np.linalg.norm(np.diff(curves, axis=1), axis=2).sum(axis=1)
    costs = misfits * (lengths * weights)[:, None]
    costs[:, trunks:] = sum_below(parents, costs[:, trunks:]) + _EXIT
    costs[tips, :trunks] += _EXIT
    # An exit that does not head where its lobe does is hardly that lobe's own bronchus.
    oddness = np.zeros_like(costs)
    oddness[:, trunks:] = np.clip(
        (0.8 - _heading(parents, curves[:, -1] - curves[:, 0], shares) @ _LOBES.T) / 0.4, 0, 1
    )
    surcharge = _SECOND_EXIT * np.sqrt(weights)[:, None]
    parts, entered = _cheapest(parents, costs + oddness * surcharge * ~tips[:, None])
    if len(entries := np.flatnonzero(entered)) > len(np.unique(parts[entries])):
        oddness[tips] = 0
        for entry in entries[first_of_each(parts[entries], misfits[entries, parts[entries]] - 2 * weights[entries])]:
            oddness[~sum_below(parents, np.arange(len(parents)) == entry, np.logical_or), parts[entry]] = 1
        unusual = _out_of_turn(parents, lengths, parts, entries) * sum_below(parents, lengths * weights)[:, None]
        parts, entered = _cheapest(parents, costs + oddness * surcharge + _OUT_OF_TURN * unusual)
    return Parts(parts, entered, misfits)


def _out_of_turn(parents: Ints, lengths: Floats, parts: Ints, entries: Ints) -> Floats:
    """(n, parts) From 0 to 1: the branch starts too far down its trunk to be a way into that lobe.

    The lobes of a lung part at one place, so what leaves well beyond the first exit there stays with the stream.
    """
    depths, below = sum_above(parents, lengths) - lengths, sum_below(parents, lengths)
    lateness = np.zeros((len(parents), len(PARTS)))
    for lobe, firsts in _LEAVES_WITH.items():
        exits = entries[np.isin(np.array(PARTS)[parts[entries]], firsts) & (below[entries] > _NO_SPUR)]
        if len(exits):
            lateness[:, PARTS.index(lobe)] = np.interp(depths - depths[exits].min(), _LATE, (0, 1))
    return lateness


def _cheapest(parents: Ints, own_costs: Floats) -> tuple[Ints, Flags]:
    """A trunk's column is the cost of the branch alone, and a lobe's that of all below it too."""
    trunks, costs, above = len(TRUNKS), own_costs.copy(), parents.tolist()
    for branch in range(len(above) - 1, -1, -1):
        if above[branch] >= 0:
            costs[above[branch], :trunks] += (_STEPS + costs[branch]).min(axis=1)
    chosen = [0] * (len(above) + 1)  # the last, for the root, is the trachea
    for branch, choices in enumerate((_STEPS + costs[:, None]).argmin(axis=2).tolist()):
        before = chosen[above[branch]]
        chosen[branch] = choices[before] if before < trunks else before
    parts = np.array(chosen)
    return parts[:-1], (parts[:-1] >= trunks) & (parts[parents] < trunks)


def _misfits(curves: Floats, tips: Flags) -> Floats:
    middles = (curves[:, 1:] + curves[:, :-1]).reshape(-1, 3) / 2
    ways = unit_vectors(np.diff(curves, axis=1)).reshape(-1, 3)
    along = middles @ _AXES.T - (MODEL.starts * _AXES).sum(axis=1)
    nearest = along.clip(np.where(MODEL.parents < 0, -np.inf, 0), np.where(MODEL.is_tip, np.inf, MODEL.lengths))
    to_start = (middles**2).sum(axis=1)[:, None] - 2 * middles @ MODEL.starts.T + (MODEL.starts**2).sum(axis=1)
    spread = 3 + _LEEWAY * np.linalg.norm(middles, axis=1, keepdims=True)
    misfits = 2 * np.log1p((to_start - 2 * along * nearest + nearest**2) / spread**2 / 2) + 3 * (1 - ways @ _AXES.T)
    by_part = np.stack([misfits[:, members].min(axis=1) for members in _MEMBERS], axis=1)
    for trunk, onward in enumerate(_RUNS_ON.values()):
        beyond = misfits[:, [NAMES.index(name) for name in onward]].min(axis=1) + _RUNNING_ON
        by_part[:, trunk] = np.minimum(by_part[:, trunk], np.where(tips.repeat(STATIONS - 1), np.inf, beyond))
    return by_part.reshape(len(curves), STATIONS - 1, -1).mean(axis=1)
