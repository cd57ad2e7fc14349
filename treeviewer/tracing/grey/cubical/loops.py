"""The loops of a volume.

A bright link that merges nothing opens a loop, and a dark link that merges nothing is a cap that ends one. The rim of
each cap flows uphill to a sum of open links, and the usual reduction of that small matrix pairs them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import bare_kernel, inlined
from treeviewer.tracing.grey.cubical.chains import empty_chain, greatest, toggle
from treeviewer.tracing.grey.cubical.flow import Cycle, Slopes, add_rim, empty_cycle, pop_lowest, slide
from treeviewer.tracing.grey.cubical.merging import SIDE, SLOT, Merges
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, first_of
from treeviewer.tracing.grey.cubical.ordering import brightest_first
from treeviewer.tracing.grey.cubical.regions import include
from treeviewer.tracing.grey.cubical.relief import Grid, Relief

_STEPS_BETWEEN_REPORTS = 1 << 18


class Lists(NamedTuple):
    starts: Ints
    entries: Ints


class Pairing(NamedTuple):
    slopes: Slopes
    opens: Flags
    """For each bright link."""
    caps: Ints
    """Dark links, brightest first."""
    killers: Ints
    """For each bright link, the cap that ends its loop, or -1."""
    sums: Lists
    """Two for each cap: the earlier caps that were added to it, and its reduced rim."""


def pairing_of(relief: Relief, bright: Merges, dark: Merges, progress: Progress) -> Pairing:
    count, links = len(relief.levels), bright.links
    ranks, first_links = np.empty(count, np.int32), np.full(count, -1, np.int32)
    ranks[brightest_first(relief.levels)] = np.arange(count, dtype=np.int32)
    firsts = np.flatnonzero(np.diff(links[:, SLOT], prepend=-1))
    first_links[links[firsts, SLOT]] = firsts
    slopes, opens, caps = Slopes(ranks, links, first_links), _unused(bright), dark.links[_unused(dark)][::-1].copy()

    in_memory = np.argsort(caps[:, SLOT])  # neighbouring caps flow through the same part of the cache
    flow = partial(_flow, relief.grid, slopes, opens, caps[in_memory], empty_cycle(count))
    rims = _filled(flow, len(caps), 1, len(links), lambda done, total: progress(4 * done, 5 * total))
    rim_of, killers = np.empty_like(in_memory), np.full(len(links), -1, np.int32)
    rim_of[in_memory] = np.arange(len(caps))
    reduce = partial(_reduce, rims, rim_of, killers, empty_chain(len(links)))
    sums = _filled(reduce, len(caps), 2, len(links), lambda done, total: progress(4 * total + done, 5 * total))
    return Pairing(slopes, opens, caps, killers, sums)


def _filled(fill: Callable[[Lists, int], int], caps: int, each: int, room: int, progress: Progress) -> Lists:
    """`fill` goes on from a cap for a while, or until there is not `room` for its lists, and gives the next cap."""
    starts, entries, done = np.zeros(each * caps + 1, np.int64), np.empty(0, np.int32), 0
    while done < caps:
        progress(done, caps)
        used = starts[each * done]
        if len(entries) < used + room:
            full, entries = entries, np.empty(2 * used + 4 * room, np.int32)
            entries[:used] = full[:used]
        done = fill(Lists(starts, entries), done)
    return Lists(starts, entries)


def _unused(merges: Merges) -> Flags:
    unused = np.ones(len(merges.links), bool)
    unused[merges.ends[merges.ends >= 0]] = False
    return unused


@bare_kernel
def _flow(grid: Grid, slopes: Slopes, opens: Flags, caps: Ints, cycle: Cycle, rims: Lists, cap: int) -> int:
    """Lists the open links on which each cap's rim comes to hang."""
    links, steps, used = slopes.links, 0, rims.starts[cap]
    while cap < len(caps) and steps < _STEPS_BETWEEN_REPORTS and used + len(links) <= len(rims.entries):
        add_rim(grid, slopes, cycle, caps[cap])
        while cycle.heap[0]:
            slot, ends = pop_lowest(cycle)
            sides, link = slide(grid, slopes, cycle, slot, ends), np.int64(slopes.first_links[slot])
            while 0 <= link < len(links) and links[link, SLOT] == slot:
                if sides >> links[link, SIDE] & 1 and opens[link]:
                    rims.entries[used] = link
                    used += 1
                link += 1
            steps += 1
        cap += 1
        rims.starts[cap] = used
    return cap


@inlined
def _add(chain: Ints, lists: Lists, number: int) -> int:
    for entry in range(lists.starts[number], lists.starts[number + 1]):
        toggle(chain, np.int64(lists.entries[np.uint64(entry)]))
    return lists.starts[number + 1] - lists.starts[number]


@bare_kernel
def _reduce(rims: Lists, rim_of: Ints, killers: Ints, column: Ints, sums: Lists, cap: int) -> int:
    """Adds earlier caps to each until its youngest link is one that none of them ends."""
    steps, used = 0, sums.starts[2 * cap]
    while cap < len(rim_of) and steps < _STEPS_BETWEEN_REPORTS and used + len(killers) <= len(sums.entries):
        steps += _add(column, rims, rim_of[cap])
        while killers[greatest(column)] >= 0:
            sums.entries[used] = killers[greatest(column)]
            steps += _add(column, sums, 2 * sums.entries[used] + 1)
            used += 1
        killers[greatest(column)], sums.starts[2 * cap + 1] = cap, used
        while greatest(column) >= 0:
            sums.entries[used] = greatest(column)
            toggle(column, np.int64(sums.entries[used]))
            used += 1
        cap += 1
        sums.starts[2 * cap] = used
    return cap


def shore(grid: Grid, pairing: Pairing, link: int) -> Ints:
    """The set of the voxels of a cycle that is born with this link and ends with its cap: the edge of a film."""
    words = np.zeros(len(grid.words), np.int64)
    _shore(grid, pairing, empty_cycle(len(grid.voxels)), empty_chain(len(pairing.caps)), link, words)
    return words


@bare_kernel
def _shore(grid: Grid, pairing: Pairing, cycle: Cycle, caps: Ints, link: int, words: Ints) -> None:
    slopes = pairing.slopes
    toggle(caps, np.int64(pairing.killers[link]))
    while greatest(caps) >= 0:
        cap = greatest(caps)
        toggle(caps, cap)
        add_rim(grid, slopes, cycle, pairing.caps[cap])
        _add(caps, pairing.sums, 2 * cap)
    saddle = slopes.links[link, SLOT]
    while cycle.heap[0]:
        slot, ends = pop_lowest(cycle)
        if slopes.ranks[slot] > slopes.ranks[saddle]:
            slide(grid, slopes, cycle, slot, ends)
        elif ends:
            ends = grid.higher[slot] & ALL if slot == saddle else ends | 1 << CENTRE
            while ends:
                include(words, grid.voxels[slot] + grid.steps[first_of(ends)])
                ends &= ends - 1
