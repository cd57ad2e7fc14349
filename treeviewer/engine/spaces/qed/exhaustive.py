"""The best of all matchings between two small trees, by branch and bound."""

import numpy as np

from treeviewer.engine.jit import kernel, subroutine
from treeviewer.engine.spaces.assignment import best_pairing
from treeviewer.engine.spaces.qed.crossings import crossing_loss
from treeviewer.engine.spaces.qed.search import branch_gain
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.model.arrays import Floats, Ints

_UNRELATED, _SAME, _ABOVE, _BELOW, _LEFT, _RIGHT = range(6)


def best_matching(a: Shape, b: Shape, ordered: bool, start: Ints, budget: int) -> tuple[Ints, bool]:
    """Improve on the matching `start`. Says also whether the search ended within `budget` steps."""
    heaviest_first = 1 + np.argsort(-a.squares[1:], kind="stable")
    return _branch_and_bound(a, b, _relations(a, ordered), _relations(b, ordered), heaviest_first, start, budget)


def _relations(shape: Shape, ordered: bool) -> Ints:
    """How each node lies to each other. A matching is valid exactly when it preserves this."""
    nodes = np.arange(len(shape.parents))
    earlier = nodes[:, None] < nodes
    above = earlier & (nodes < shape.stops[:, None])
    relations = np.where(earlier, _LEFT, _RIGHT) if ordered else np.full(above.shape, _UNRELATED)
    relations[above], relations[above.T], relations[nodes, nodes] = _ABOVE, _BELOW, _SAME
    return relations


@kernel
def _branch_and_bound(
    a: Shape, b: Shape, relations_a: Ints, relations_b: Ints, order: Ints, start: Ints, budget: int
) -> tuple[Ints, bool]:
    """Decide the nodes of A one by one, in `order`.

    More matches never lessen the crossing loss, so the gain so far, less its loss, plus the best assignment of
    the pairs still open, bounds every completion. A pair without gain is never needed.
    """
    depth_count, size_b = len(order), len(b.parents)
    open_gains = np.zeros((depth_count + 1, depth_count, size_b))  # [depth, place in order, node of B]
    best, best_gain = start.copy(), -crossing_loss(a, b, start)[0]
    for place, u in enumerate(order):
        best_gain += branch_gain(a, b, u, start[u]) if start[u] >= 0 else 0.0
        for v in range(size_b):
            open_gains[0, place, v] = max(branch_gain(a, b, u, v), 0.0)
    tolerance = 1e-15 * (a.weights[0] + b.weights[0])
    partners = np.full(len(a.parents), -1)
    partners[0] = 0
    gains, losses = np.zeros(depth_count + 1), np.zeros(depth_count + 1)
    exhausted = np.zeros(depth_count + 1, np.bool_)
    depth = 0
    while depth >= 0:
        if depth == depth_count or exhausted[depth]:
            exhausted[depth] = False
            depth -= 1
            continue
        budget -= 1
        if budget < 0:
            return best, False
        u, v = order[depth], _take_greatest(open_gains[depth, depth])
        partners[u], exhausted[depth] = v, v < 0  # leaving u unmatched is tried last
        gain, loss = gains[depth] + (branch_gain(a, b, u, v) if v >= 0 else 0.0), losses[depth]
        hope = _narrow(open_gains, depth, order, relations_a[u], relations_b, v)
        if gain - loss + hope <= best_gain + tolerance:
            continue
        if v >= 0:
            loss = crossing_loss(a, b, partners)[0]
        if gain - loss > best_gain + tolerance:
            best, best_gain = partners.copy(), gain - loss
        if gain - loss + hope > best_gain + tolerance:
            # A literal False would have numba compile the pairing a second time.
            hope = best_pairing(open_gains[depth + 1, depth + 1 :], np.bool_(False))[0]  # type: ignore[arg-type]
        if gain - loss + hope > best_gain + tolerance:
            depth += 1
            gains[depth], losses[depth] = gain, loss
    return best, True


@subroutine
def _take_greatest(gains: Floats) -> int:
    """Strike out the greatest gain and return its place; -1 when none is left."""
    best = 0
    for place in range(len(gains)):
        if gains[place] > gains[best]:
            best = place
    if gains[best] <= 0:
        return -1
    gains[best] = 0
    return best


@subroutine
def _narrow(open_gains: Floats, depth: int, order: Ints, relations_of_u: Ints, relations_b: Ints, v: int) -> float:
    """Pass on the pairs that agree with matching u to v, and return the sum of each later node's best."""
    hope = 0.0
    for place in range(depth + 1, len(order)):
        greatest = 0.0
        for other in range(open_gains.shape[2]):
            agrees = v < 0 or relations_b[v, other] == relations_of_u[order[place]]
            open_gains[depth + 1, place, other] = open_gains[depth, place, other] if agrees else 0.0
            greatest = max(greatest, open_gains[depth + 1, place, other])
        hope += greatest
    return hope
