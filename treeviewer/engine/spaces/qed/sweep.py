"""Filling the tables of the search, a node of A at a time, against all of B at once."""

from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.qed.frontiers import Frontiers, spread_frontier
from treeviewer.engine.spaces.qed.programs import VALUE, Programs
from treeviewer.engine.spaces.qed.tables import (
    CHILDREN,
    PER_FORK,
    SKIP,
    SPREAD,
    Side,
    Tables,
    members_wanted,
    pair_members,
)
from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel, subroutine

_LANES = 256  # problems solved at once; their values stay in the first-level cache
_RECENT_ROWS = 48

_index = np.uint64  # an unsigned index needs no test for wrapping, which lets a loop be vectorised


class _Gathered(NamedTuple):
    """Recently used rows of `subtree`, rearranged as B's `columns`. Slot 0 stays zero."""

    rows: Floats
    node_in: Ints
    last_used: Ints
    slot_of: Ints


class Workspace(NamedTuple):
    values: Floats
    """The programs' values and then the gathered rows share an array, so that an operand may be either."""
    gathered: _Gathered
    losses: Floats
    """Twice the norm that collapses in each frontier of B."""


@kernel
def fill_rows(
    a: Side, b: Side, attributes_b: Floats, programs: Programs, tables: Tables, start: int, stop: int
) -> None:
    room = workspace(a, b, programs, tables)
    for u in range(stop - 1, start - 1, -1):
        fill_forest_row(a, b, programs, tables, room, u)
        _match_node(a, b, attributes_b, tables, u)
        skip_nodes(a, b, tables, u)


@subroutine
def workspace(a: Side, b: Side, programs: Programs, tables: Tables) -> Workspace:
    first_row = programs.value_count * _LANES
    values = np.empty(first_row + _RECENT_ROWS * len(b.frontiers.columns), np.float32)
    gathered = _Gathered(
        values[first_row:].reshape(_RECENT_ROWS, len(b.frontiers.columns)),
        np.full(_RECENT_ROWS, 0),
        np.full(_RECENT_ROWS, 0),
        np.full(len(a.shape.parents), 0),
    )
    gathered.rows[0].fill(0)
    losses = np.empty(len(b.frontiers.owners), np.float32)
    for frontier in range(len(losses)):
        losses[frontier] = 2 * np.sqrt(tables.scale) * b.frontiers.collapsed[frontier]
    return Workspace(values, gathered, losses)


@subroutine
def fill_forest_row(a: Side, b: Side, programs: Programs, tables: Tables, room: Workspace, u: int) -> None:
    fork = a.frontiers.fork_of[u]
    if fork >= 0:
        tables.forest[fork].fill(0)
        tables.choices[fork].fill(SKIP)
        _pair_frontiers(a.frontiers, b.frontiers, programs, tables, room.gathered, room.values, room.losses, fork)
        _pair_wide_forks(a, b, tables, fork)
        _skip_forks(a, b, tables, fork)


@subroutine
def _pair_frontiers(
    a: Frontiers,
    b: Frontiers,
    programs: Programs,
    tables: Tables,
    gathered: _Gathered,
    values: Floats,
    losses: Floats,
    fork: int,
) -> None:
    """Pair each frontier of one fork of A with every frontier of B."""
    best, best_rank = np.zeros(len(losses), np.float32), np.zeros(len(losses), np.int32)
    steps, first_row, at = programs.steps, programs.value_count * _LANES, np.empty(5, np.uint64)
    row_starts = np.full(programs.stride, first_row)  # the last, which row -1 reads, stays at the slot of zeros
    for turn in range(a.owner_offsets[fork], a.owner_offsets[fork + 1]):
        frontier, rank = a.by_owner[turn], np.int32(turn - a.owner_offsets[fork])
        collapsed = np.float32(np.sqrt(tables.scale) * a.collapsed[frontier])
        for place in range(a.sizes[frontier]):
            slot = _gather(gathered, tables.subtree, b.columns, a.members[frontier, place])
            row_starts[place] = first_row + slot * len(b.columns)
        for size in range(1, programs.stride):
            program = a.sizes[frontier] * programs.stride + size
            first, count = b.size_offsets[size], b.size_offsets[size + 1] - b.size_offsets[size]
            for block in range(0, count, _LANES):
                lanes, target = _index(min(_LANES, count - block)), _index(0)
                gains = b.column_offsets[size] + block
                for step in range(programs.offsets[program], programs.offsets[program + 1]):
                    for operand in range(5):
                        row, column = steps[step, operand, 0], steps[step, operand, 1]
                        at[operand] = column * _LANES if row == VALUE else row_starts[row] + gains + column * count
                    fresh, target, p, q, r, s = target != at[0], at[0], at[1], at[2], at[3], at[4]
                    if fresh:
                        for lane in range(lanes):
                            x, y = values[p + lane] + values[q + lane], values[r + lane] + values[s + lane]
                            values[target + lane] = x if x > y else y
                    else:
                        for lane in range(lanes):
                            x, y = values[p + lane] + values[q + lane], values[r + lane] + values[s + lane]
                            x = x if x > y else y
                            values[target + lane] = x if x > values[target + lane] else values[target + lane]
                for lane in range(lanes):
                    other = _index(first + block) + lane
                    net = values[target + lane] - collapsed * losses[other]
                    best_rank[other] = rank if net > best[other] else best_rank[other]
                    best[other] = max(net, best[other])
    forest, choices = tables.forest[fork], tables.choices[fork]
    for theirs in range(len(best)):
        owner = _index(b.owners[theirs])
        choices[owner] = theirs * PER_FORK + best_rank[theirs] if best[theirs] > forest[owner] else choices[owner]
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
def _pair_wide_forks(a: Side, b: Side, tables: Tables, fork: int) -> None:
    """Where either fork has more children than a program takes, solve the assignment on its own."""
    widest, degree, degrees_b = a.frontiers.members.shape[1], a.frontiers.degrees[fork], b.frontiers.degrees
    if max(degree, b.frontiers.most_children) <= widest:
        return
    # Unpacked once: handing the bundles to each call would cost more than the assignments.
    subtree, forest, choices, ordered = tables.subtree, tables.forest[fork], tables.choices[fork], tables.ordered
    shape_a, u, most_a = a.shape, a.frontiers.forks[fork], a.frontiers.most_children
    shape_b, forks_b, most_b = b.shape, b.frontiers.forks, b.frontiers.most_children
    children = spread_frontier(shape_a, u, 0, most_a)
    for other in range(len(degrees_b)):
        if max(degree, degrees_b[other]) <= widest:
            continue
        for choice in range(SPREAD, CHILDREN + 1):
            wanted = members_wanted(degree, degrees_b[other], choice)
            members_a = spread_frontier(shape_a, u, wanted, most_a) if wanted > degree else children
            members_b = spread_frontier(shape_b, forks_b[other], wanted, most_b)
            total = pair_members(subtree, members_a, members_b, ordered)[0]
            if total >= forest[other]:
                forest[other], choices[other] = total, choice
            if len(members_a) == degree and len(members_b) == degrees_b[other]:
                break  # nothing spread, so these were the children


@subroutine
def _skip_forks(a: Side, b: Side, tables: Tables, fork: int) -> None:
    forest, choices = tables.forest[fork], tables.choices[fork]
    u = a.frontiers.forks[fork]
    child = u + 1
    while child < a.shape.stops[u]:
        if a.frontiers.fork_of[child] >= 0:
            below = tables.forest[a.frontiers.fork_of[child]]
            for other in range(len(forest)):
                choices[other] = SKIP if below[other] > forest[other] else choices[other]
                forest[other] = max(below[other], forest[other])
        child = a.shape.stops[child]
    forks, fork_of, parents = b.frontiers.forks, b.frontiers.fork_of, b.shape.parents
    for other in range(len(forest) - 1, 0, -1):
        above = fork_of[parents[forks[other]]]
        choices[above] = SKIP if forest[other] > forest[above] else choices[above]
        forest[above] = max(forest[other], forest[above])


@subroutine
def _match_node(a: Side, b: Side, attributes_b: Floats, tables: Tables, u: int) -> None:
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


@subroutine
def skip_nodes(a: Side, b: Side, tables: Tables, u: int) -> None:
    row, child = tables.subtree[u], u + 1
    while child < a.shape.stops[u]:
        below = tables.subtree[child]
        for v in range(len(row)):
            row[v] = max(row[v], below[v])
        child = a.shape.stops[child]
    parents = b.shape.parents
    for v in range(len(row) - 1, 0, -1):
        row[_index(parents[v])] = max(row[_index(parents[v])], row[v])
