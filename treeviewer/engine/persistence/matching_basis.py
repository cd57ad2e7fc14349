"""The spanning tree of the network simplex method for assignments (an alternating basis).

The nodes are A's points (rows), then B's (columns), then the diagonal, which is the root. Arcs lead from a row to a
column or the root, and from the root to a column. A column hangs from its partner, or from the root if it has none. A
row with a partner hangs by an arc that is not in use, which keeps the method from cycling.

Along an arc of the tree the price falls by the arc's cost. The matching is optimal once no other arc costs less than
the fall in price along it.
"""

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine

PARENT, _CHILD, _NEXT, _PREVIOUS = range(4)
PRICE, _RISE, _DOUBT = range(3)
"""A node's price, how far it lies above its parent's, and a bound on its rounding error."""
_EPSILON = float(np.finfo(float).eps)


@kernel
def star(costs_a: Floats, costs_b: Floats) -> tuple[Ints, Floats]:
    """The (nodes, 4) links and (3, nodes) prices with which every point goes to the diagonal, at these costs."""
    root = len(costs_a) + len(costs_b)
    links, prices = np.full((root + 1, 4), -1), np.zeros((3, root + 1))
    for node in range(root):
        _hang(links, node, root)
        prices[PRICE, node] = prices[_RISE, node] = (
            costs_a[node] if node < len(costs_a) else -costs_b[node - len(costs_a)]
        )
    return links, prices


@subroutine
def pivot(links: Ints, prices: Floats, rows: int, source: int, target: int, cost: float) -> bool:
    """Take an arc into the tree, unless what it would save could be rounding."""
    fall = prices[PRICE, source] - prices[PRICE, target]
    if fall - cost <= prices[_DOUBT, source] + prices[_DOUBT, target] + _EPSILON * abs(fall):
        return False
    node, top = target, -1
    while node != source and links[node, PARENT] >= 0:
        top, node = node if node >= rows else top, links[node, PARENT]
    if node != source and links[source, _CHILD] >= 0:
        # The row keeps its partner, and only hangs elsewhere.
        node, parent, rise, top = source, target, cost, source
    else:
        # The path from the target up to its highest column turns over, so each column on it changes partner.
        node, parent, rise = target, source, -cost
    moved = node
    while parent != top:
        above, turned = links[node, PARENT], -prices[_RISE, node]
        _hang(links, node, parent)
        prices[_RISE, node] = rise
        node, parent, rise = above, node, turned
    _reprice(links, prices, moved)
    return True


@subroutine
def _hang(links: Ints, node: int, parent: int) -> None:
    old, after, before = links[node, PARENT], links[node, _NEXT], links[node, _PREVIOUS]
    if before >= 0:
        links[before, _NEXT] = after
    elif old >= 0:
        links[old, _CHILD] = after
    if after >= 0:
        links[after, _PREVIOUS] = before
    first = links[parent, _CHILD]
    links[node, PARENT], links[node, _NEXT], links[node, _PREVIOUS], links[parent, _CHILD] = parent, first, -1, node
    if first >= 0:
        links[first, _PREVIOUS] = node


@subroutine
def _reprice(links: Ints, prices: Floats, top: int) -> None:
    node = top
    while True:
        parent = links[node, PARENT]
        price = prices[PRICE, node] = prices[PRICE, parent] + prices[_RISE, node]
        prices[_DOUBT, node] = prices[_DOUBT, parent] + _EPSILON * abs(price)
        if links[node, _CHILD] >= 0:
            node = links[node, _CHILD]
            continue
        while node != top and links[node, _NEXT] < 0:
            node = links[node, PARENT]
        if node == top:
            return
        node = links[node, _NEXT]
