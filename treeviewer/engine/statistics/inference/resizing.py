"""The distances that trees would have at other sizes."""

from collections.abc import Callable, Sequence

import numpy as np

from treeviewer.engine.spaces.metrics import space
from treeviewer.model.arrays import Floats
from treeviewer.model.editing import moved
from treeviewer.model.tree import Tree


def resized_distances(
    trees: Sequence[Tree], distances: Floats, factors: Floats, metric: str, measure: Callable[[list[Tree]], Floats]
) -> Floats:
    """(n, n) With each tree scaled by its factor. In general that takes `measure`, which finds distances anew.

    Where branches are vectors it takes no new search: d² = |A|² + |B|² - gain, and scaling A by a and B by b multiplies
    the gain of every matching by ab.
    """
    if not hasattr(space(metric), "attributes"):
        return measure([moved(tree, np.diag([own, own, own, 1])) for tree, own in zip(trees, factors, strict=True)])
    squares = np.array([(space(metric).attributes(tree) ** 2).sum() for tree in trees])
    gains = np.add.outer(squares, squares) - distances**2
    scaled = factors**2 * squares
    return np.sqrt((np.add.outer(scaled, scaled) - np.outer(factors, factors) * gains).clip(0))
