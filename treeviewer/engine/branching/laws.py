"""What every generation distribution offers, and the counts that it is fitted to."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Broods:
    """The children of some parents, by state. A fit sees each distinct brood once, so it is as quick for any number."""

    counts: Ints
    """(m, K)"""
    weights: Floats
    """(m,) How many parents have each."""


class Law(Protocol):
    """A distribution of the K counts of a parent's children."""

    @property
    def title(self) -> str: ...

    @property
    def parameter_count(self) -> int: ...

    @property
    def mean(self) -> Floats:
        """(K,)"""

    def log_probabilities(self, counts: Ints) -> Floats:
        """(m,) for (m, K)."""

    def sample(self, size: int, random: np.random.Generator) -> Ints:
        """(size, K)"""
