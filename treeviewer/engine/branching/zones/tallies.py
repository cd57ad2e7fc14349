"""What a zone is judged by: how often each state occurs in it, in all or under each state of the parent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.model.arrays import Column, Floats, Ints

_NEVER = 1e-300
"""The probability of what a law rules out. Its logarithm is finite, so that zero times it is zero."""


@dataclass(frozen=True, eq=False)
class Table:
    """The cells that occur. A row is a state of the parent, or all of them, and has a distribution of its own."""

    rows: Ints
    """(cells,) In rising order."""
    states: Ints
    """(cells,)"""

    @property
    def freedom(self) -> int:
        """The free parameters of one zone."""
        return len(self.rows) - len(np.unique(self.rows))

    @cached_property
    def _same_row(self) -> Floats:
        return np.equal.outer(self.rows, self.rows).astype(float)

    def shares(self, counts: Column) -> Floats:
        """(..., cells) Each count over its row's, and zero in an empty row."""
        return counts / np.maximum(counts @ self._same_row, _NEVER)

    def laws(self, counts: Column) -> Floats:
        """(..., cells) The log-probabilities that fit the counts best."""
        return np.log(np.maximum(self.shares(counts), _NEVER))

    def fits(self, counts: Column) -> Floats:
        """(...) The greatest log-likelihoods."""
        return np.asarray((counts * self.laws(counts)).sum(axis=-1))

    def representatives(self, counts: Column, explained: Floats, background: Floats, most: int) -> Floats:
        """(laws, cells) In turn, that of the counts so far explained worst, drawn a little to the background."""
        laws, wanting = self.laws(counts + background / 2), self.fits(counts) - explained
        own, chosen = wanting + explained, list[int]()
        while len(chosen) < most and wanting[worst := int(wanting.argmax())] > 0:
            chosen.append(worst)
            wanting = np.minimum(wanting, own - counts @ laws[worst])
            wanting[worst] = 0
        return laws[chosen]


def tabulated(parents: Ints, states: Ints, *, inherited: bool) -> tuple[Table, Ints]:
    """The table, and each item's cell or -1. Items whose parent's state is unknown share row 0."""
    width = max(int(states.max()), 0) + 1
    rows = np.append(states, -1)[parents] + 1 if inherited else 0
    places = np.where(states < 0, -1, rows * width + states)
    seen = np.flatnonzero(np.bincount(places + 1)[1:])
    return Table(seen // width, seen % width), np.where(states < 0, -1, np.searchsorted(seen, places))


def tally(groups: Ints, cells: Ints, width: int) -> Ints:
    """(groups, width) A cell of -1 is not counted."""
    size = int(groups.max()) + 1
    return np.bincount(groups * (width + 1) + cells + 1, minlength=size * (width + 1)).reshape(size, -1)[:, 1:].copy()
