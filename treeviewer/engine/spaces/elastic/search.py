"""The search of plain QED (see `qed.search`), in which a run of A may face a run of B.

With r running over the runs that start at u, and s over those that start at v, only one term changes:

    subtree[u, v] = max(max(gain(r, s), 0) + forest[end of r, end of s], subtree[c, v], subtree[u, d])
"""

from typing import cast

import numpy as np

from treeviewer.engine.spaces.elastic.runs import Outline, Runs
from treeviewer.engine.spaces.qed.backtrack import better_below, facing_members, forest_gain
from treeviewer.engine.spaces.qed.programs import Programs, programs_up_to
from treeviewer.engine.spaces.qed.search import blocks_of_rows, empty_tables
from treeviewer.engine.spaces.qed.sweep import fill_forest_row, skip_nodes, workspace
from treeviewer.engine.spaces.qed.tables import Side, Tables
from treeviewer.model.arrays import Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import inlined, kernel, subroutine

_ZERO, _TWO = cast(float, np.float32(0)), cast(float, np.float32(2))  # a plain number would make the sums float64


def matched_runs(a: Outline, b: Outline, ordered: bool, progress: Progress) -> Ints:
    """(k, 2) The runs of A and of B that turn into each other."""
    # The runs' norms are shares of their trees', so gains come in units of |A||B|.
    tables = empty_tables(a.side, b.side, 1 / max(a.masses.norm * b.masses.norm, 1e-300), ordered)
    programs = programs_up_to(a.side.frontiers.members.shape[1], ordered)
    for start, stop in blocks_of_rows(a.side, b.side, progress):
        _fill_rows(a.side, b.side, a.runs, b.runs, programs, tables, start, stop)
    inlets = int(a.has_inlet and b.has_inlet)
    return _trace_back(a.side, b.side, a.runs, b.runs, tables, inlets)[1 - inlets :]


@inlined
def _gain(product: float, norms: float, x: float, y: float, z: float) -> float:
    """2<r, s>, less an estimate of what it costs to travel between their centres."""
    gain = _TWO * product - norms * (x * x + y * y + z * z)
    return gain if gain > _ZERO else _ZERO


@kernel
def _fill_rows(
    a: Side, b: Side, of_a: Runs, of_b: Runs, programs: Programs, tables: Tables, start: int, stop: int
) -> None:
    room = workspace(a, b, programs, tables)
    vectors, norms, centres, forks = of_b.vectors, of_b.norms, of_b.centres, of_b.forks
    gains, best = np.empty(len(norms), np.float32), np.empty(len(norms), np.float32)
    below = np.zeros(len(b.frontiers.forks) + 1, np.float32)
    for u in range(stop - 1, start - 1, -1):
        fill_forest_row(a, b, programs, tables, room, u)
        best.fill(0)
        for run in range(of_a.offsets[u], of_a.offsets[u + 1]):
            gains.fill(0)
            for axis in range(0, len(vectors), 3):
                x, y, z = of_a.vectors[axis, run], of_a.vectors[axis + 1, run], of_a.vectors[axis + 2, run]
                xs, ys, zs = vectors[axis], vectors[axis + 1], vectors[axis + 2]
                for other in range(len(gains)):
                    gains[other] += x * xs[other] + y * ys[other] + z * zs[other]
            norm, x, y, z = of_a.norms[run], of_a.centres[0, run], of_a.centres[1, run], of_a.centres[2, run]
            xs, ys, zs = centres[0], centres[1], centres[2]
            for other in range(len(gains)):
                gains[other] = _gain(gains[other], norm * norms[other], x - xs[other], y - ys[other], z - zs[other])
            if of_a.forks[run] < len(tables.forest):
                forest = tables.forest[of_a.forks[run]]
                for fork in range(len(forest)):
                    below[fork] = forest[fork]
                for other in range(len(gains)):
                    gains[other] += below[np.uint64(forks[other])]
            for other in range(len(gains)):
                best[other] = gains[other] if gains[other] > best[other] else best[other]
        row, firsts = tables.subtree[u], of_b.firsts
        row.fill(0)
        for other in range(len(best)):
            row[np.uint64(firsts[other])] = max(row[np.uint64(firsts[other])], best[other])
        skip_nodes(a, b, tables, u)


@kernel
def _trace_back(a: Side, b: Side, of_a: Runs, of_b: Runs, tables: Tables, top: int) -> Ints:
    """Pairs of runs, each before those below it, from the pair (`top`, `top`) on. Some may have no gain."""
    pairs, count, done = np.full((len(a.shape.parents), 2), top), 1, 0
    while done < count:
        facing = facing_members(a, b, tables, of_a.lasts[pairs[done, 0]], of_b.lasts[pairs[done, 1]])
        for pair in range(len(facing)):
            pairs[count, 0], pairs[count, 1] = _runs_that_pair(
                a, b, of_a, of_b, tables, facing[pair, 0], facing[pair, 1]
            )
            count += 1
        done += 1
    return pairs[:count]


@subroutine
def _runs_that_pair(a: Side, b: Side, of_a: Runs, of_b: Runs, tables: Tables, u: int, v: int) -> tuple[int, int]:
    """Follow the skips of `subtree[u, v]` down to the runs that face each other."""
    while True:
        best, chosen = -1.0, (0, 0)
        for run in range(of_a.offsets[u], of_a.offsets[u + 1]):
            for other in range(of_b.offsets[v], of_b.offsets[v + 1]):
                gain = _gain_between(of_a, run, of_b, other)
                gain += forest_gain(a, b, tables, of_a.lasts[run], of_b.lasts[other])
                if gain > best:
                    best, chosen = gain, (run, other)
        next_u, next_v = better_below(a, b, tables, u, v, best)
        if next_u == u and next_v == v:
            return chosen
        u, v = next_u, next_v


@inlined
def _gain_between(a: Runs, run: int, b: Runs, other: int) -> float:
    product = _ZERO
    for axis in range(len(a.vectors)):
        product += a.vectors[axis, run] * b.vectors[axis, other]
    x, y = a.centres[0, run] - b.centres[0, other], a.centres[1, run] - b.centres[1, other]
    return _gain(product, a.norms[run] * b.norms[other], x, y, a.centres[2, run] - b.centres[2, other])
