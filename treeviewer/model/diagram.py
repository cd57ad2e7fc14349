"""A persistence diagram, of a tree or of an image."""

from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Diagram:
    """Feature i appears at `births[i]` and ends at `deaths[i]`. Both are finite, and either may be the greater."""

    births: Floats
    deaths: Floats

    def __len__(self) -> int:
        return len(self.births)

    @property
    def persistences(self) -> Floats:
        return np.abs(self.births - self.deaths)

    @property
    def points(self) -> Floats:
        """(n, 2) Birth and death."""
        return np.column_stack([self.births, self.deaths])
