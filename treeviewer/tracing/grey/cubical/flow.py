"""Pushing a cycle of a volume uphill, until it hangs on the links of bright saddles.

Cubes that touch in pairs all share a point, so the bright set has the shape of the complex whose edges join neighbours
and whose triangles are all filled. An edge belongs to its lower end. Over the triangles among that voxel's higher
neighbours it slides to one edge for each bright side, and leaves only edges between higher voxels behind.
"""

import itertools
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.runtime.jit import inlined
from treeviewer.tracing.grey.cubical.merging import SIDE, SLOT
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, Whole, dark_side, first_of, touching
from treeviewer.tracing.grey.cubical.relief import STEEPEST, Grid, slot_of


def _cube_edges() -> Ints:
    """(12, 3) The two faces at each edge of a voxel, and the neighbours at each of its two ends."""
    rows = []
    for a, b, along in ((1, 3, 9), (1, 9, 3), (3, 9, 1)):
        for one, other in itertools.product((-a, a), (-b, b)):
            around = sum(1 << CENTRE + step for step in (0, one, other, one + other))
            rows.append((1 << CENTRE + one | 1 << CENTRE + other, around | around << along, around | around >> along))
    return np.array(rows)


_CUBE_EDGES = _cube_edges()


class Slopes(NamedTuple):
    ranks: Ints
    """Each slot's place, from the brightest."""
    links: Ints
    """Those of bright saddles."""
    first_links: Ints
    """For each slot, its first link, or -1."""


class Cycle(NamedTuple):
    ends: Ints
    """For each slot, the set of the higher neighbours to which it has an edge, and `CENTRE` if it is in the heap."""
    heap: Ints
    """Its length, and then slots with their ranks in the upper half."""
    shells: Ints
    """Room to work."""


def empty_cycle(slots: int) -> Cycle:
    return Cycle(np.zeros(slots, np.int32), np.zeros(slots + 2, np.int64), np.empty(27, np.int64))


@inlined
def _push(heap: Ints, key: Whole) -> None:
    heap[0] += 1
    place = heap[0]
    while place > 1 and heap[np.uint64(place >> 1)] < key:
        heap[np.uint64(place)] = heap[np.uint64(place >> 1)]
        place >>= 1
    heap[np.uint64(place)] = key


@inlined
def pop_lowest(cycle: Cycle) -> tuple[int, int]:
    """Takes a slot and its edges, which may have cancelled, from a cycle whose heap is not empty."""
    heap = cycle.heap
    slot, last, place = heap[1] & 0xFFFFFFFF, heap[np.uint64(heap[0])], 1
    heap[0] -= 1
    while 2 * place <= heap[0]:
        child = 2 * place + (heap[np.uint64(2 * place + 1)] > heap[np.uint64(2 * place)])
        if heap[np.uint64(child)] <= last:
            break
        heap[np.uint64(place)], place = heap[np.uint64(child)], child
    heap[np.uint64(place)] = last
    ends, cycle.ends[slot] = cycle.ends[slot] & ~(1 << CENTRE), 0
    return slot, ends


@inlined
def _add_edge(grid: Grid, slopes: Slopes, cycle: Cycle, voxel: Whole, a: int, b: int) -> None:
    """Between two neighbours of a voxel."""
    one, other = slot_of(grid, voxel + grid.steps[np.uint64(a)]), slot_of(grid, voxel + grid.steps[np.uint64(b)])
    keys = np.int64(slopes.ranks[np.uint64(one)]) << 32 | one, np.int64(slopes.ranks[np.uint64(other)]) << 32 | other
    owner, end = np.uint64(max(keys[0], keys[1]) & 0xFFFFFFFF), CENTRE + (b - a if keys[0] > keys[1] else a - b)
    if not cycle.ends[owner]:
        _push(cycle.heap, max(keys[0], keys[1]))
    cycle.ends[owner] = cycle.ends[owner] ^ 1 << end | 1 << CENTRE


@inlined
def add_rim(grid: Grid, slopes: Slopes, cycle: Cycle, cap: Ints) -> None:
    """Adds the cycle of higher neighbours round one dark side of a saddle, which that voxel caps."""
    voxel, higher = np.int64(grid.voxels[cap[SLOT]]), grid.higher[cap[SLOT]] & ALL
    side = dark_side(1 << cap[SIDE], higher)
    for edge in range(len(_CUBE_EDGES)):
        faces = _CUBE_EDGES[edge, 0]
        if side & faces and ~side & faces:
            middle = first_of(higher & _CUBE_EDGES[edge, 1] & _CUBE_EDGES[edge, 2])
            for end in range(1, 3):
                corner = first_of(higher & _CUBE_EDGES[edge, end])
                if corner != middle:
                    _add_edge(grid, slopes, cycle, voxel, corner, middle)


@inlined
def slide(grid: Grid, slopes: Slopes, cycle: Cycle, slot: int, ends: int) -> int:
    """Slides the edges just taken from a slot, and gives the set of the sides on which they stay hanging."""
    voxel, higher = np.int64(grid.voxels[slot]), grid.higher[slot] & ALL
    link = slopes.first_links[slot]
    reached = 1 << np.int64(grid.higher[slot] >> STEEPEST) if link < 0 else higher & -higher
    while 0 <= link < len(slopes.links) and slopes.links[link, SLOT] == slot:
        reached |= 1 << slopes.links[link, SIDE]
        link += 1
    depth = 0
    while ends & ~reached:
        cycle.shells[depth] = reached
        reached = touching(reached) & higher
        depth += 1
    for shell in range(depth - 1, -1, -1):
        inner = cycle.shells[shell]
        while ends & ~inner:
            outer = first_of(ends & ~inner)
            nearer = first_of(touching(1 << outer) & inner)
            ends ^= 1 << outer | 1 << nearer
            _add_edge(grid, slopes, cycle, voxel, outer, nearer)
    return ends
