"""How bright components merge as the level falls, and dark ones as it rises.

Only a voxel whose higher (or lower) neighbours fall into several sides can join components. Each side is followed to
an extremum, and the elder rule runs on that small graph.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import bare_kernel, inlined, kernel
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, FACES, Whole, count_of, first_of, sides_of
from treeviewer.tracing.grey.cubical.ordering import brightest_first
from treeviewer.tracing.grey.cubical.relief import STEEPEST, Grid, Relief, is_set, slot_of

_CHUNK = 1 << 19
_MEMO_BITS, _SCRAMBLE = 12, 0x9E3779B1
_IN_ROW = 0b101 << CENTRE - 1
"""Any lower face leads down, and these stay in the cache."""
SLOT, SIDE, FIRST_NODE, NODE = range(4)
"""A link's columns: its saddle, the neighbour that begins its side, and the nodes of the first side and of that one."""


class Merges(NamedTuple):
    """Nodes are numbered eldest first. Dark ones begin with the runs of voxels that do not count, 0 being outside."""

    runs: Ints
    """The first voxel of each run."""
    extrema: Ints
    """The slots of the other nodes."""
    links: Ints
    """(n, 4) In the order of the sweep."""
    ends: Ints
    """For each node, the link at which it dies. -1 if it never does, and -2 if it only continues another run."""
    elders: Ints
    """For each node, the one that it dies into."""


def chunks(count: int, progress: Progress, size: int) -> Iterator[slice]:
    for start in range(0, max(count, 1), size):
        progress(start, max(count, 1))
        yield slice(start, min(start + size, count))


def merges_of(relief: Relief, progress: Progress, *, dark: bool) -> Merges:
    grid, faces, direction = relief.grid, FACES[relief.ndim] * dark, -1 if dark else 1
    found = [_critical(grid.higher, faces, own.start, own.stop) for own in chunks(len(grid.higher), progress, _CHUNK)]
    extrema = np.concatenate([own for own, _ in found])
    extrema = extrema.take(brightest_first(relief.levels.take(extrema))[::direction])
    runs = _runs(grid) if dark else np.empty(0, np.int32)
    nodes, trail = np.zeros(len(grid.higher), np.int32), np.empty(len(grid.higher), np.int32)
    nodes[extrema] = np.arange(len(runs) + 1, len(runs) + len(extrema) + 1)
    for own in chunks(len(found), progress, 1):
        _follow(grid, faces, runs, nodes, trail, found[own.start][1])
    links = np.concatenate([own for _, own in found])
    links = links.take(brightest_first(relief.levels.take(links[:, SLOT]))[::direction], axis=0)
    return Merges(runs, extrema, links, *_elder_rule(grid, faces, runs, len(extrema), links))


@kernel
def _critical(higher: Ints, faces: int, start: int, stop: int) -> tuple[Ints, Ints]:
    """The extrema, and a link for each side of a saddle but its first, which stands in for the link's first node.

    Few sets of neighbours are common, so a memo keeps each with its sides and whether it is critical.
    """
    memo, found = np.full(1 << _MEMO_BITS, -1, np.int64), np.empty(stop - start + 1, np.int64)
    count = 0
    for slot in range(np.uint64(start), np.uint64(stop)):
        own = higher[slot] & ALL
        place = np.uint64(own * _SCRAMBLE >> 27 & (1 << _MEMO_BITS) - 1)
        if memo[place] >> 32 != own:
            sides = sides_of(own, faces)
            memo[place] = own << 32 | sides << 1 | (count_of(sides) != 1)
        found[np.uint64(count)] = np.int64(slot) << 32 | np.uint32(memo[place])
        count += memo[place] & 1
    extrema, links = np.empty(count + 1, np.int32), np.empty((7 * count + 1, 4), np.int32)
    extremum = link = 0
    for i in range(count):
        saddle, sides = found[i] >> 32, found[i] >> 1 & ALL
        extrema[extremum] = saddle
        extremum += sides == 0
        rest = sides & sides - 1
        while rest:
            links[link, SLOT], links[link, SIDE], links[link, FIRST_NODE] = saddle, first_of(rest), first_of(sides)
            link += 1
            rest &= rest - 1
    return extrema[:extremum].copy(), links[:link].copy()


@kernel
def _runs(grid: Grid) -> Ints:
    runs = np.empty(len(grid.voxels) + 1, np.int32)
    runs[0], count = 0, 1
    for word in range(len(grid.words)):
        bits = grid.words[word]
        starts = ~bits & (bits << 1 | (grid.words[word - 1] < 0))
        while starts:
            runs[count] = 64 * word + first_of(starts)
            count += 1
            starts &= starts - 1
    return runs[:count].copy()


@inlined
def _run_of(runs: Ints, voxel: int) -> int:
    low, high = 0, len(runs)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if runs[middle] <= voxel else (low, middle)
    return low


@bare_kernel
def _follow(grid: Grid, faces: int, runs: Ints, nodes: Ints, trail: Ints, links: Ints) -> None:
    """Gives the links their nodes. `nodes` holds, plus 1, the node of each slot that has been passed."""
    for link in range(len(links)):
        for column, side in ((FIRST_NODE, links[link, FIRST_NODE]), (NODE, links[link, SIDE])):
            voxel, length = grid.voxels[links[link, SLOT]] + grid.steps[side], 0
            while True:
                if faces and not is_set(grid.words, voxel):
                    node = _run_of(runs, voxel) + 1
                    break
                slot = np.uint64(slot_of(grid, voxel))
                node = nodes[slot]
                if node:
                    break
                trail[length] = slot
                length += 1
                higher = np.int64(grid.higher[slot])
                lower = faces & ~higher
                voxel += grid.steps[np.uint64(first_of(lower & _IN_ROW or lower) if faces else higher >> STEEPEST)]
            for passed in range(length):
                nodes[np.uint64(trail[passed])] = node
            links[link, column] = node - 1


@inlined
def _root(roots: Ints, node: Whole) -> int:
    while roots[np.uint64(node)] != node:
        above = roots[np.uint64(roots[np.uint64(node)])]
        roots[np.uint64(node)] = above
        node = above
    return node


@kernel
def _elder_rule(grid: Grid, faces: int, runs: Ints, extrema: int, links: Ints) -> tuple[Ints, Ints]:
    count = len(runs) + extrema
    roots, ends, elders = np.empty(count, np.int32), np.full(count, -1, np.int32), np.full(count, -1, np.int32)
    for node in range(count):
        roots[node] = node
    # Where two runs lie side by side, one of them begins beside the other.
    for run in range(1, len(runs)):
        left = faces
        while left:
            voxel = runs[run] + grid.steps[first_of(left)]
            left &= left - 1
            if not is_set(grid.words, voxel):
                a, b = _root(roots, run), _root(roots, _run_of(runs, voxel))
                if a != b:
                    roots[max(a, b)], ends[max(a, b)] = min(a, b), -2
    for link in range(len(links)):
        a, b = _root(roots, np.int64(links[link, FIRST_NODE])), _root(roots, np.int64(links[link, NODE]))
        if a != b:
            roots[max(a, b)], ends[max(a, b)], elders[max(a, b)] = min(a, b), link, min(a, b)
    return ends, elders
