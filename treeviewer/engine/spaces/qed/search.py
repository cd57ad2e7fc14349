"""A good matching between two large trees, by dynamic programming over pairs of nodes.

QED² = |A|² + |B|² - gain. With c a child of u and d a child of v, the best gains obey

    subtree[u, v] = max(max(2<x_u, y_v>, 0) + forest[u, v], subtree[c, v], subtree[u, d])
    forest[u, v]  = max(pairing(F, G) - 2 |collapsed(F)| |collapsed(G)|, forest[c, v], forest[u, d])

over the frontiers F of u and G of v, where `pairing` assigns their members by `subtree`. The loss term is that
of one transition of all the collapsed branches together. The true loss is never greater.
"""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.jit import kernel, subroutine
from treeviewer.engine.spaces.assignment import best_pairing
from treeviewer.engine.spaces.qed.frontiers import Frontiers, spread_frontier
from treeviewer.engine.spaces.qed.programs import Programs, programs_up_to
from treeviewer.engine.spaces.qed.shape import Shape
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress

# `choices` holds (frontier of B) * _PER_FORK + (rank of A's frontier among its fork's), or one of these.
_SKIP, _CHILDREN, _SPREAD = -1, -2, -3
_PER_FORK = 256
_WIDEST_SPREAD = 64
_LANES = 256  # problems solved at once; their values stay in the first-level cache
_RECENT_ROWS = 48
_WORK_BETWEEN_REPORTS = 2_000_000  # pairs of frontiers

_index = np.uint64  # an unsigned index needs no test for wrapping, which lets a loop be vectorised


class Side(NamedTuple):
    shape: Shape
    frontiers: Frontiers


class _Tables(NamedTuple):
    subtree: Floats
    """(nodes of A, nodes of B)"""
    forest: Floats
    """(forks of A, forks of B)"""
    choices: Ints
    """(forks of A, forks of B)"""
    scale: float
    """Gains are multiplied by this, to keep them within the range of float32 in any unit."""
    ordered: bool


class _Gathered(NamedTuple):
    """Recently used rows of `subtree`, rearranged as B's `columns`. Slot 0 stays zero."""

    rows: Floats
    node_in: Ints
    last_used: Ints
    slot_of: Ints


def good_matching(a: Side, b: Side, ordered: bool, progress: Progress) -> Ints:
    """Each node of A's partner in B, or -1."""
    nodes, forks = ((len(a.shape.parents), len(b.shape.parents)), (len(a.frontiers.forks), len(b.frontiers.forks)))
    scale = 1 / max(a.shape.weights[0] + b.shape.weights[0], 1e-300)
    tables = _Tables(
        np.empty(nodes, np.float32), np.empty(forks, np.float32), np.empty(forks, np.int32), scale, ordered
    )
    programs = programs_up_to(a.frontiers.members.shape[1], ordered)
    attributes_b = np.ascontiguousarray(b.shape.attributes.T * np.sqrt(scale), np.float32)
    work = len(a.frontiers.owners) * len(b.frontiers.owners) + nodes[0] * nodes[1]
    rows_at_once = max(16, nodes[0] * _WORK_BETWEEN_REPORTS // work)
    for stop in range(nodes[0], 0, -rows_at_once):
        progress(nodes[0] - stop, nodes[0])
        _fill_rows(a, b, attributes_b, programs, tables, max(stop - rows_at_once, 0), stop)
    return _trace_back(a, b, tables)


@kernel
def _fill_rows(
    a: Side, b: Side, attributes_b: Floats, programs: Programs, tables: _Tables, start: int, stop: int
) -> None:
    gathered = _Gathered(
        np.empty((_RECENT_ROWS, len(b.frontiers.columns)), np.float32),
        np.full(_RECENT_ROWS, 0),
        np.full(_RECENT_ROWS, 0),
        np.full(len(a.shape.parents), 0),
    )
    gathered.rows[0].fill(0)
    values = np.zeros(programs.value_count * _LANES, np.float32)
    losses = np.empty(len(b.frontiers.owners), np.float32)
    for frontier in range(len(losses)):
        losses[frontier] = 2 * np.sqrt(tables.scale) * b.frontiers.collapsed[frontier]
    for u in range(stop - 1, start - 1, -1):
        fork = a.frontiers.fork_of[u]
        if fork >= 0:
            tables.forest[fork].fill(0)
            tables.choices[fork].fill(_SKIP)
            _pair_frontiers(a.frontiers, b.frontiers, programs, tables, gathered, values, losses, fork)
            _pair_wide_forks(a, b, tables, fork)
            _skip_forks(a, b, tables, fork)
        _fill_subtree_row(a, b, attributes_b, tables, u)


@subroutine
def _pair_frontiers(
    a: Frontiers,
    b: Frontiers,
    programs: Programs,
    tables: _Tables,
    gathered: _Gathered,
    values: Floats,
    losses: Floats,
    fork: int,
) -> None:
    """Pair each frontier of one fork of A with every frontier of B."""
    best, best_rank = np.zeros(len(losses), np.float32), np.zeros(len(losses), np.int32)
    steps, rows = programs.steps, gathered.rows.reshape(-1)
    row_starts = np.full(programs.stride, 0)  # the last, which row -1 reads, stays at the slot of zeros
    for turn in range(a.owner_offsets[fork], a.owner_offsets[fork + 1]):
        frontier, rank = a.by_owner[turn], np.int32(turn - a.owner_offsets[fork])
        collapsed = np.float32(np.sqrt(tables.scale) * a.collapsed[frontier])
        for place in range(a.sizes[frontier]):
            slot = _gather(gathered, tables.subtree, b.columns, a.members[frontier, place])
            row_starts[place] = slot * len(b.columns)
        for size in range(1, programs.stride):
            program = a.sizes[frontier] * programs.stride + size
            first, count = b.size_offsets[size], b.size_offsets[size + 1] - b.size_offsets[size]
            for block in range(0, count, _LANES):
                lanes, target = _index(min(_LANES, count - block)), _index(0)
                for step in range(programs.offsets[program], programs.offsets[program + 1]):
                    fresh = target != _index(steps[step, 0] * _LANES)
                    target, source = _index(steps[step, 0] * _LANES), _index(steps[step, 1] * _LANES)
                    gain = _index(row_starts[steps[step, 2]] + b.column_offsets[size] + steps[step, 3] * count + block)
                    if fresh:
                        for lane in range(lanes):
                            values[target + lane] = values[source + lane] + rows[gain + lane]
                    else:
                        for lane in range(lanes):
                            total = values[source + lane] + rows[gain + lane]
                            values[target + lane] = total if total > values[target + lane] else values[target + lane]
                for lane in range(lanes):
                    other = _index(first + block) + lane
                    net = values[target + lane] - collapsed * losses[other]
                    best_rank[other] = rank if net > best[other] else best_rank[other]
                    best[other] = max(net, best[other])
    forest, choices = tables.forest[fork], tables.choices[fork]
    for theirs in range(len(best)):
        owner = _index(b.owners[theirs])
        choices[owner] = theirs * _PER_FORK + best_rank[theirs] if best[theirs] > forest[owner] else choices[owner]
        forest[owner] = max(best[theirs], forest[owner])


@subroutine
def _gather(gathered: _Gathered, subtree: Floats, columns: Ints, node: int) -> int:
    """The slot that holds a node's row, filled in place of the one least recently used if need be."""
    slot = gathered.slot_of[node]
    if gathered.node_in[slot] != node:
        slot = 1
        for other in range(2, _RECENT_ROWS):
            if gathered.last_used[other] < gathered.last_used[slot]:
                slot = other
        gathered.node_in[slot], gathered.slot_of[node] = node, slot
        row, source = gathered.rows[slot], subtree[node]
        for column in range(len(columns)):
            row[column] = source[columns[column]]
    gathered.last_used[0] += 1  # the clock
    gathered.last_used[slot] = gathered.last_used[0]
    return slot


@subroutine
def _pair_wide_forks(a: Side, b: Side, tables: _Tables, fork: int) -> None:
    """Where either fork has more children than a program takes, solve the assignment on its own."""
    widest, degree, degrees_b = a.frontiers.members.shape[1], a.frontiers.degrees[fork], b.frontiers.degrees
    for other in range(len(degrees_b)):
        if max(degree, degrees_b[other]) > widest:
            for choice in range(_SPREAD, _CHILDREN + 1):
                members_a, members_b = _chosen_members(a, b, fork, other, choice)
                total = _pair_members(tables, members_a, members_b)[0]
                if total >= tables.forest[fork, other]:
                    tables.forest[fork, other], tables.choices[fork, other] = total, choice
                if len(members_a) == degree and len(members_b) == degrees_b[other]:
                    break  # nothing spread, so these were the children


@subroutine
def _chosen_members(a: Side, b: Side, fork: int, other: int, choice: int) -> tuple[Ints, Ints]:
    if choice >= 0:
        mine = a.frontiers.by_owner[a.frontiers.owner_offsets[fork] + choice % _PER_FORK]
        theirs = choice // _PER_FORK
        return (
            a.frontiers.members[mine, : a.frontiers.sizes[mine]],
            b.frontiers.members[theirs, : b.frontiers.sizes[theirs]],
        )
    # Only the narrower fork spreads, and what collapses on one side alone crosses nothing.
    wanted = min(max(a.frontiers.degrees[fork], b.frontiers.degrees[other]), _WIDEST_SPREAD) * (choice == _SPREAD)
    return (
        spread_frontier(a.shape, a.frontiers.forks[fork], wanted, a.frontiers.most_children),
        spread_frontier(b.shape, b.frontiers.forks[other], wanted, b.frontiers.most_children),
    )


@subroutine
def _pair_members(tables: _Tables, members_a: Ints, members_b: Ints) -> tuple[float, Ints]:
    gains = np.zeros((len(members_a), len(members_b)))
    for row, u in enumerate(members_a):
        for column, v in enumerate(members_b):
            gains[row, column] = tables.subtree[u, v]
    return best_pairing(gains, tables.ordered)


@subroutine
def _skip_forks(a: Side, b: Side, tables: _Tables, fork: int) -> None:
    forest, choices = tables.forest[fork], tables.choices[fork]
    u = a.frontiers.forks[fork]
    child = u + 1
    while child < a.shape.stops[u]:
        if a.frontiers.fork_of[child] >= 0:
            below = tables.forest[a.frontiers.fork_of[child]]
            for other in range(len(forest)):
                choices[other] = _SKIP if below[other] > forest[other] else choices[other]
                forest[other] = max(below[other], forest[other])
        child = a.shape.stops[child]
    forks, fork_of, parents = b.frontiers.forks, b.frontiers.fork_of, b.shape.parents
    for other in range(len(forest) - 1, 0, -1):
        above = fork_of[parents[forks[other]]]
        choices[above] = _SKIP if forest[other] > forest[above] else choices[above]
        forest[above] = max(forest[other], forest[above])


@subroutine
def _fill_subtree_row(a: Side, b: Side, attributes_b: Floats, tables: _Tables, u: int) -> None:
    row = tables.subtree[u]
    row.fill(0)
    for axis in range(len(attributes_b)):
        weight = np.float32(2 * np.sqrt(tables.scale) * a.shape.attributes[u, axis])
        for v in range(len(row)):
            row[v] += weight * attributes_b[axis, v]
    for v in range(len(row)):
        row[v] = max(row[v], np.float32(0))
    if a.frontiers.fork_of[u] >= 0:
        forest, forks = tables.forest[a.frontiers.fork_of[u]], b.frontiers.forks
        for other in range(len(forks)):
            row[_index(forks[other])] += forest[other]
    child = u + 1
    while child < a.shape.stops[u]:
        below = tables.subtree[child]
        for v in range(len(row)):
            row[v] = max(row[v], below[v])
        child = a.shape.stops[child]
    parents = b.shape.parents
    for v in range(len(row) - 1, 0, -1):
        row[_index(parents[v])] = max(row[_index(parents[v])], row[v])


@kernel
def _trace_back(a: Side, b: Side, tables: _Tables) -> Ints:
    partners = np.full(len(a.shape.parents), -1)
    partners[0] = 0
    pending = np.full((len(partners), 2), 0)  # pairs of nodes whose forests are still to be matched
    waiting = 1
    while waiting:
        waiting -= 1
        fork, other = _forks_that_pair(a, b, tables, pending[waiting, 0], pending[waiting, 1])
        if fork < 0:
            continue
        members_a, members_b = _chosen_members(a, b, fork, other, np.int64(tables.choices[fork, other]))  # type: ignore[arg-type]
        column_of = _pair_members(tables, members_a, members_b)[1]
        for row, column in enumerate(column_of):
            if column >= 0:
                u, v = _nodes_that_pair(a, b, tables, members_a[row], members_b[column])
                if branch_gain(a.shape, b.shape, u, v) > 0:
                    partners[u] = v
                pending[waiting, 0], pending[waiting, 1] = u, v
                waiting += 1
    return partners


@subroutine
def branch_gain(a: Shape, b: Shape, u: int, v: int) -> float:
    """What matching two branches saves on shrinking one and growing the other."""
    gain = 0.0
    for axis in range(a.attributes.shape[1]):
        gain += 2 * a.attributes[u, axis] * b.attributes[v, axis]
    return gain


@subroutine
def _forest_gain(a: Side, b: Side, tables: _Tables, u: int, v: int) -> float:
    fork, other = a.frontiers.fork_of[u], b.frontiers.fork_of[v]
    return tables.forest[fork, other] if min(fork, other) >= 0 else 0.0


@subroutine
def _forks_that_pair(a: Side, b: Side, tables: _Tables, u: int, v: int) -> tuple[int, int]:
    """Follow the skips of `forest[u, v]` down to the forks whose frontiers are paired; -1 if none are."""
    gain = _forest_gain(a, b, tables, u, v)
    while gain > 0:
        fork, other = a.frontiers.fork_of[u], b.frontiers.fork_of[v]
        if tables.choices[fork, other] != _SKIP:
            return fork, other
        child = u + 1
        while child < a.shape.stops[u] and _forest_gain(a, b, tables, child, v) < gain:
            child = a.shape.stops[child]
        if child < a.shape.stops[u]:
            u = child
        else:
            v += 1
            while _forest_gain(a, b, tables, u, v) < gain:
                v = b.shape.stops[v]
    return -1, -1


@subroutine
def _nodes_that_pair(a: Side, b: Side, tables: _Tables, u: int, v: int) -> tuple[int, int]:
    """Follow the skips of `subtree[u, v]` down to the nodes that face each other."""
    while True:
        best = tables.scale * max(branch_gain(a.shape, b.shape, u, v), 0.0) + _forest_gain(a, b, tables, u, v)
        next_u, next_v = u, v
        child = u + 1
        while child < a.shape.stops[u]:
            if tables.subtree[child, v] > best:
                best, next_u = tables.subtree[child, v], child
            child = a.shape.stops[child]
        child = v + 1
        while child < b.shape.stops[v]:
            if tables.subtree[u, child] > best:
                best, next_u, next_v = tables.subtree[u, child], u, child
            child = b.shape.stops[child]
        if next_u == u and next_v == v:
            return u, v
        u, v = next_u, next_v
