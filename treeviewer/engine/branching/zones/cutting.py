"""The cuts of one tree that give the greatest log-likelihood, less a penalty for each."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from treeviewer.engine.branching.zones import walks
from treeviewer.engine.branching.zones.tallies import tabulated, tally
from treeviewer.model.arrays import Flags, Floats, Ints

_MOST_EXACT_WORK = 500_000
"""Laws times branches."""
_LAWS_A_PASS = 12
_SMALLEST_PATCH, _PATCH_GROWTH = 5, 3
_MOST_ROUNDS = 30
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Cutting:
    starts: Flags
    """(items,)"""
    zones: Ints
    """(items,)"""
    counts: Ints
    """(zones, cells)"""
    fit: float
    """The log-likelihood."""

    def score(self, penalty: float) -> float:
        return self.fit - penalty * (len(self.counts) - 1)


class Cutter:
    """Item 0 is the root point, which has no state and joins the branches that leave it."""

    def __init__(self, parents: Ints, states: Ints, *, inherited: bool) -> None:
        self.parents, self.states, self.inherited = parents, states, inherited
        self.table, self.cells = tabulated(parents, states, inherited=inherited)
        self.whole = self.cutting(np.arange(len(parents)) == 0)
        self._background = self.table.shares(self.whole.counts[0])
        sizes = np.arange(len(parents) + 1, dtype=float)
        self._xlogx: Floats = sizes * np.log(np.maximum(sizes, 1.0))

    @property
    def exact(self) -> bool:
        """Whether every law that a zone could have can be tried."""
        laws = prod(count + 1 for count in self.whole.counts[0].tolist())
        return self.table.freedom == 0 or laws * len(self.parents) <= _MOST_EXACT_WORK

    def cutting(self, starts: Flags) -> Cutting:
        zones = walks.numbered(self.parents, starts)
        counts = tally(zones, self.cells, len(self.table.rows))
        return Cutting(starts, zones, counts, float(self.table.fits(counts).sum()))

    def best(self, penalty: float) -> Cutting:
        if self.table.freedom == 0:
            return self.whole
        return self.exhausted(penalty) if self.exact else self.searched(penalty)

    def exhausted(self, penalty: float) -> Cutting:
        """Each zone of the optimum has the law of its own counts, so a palette of all counts holds the optimum."""
        every = np.indices(self.whole.counts[0] + 1).reshape(len(self.table.rows), -1).T
        return self._repainted(self.whole, self.table.laws(every), penalty)

    def searched(self, penalty: float) -> Cutting:
        """Cut too freely, so that zones appear which pay only together; then settle at the full penalty."""
        best = self.whole
        for _ in range(_MOST_ROUNDS):
            before = best
            for share in (0.6, 1.0):
                trial = self._halved(best, share * penalty)
                trial = self._repainted(
                    trial, np.vstack([self._own_laws(trial), self._new_laws(trial)]), share * penalty
                )
                if len(trial.counts) == 1:
                    return best
                trial = self._settled(trial, penalty)
                if trial.score(penalty) > best.score(penalty) + _NEGLIGIBLE:
                    best = trial
            if best is before:
                break
        return best

    def _settled(self, cutting: Cutting, penalty: float) -> Cutting:
        for _ in range(3):
            before = cutting
            cutting = self._merged(self._repainted(cutting, self._own_laws(cutting), penalty), penalty)
            if len(cutting.counts) == 1 or np.array_equal(before.starts, cutting.starts):
                break
        return cutting

    def _halved(self, cutting: Cutting, least: float) -> Cutting:
        known = self.parents, self.cells, cutting.starts, cutting.counts, self.table.rows, self._xlogx
        return self.cutting(walks.halved(*known, least))

    def _merged(self, cutting: Cutting, penalty: float) -> Cutting:
        firsts, starts = np.flatnonzero(cutting.starts), cutting.starts.copy()
        above = cutting.zones[self.parents[firsts]]
        starts[firsts] = walks.worth_keeping(above, cutting.counts, self.table.rows, self._xlogx, penalty)
        return cutting if starts[firsts].all() else self.cutting(starts)

    def _repainted(self, cutting: Cutting, laws: Floats, penalty: float) -> Cutting:
        kept = np.where(self.cells < 0, 0.0, self.table.laws(cutting.counts)[cutting.zones, self.cells])
        palette = np.ascontiguousarray(laws.T)
        starts = walks.best_starts(self.parents, self.cells, cutting.starts, kept, palette, penalty)
        return cutting if np.array_equal(starts, cutting.starts) else self.cutting(starts)

    def _own_laws(self, cutting: Cutting) -> Floats:
        counts = cutting.counts
        if len(counts) <= 2 * _LAWS_A_PASS:
            return self.table.laws(counts + self._background / 2)
        explained = counts @ self.table.laws(self._background)
        return self.table.representatives(counts, explained, self._background, 2 * _LAWS_A_PASS)

    def _new_laws(self, cutting: Cutting) -> Floats:
        """Those of the patches that their zones explain worst. They find a zone that no single cut would show."""
        firsts, counts = self._patches
        laws = self.table.laws(cutting.counts + self._background / 2)
        explained = (counts * laws[cutting.zones[firsts]]).sum(axis=1)
        return self.table.representatives(counts, explained, self._background, _LAWS_A_PASS)

    @cached_property
    def _patches(self) -> tuple[Ints, Floats]:
        """The first item and the counts of each piece, when the tree is cut evenly at each of many sizes."""
        firsts, counts, size = list[Ints](), [], _SMALLEST_PATCH
        while not firsts or size < len(self.parents):
            starts = walks.patches(self.parents, self.cells, size)
            firsts.append(np.flatnonzero(starts))
            counts.append(tally(walks.numbered(self.parents, starts), self.cells, len(self.table.rows)))
            size *= _PATCH_GROWTH
        return np.concatenate(firsts), np.concatenate(counts).astype(float)
