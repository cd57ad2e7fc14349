"""Reading the matching out of the filled tables."""

import numpy as np

from treeviewer.engine.spaces.qed.crossings import branch_gain
from treeviewer.engine.spaces.qed.tables import (
    SKIP,
    Side,
    Tables,
    chosen_members,
    pair_members,
)
from treeviewer.model.arrays import Ints
from treeviewer.runtime.jit import kernel, subroutine


@kernel
def trace_back(a: Side, b: Side, tables: Tables) -> Ints:
    partners = np.full(len(a.shape.parents), -1)
    partners[0] = 0
    pending = np.full((len(partners), 2), 0)  # pairs of nodes whose forests are still to be matched
    waiting = 1
    while waiting:
        waiting -= 1
        facing = facing_members(a, b, tables, pending[waiting, 0], pending[waiting, 1])
        for pair in range(len(facing)):
            u, v = _nodes_that_pair(a, b, tables, facing[pair, 0], facing[pair, 1])
            if branch_gain(a.shape, b.shape, u, v) > 0:
                partners[u] = v
            pending[waiting, 0], pending[waiting, 1] = u, v
            waiting += 1
    return partners


@subroutine
def facing_members(a: Side, b: Side, tables: Tables, u: int, v: int) -> Ints:
    """(k, 2) The subtrees that `forest[u, v]` assigns to each other."""
    fork, other = _forks_that_pair(a, b, tables, u, v)
    if fork < 0:
        return np.full((0, 2), 0)
    members_a, members_b = chosen_members(a, b, fork, other, np.int64(tables.choices[fork, other]))  # type: ignore[arg-type]
    facing, count = np.full((len(members_a), 2), 0), 0
    for row, column in enumerate(pair_members(tables.subtree, members_a, members_b, tables.ordered)[1]):
        if column >= 0:
            facing[count, 0], facing[count, 1], count = members_a[row], members_b[column], count + 1
    return facing[:count]


@subroutine
def forest_gain(a: Side, b: Side, tables: Tables, u: int, v: int) -> float:
    fork, other = a.frontiers.fork_of[u], b.frontiers.fork_of[v]
    return tables.forest[fork, other] if min(fork, other) >= 0 else 0.0


@subroutine
def _forks_that_pair(a: Side, b: Side, tables: Tables, u: int, v: int) -> tuple[int, int]:
    """Follow the skips of `forest[u, v]` down to the forks whose frontiers are paired; -1 if none are."""
    gain = forest_gain(a, b, tables, u, v)
    while gain > 0:
        fork, other = a.frontiers.fork_of[u], b.frontiers.fork_of[v]
        if tables.choices[fork, other] != SKIP:
            return fork, other
        child = u + 1
        while child < a.shape.stops[u] and forest_gain(a, b, tables, child, v) < gain:
            child = a.shape.stops[child]
        if child < a.shape.stops[u]:
            u = child
        else:
            v += 1
            while forest_gain(a, b, tables, u, v) < gain:
                v = b.shape.stops[v]
    return -1, -1


@subroutine
def _nodes_that_pair(a: Side, b: Side, tables: Tables, u: int, v: int) -> tuple[int, int]:
    """Follow the skips of `subtree[u, v]` down to the nodes that face each other."""
    while True:
        best = tables.scale * max(branch_gain(a.shape, b.shape, u, v), 0.0) + forest_gain(a, b, tables, u, v)
        next_u, next_v = better_below(a, b, tables, u, v, best)
        if next_u == u and next_v == v:
            return u, v
        u, v = next_u, next_v


@subroutine
def better_below(a: Side, b: Side, tables: Tables, u: int, v: int, best: float) -> tuple[int, int]:
    """The skip to a child of either node that gains the most, if that is more than `best`; else the nodes."""
    next_u, next_v, child = u, v, u + 1
    while child < a.shape.stops[u]:
        if tables.subtree[child, v] > best:
            best, next_u = tables.subtree[child, v], child
        child = a.shape.stops[child]
    child = v + 1
    while child < b.shape.stops[v]:
        if tables.subtree[u, child] > best:
            best, next_u, next_v = tables.subtree[u, child], u, child
        child = b.shape.stops[child]
    return next_u, next_v
