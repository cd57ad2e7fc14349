"""How much the zones tell of the states, and how much they would by chance."""

import numpy as np

from treeviewer.engine.branching.zones import walks
from treeviewer.engine.branching.zones.cutting import Cutter, Cutting
from treeviewer.engine.branching.zones.penalties import plain_penalty
from treeviewer.engine.branching.zones.results import Likeness
from treeviewer.model.arrays import Ints


def patchiness(cutter: Cutter, cutting: Cutting) -> float:
    """1 - H(state | zone) / H(state), Theil's index; with inheritance, both are also given the parent's state."""
    return 1 - cutting.fit / cutter.whole.fit if len(cutting.counts) > 1 else 0.0


def chance_patchiness(cutter: Cutter, strictness: float, random: np.random.Generator) -> float:
    """That of the same tree with its states drawn anew from its law as one zone, and cut anew."""
    table, states = cutter.table, cutter.states
    width = int(states.max()) + 1
    # A state that no parent has in the real tree hands down the tree's own mix.
    counts = np.tile(1e-9 * np.bincount(states[states >= 0]), (width + 1, 1))
    if cutter.inherited:
        counts[table.rows - 1, table.states] += cutter.whole.counts[0]
    thresholds = counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
    drawn = walks.handed_down(cutter.parents, states >= 0, thresholds, random.random(len(states)))
    redrawn = Cutter(cutter.parents, drawn, inherited=cutter.inherited)
    return patchiness(redrawn, redrawn.best(strictness * plain_penalty(redrawn)))


def likeness(parents: Ints, states: Ints) -> Likeness | None:
    paired = (states >= 0) & (states[parents] >= 0)
    if not paired.any():
        return None
    counts = np.bincount(states[states >= 0])
    shuffled = counts @ (counts - 1) / (counts.sum() * (counts.sum() - 1))
    return Likeness(float(np.mean((states == states[parents])[paired])), float(shuffled))
