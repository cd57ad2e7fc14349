"""The Wasserstein and bottleneck distances between persistence diagrams, with an optimal matching. Both are exact."""

from dataclasses import dataclass
from math import inf

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched

MOST_POINTS = 20_000
"""In each diagram."""
_ORDERS = {
    1: ("1-Wasserstein", "sum of the moves"),
    2: ("2-Wasserstein", "root of the sum of the squared moves"),
    inf: ("bottleneck", "longest move"),
}


@dataclass(frozen=True, eq=False)
class Matching:
    distance: float
    pairs: Ints
    """(k, 2) Rows of (feature of A, feature of B), with -1 for the diagonal. Each feature is in one row, A's first."""
    costs: Floats
    """(k,) How far each row moves its point."""

    def __repr__(self) -> str:
        return f"<Matching: distance {self.distance:.6g}, {(self.pairs >= 0).all(axis=1).sum()} pairs off the diagonal>"


def match(a: Diagram, b: Diagram, order: float = 1, *, progress: Progress = unwatched) -> Matching:
    """Pair the points of two diagrams, with each other or with the diagonal, so that they move least.

    A point moves by the greater of its changes in birth and in death (the L∞ norm), and so by half its persistence to
    reach the diagonal, from either side. The distance is the sum of the moves for `order` 1, the root of the sum of
    their squares for 2, and the longest move for `math.inf`, which is the bottleneck distance.
    """
    if order not in _ORDERS:
        raise TreeviewerError(f"The order of a distance between diagrams is 1, 2 or inf, not {order!r}.")
    check_size(a)
    check_size(b)
    from treeviewer.engine.persistence.matching_bottleneck import least_longest  # loads numba
    from treeviewer.engine.persistence.matching_points import moves, points_of
    from treeviewer.engine.persistence.matching_wasserstein import least_sum

    (places_a, first), (places_b, second) = points_of(a), points_of(b)
    partners = least_longest(first, second, progress) if order == inf else least_sum(first, second, order, progress)
    pairs, costs = moves(first, second, partners, places_a, places_b)
    return Matching(float(costs.max(initial=0) if order == inf else (costs**order).sum() ** (1 / order)), pairs, costs)


def matching_method(order: float) -> str:
    """As text for a paper."""
    name, total = _ORDERS[order]
    return (
        f"The diagrams were compared by the exact {name} distance: the least possible {total} when their points are "
        "matched to each other or to the diagonal, with the L∞ norm in the plane."
    )


def check_size(diagram: Diagram, owner: str = "One") -> None:
    if len(diagram) > MOST_POINTS:
        raise TreeviewerError(
            f"Diagrams of up to {MOST_POINTS:,} points can be matched. {owner} has {len(diagram):,}; simplify it first."
        )
