"""A tree that stands for a set of trees."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Centre:
    tree: Tree
    distances: Floats
    """(n,) From the centre to each tree."""
    weights: Floats
    """(n,) They sum to 1."""
    partners: Ints | None
    """(n, branches) The branch of each tree that matches each branch of the centre, or -1.

    None in a space that matches no branches.
    """
    converged: bool
    exact: bool
    """Every distance is proven shortest, and none a mere upper bound."""
    sought_among: int = 0
    """If it is approximate, the number of trees in the sample that it was sought in. The distances are to all."""

    def __repr__(self) -> str:
        sampled = ", approximate" * bool(self.sought_among)
        return f"<Centre {self.tree.name!r}: {len(self.tree)} branches, variance {self.variance:.6g}{sampled}>"

    @property
    def variance(self) -> float:
        """The mean squared distance."""
        return float(np.dot(self.weights, self.distances**2))

    @property
    def mean_distance(self) -> float:
        return float(np.dot(self.weights, self.distances))

    @property
    def radius(self) -> float:
        """The distance to the farthest tree that has any weight."""
        return float(self.distances[self.weights > 0].max())


Watch = Callable[[Centre], None]
"""Called with each state that is better than those before it."""
