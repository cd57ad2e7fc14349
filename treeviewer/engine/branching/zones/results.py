"""The zones that were found. Importing this does not load numba."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Floats, Ints


class Likeness(NamedTuple):
    """The share of branches that have their parent's state. It sees clumps that are too small to be zones."""

    observed: float
    shuffled: float
    """Its exact mean over all shuffles of the states."""


@dataclass(frozen=True, eq=False)
class TreeZones:
    """A tree of n branches in z zones. Zone 0 is at the root, and the rest are in the order of their first branches."""

    zones: Ints
    """(n,)"""
    firsts: Ints
    """(z,) The branch at which each starts."""
    above: Ints
    """(z,) The zone that each hangs from, or -1."""
    counts: Ints
    """(z, K) Branches by state."""
    types: Ints
    """(z,)"""
    certainty: Floats
    """(z,) The probability of that type."""
    penalty: float
    """The log-likelihood that a cut had to gain."""
    exact: bool
    """No other cuts score better. Otherwise they are the best that the search found."""
    patchiness: float
    chance: Floats
    """The patchiness of each redrawn tree. One zone needs none."""
    likeness: Likeness | None
    """None if no branch and its parent both have a state."""

    @cached_property
    def sizes(self) -> Ints:
        """(z,) Branches, with or without a state."""
        return np.bincount(self.zones)

    @property
    def p(self) -> float | None:
        """None if the tree has zones and was not redrawn."""
        if self.patchiness and not len(self.chance):
            return None
        return (1 + int((self.chance >= self.patchiness).sum())) / (1 + len(self.chance))


@dataclass(frozen=True, eq=False)
class Zoning:
    trees: tuple[TreeZones, ...]
    inherited: bool
    """Zones differ in how states follow the parent's, and not merely in their mix of states."""
    strictness: float
    count_by_mix: int | None
    """How many zones the mix alone gives, if that was tried."""
    type_counts: Ints
    """(types, K) Branches by state."""
    bic: tuple[float, ...]
    """For one type, two, and so on."""
