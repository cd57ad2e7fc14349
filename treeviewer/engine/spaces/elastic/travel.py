"""How far the mass of two trees travels on the path between them."""

from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine


class Nodes(NamedTuple):
    """Of one tree, in preorder."""

    parents: Ints
    masses: Floats
    places: Floats
    """Where each ends, in mass."""
    spans: Floats
    """(nodes, 3) From its start to its end."""


class Unmatched(NamedTuple):
    """For each node; 0 for a matched one."""

    masses: Floats
    moves: Floats
    """(nodes, 3) Of its middle."""


def mean_square_travel(matched: Floats, moves: Floats, of_a: Unmatched, of_b: Unmatched) -> float:
    """From the mean mass of each matched run on its way, and the (k, landmarks, 3) moves along it.

    A shift of the whole tree is free. What fades has a third of its mass on average.
    """
    parts = moves.shape[1] - 1
    weights = np.concatenate([np.repeat(matched / parts, parts), of_a.masses / 3, of_b.masses / 3])
    middles = np.vstack([(moves[:, 1:] + moves[:, :-1]).reshape(-1, 3) / 2, of_a.moves, -of_b.moves])
    total = weights.sum() or 1
    within_parts = matched @ np.square(np.diff(moves, axis=1)).sum(axis=(1, 2)) / (12 * parts)
    return float(weights @ np.square(middles - weights @ middles / total).sum(axis=1) + within_parts) / total


@kernel
def unmatched(nodes: Nodes, firsts: Ints, lasts: Ints, moves: Floats, root_move: Floats) -> Unmatched:
    """A subtree with no match is carried by the fork that it hangs from, and a node above a match closes up."""
    count = len(nodes.parents)
    masses, ends, middles = nodes.masses.copy(), np.zeros((count, 3)), np.zeros((count, 3))
    is_matched, closes = np.full(count, 0), np.full(count, 0)
    for run in range(len(firsts)):
        node, end = lasts[run], nodes.places[lasts[run]]
        mass = end - nodes.places[firsts[run]] + nodes.masses[firsts[run]]
        while node >= firsts[run]:
            _interpolate(moves[run], 1 - (end - nodes.places[node]) / mass, ends[node])
            masses[node], is_matched[node], node = 0, 1, nodes.parents[node]
        closes[node] = 1
    for node in range(count - 1, 0, -1):
        closes[nodes.parents[node]] |= closes[node]
    for axis in range(3):
        ends[0, axis] = root_move[axis]
        for node in range(1, count):
            if not is_matched[node]:
                start, closing = ends[nodes.parents[node], axis], closes[node] * nodes.spans[node, axis]
                middles[node, axis], ends[node, axis] = start - closing / 2, start - closing
    return Unmatched(masses, middles)


@subroutine
def _interpolate(moves: Floats, share: float, move: Floats) -> None:
    along = (len(moves) - 1) * min(max(share, 0.0), 1.0)
    part = min(int(along), len(moves) - 2)
    for axis in range(3):
        move[axis] = moves[part, axis] + (along - part) * (moves[part + 1, axis] - moves[part, axis])
