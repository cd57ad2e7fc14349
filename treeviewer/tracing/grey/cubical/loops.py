"""The loops of a volume.

A bright link that merges nothing opens a loop, and a dark link that merges nothing is a cap that ends one. The rim of
each cap flows uphill to a sum of open links, and the usual reduction of that small matrix pairs them.
"""

from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import kernel
from treeviewer.tracing.grey.cubical.chains import empty_chain, greatest, toggle
from treeviewer.tracing.grey.cubical.flow import Cycle, Slopes, add_rim, empty_cycle, slide
from treeviewer.tracing.grey.cubical.merging import SIDE, SLOT, Merges
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, first_of
from treeviewer.tracing.grey.cubical.regions import include
from treeviewer.tracing.grey.cubical.relief import Grid, Relief, brightest_first

_STEPS_BETWEEN_REPORTS = 1 << 20


class Pairing(NamedTuple):
    slopes: Slopes
    opens: Flags
    """For each bright link."""
    caps: Ints
    """Dark links, brightest first."""
    killers: Ints
    """For each bright link, the cap that ends its loop, or -1."""
    spans: Ints
    """Cap c has the earlier caps that were added to it from `spans[2 c]` in `entries`, and then its reduced rim."""
    entries: Ints


def pairing_of(relief: Relief, bright: Merges, dark: Merges, progress: Progress) -> Pairing:
    count, links = len(relief.levels), bright.links
    order = brightest_first(relief.levels).astype(np.int32)
    ranks, first_links = np.empty(count, np.int32), np.full(count, -1, np.int32)
    ranks[order] = np.arange(count, dtype=np.int32)
    firsts = np.flatnonzero(np.diff(links[:, SLOT], prepend=-1))
    first_links[links[firsts, SLOT]] = firsts
    caps = dark.links[_unused(dark)][::-1].copy()
    pairing = Pairing(
        Slopes(order, ranks, links, first_links),
        _unused(bright),
        caps,
        killers=np.full(len(links), -1, np.int32),
        spans=np.zeros(2 * len(caps) + 1, np.int64),
        entries=np.empty(0, np.int32),
    )
    cycle, column, done = empty_cycle(count), empty_chain(len(links)), 0
    while done < len(caps):
        progress(done, len(caps))
        used = pairing.spans[2 * done]
        if len(pairing.entries) < used + len(links):
            entries = np.empty(2 * used + 4 * len(links), np.int32)
            entries[:used] = pairing.entries[:used]
            pairing = pairing._replace(entries=entries)
        done = _reduce(relief.grid, pairing, cycle, column, done)
    return pairing


def _unused(merges: Merges) -> Flags:
    unused = np.ones(len(merges.links), bool)
    unused[merges.ends[merges.ends >= 0]] = False
    return unused


@kernel
def _reduce(grid: Grid, pairing: Pairing, cycle: Cycle, column: Ints, cap: int) -> int:
    """Goes on from this cap for a while, or until `entries` may be too short, and gives the next."""
    slopes, spans, entries = pairing.slopes, pairing.spans, pairing.entries
    links, steps, used = slopes.links, 0, spans[2 * cap]
    while cap < len(pairing.caps) and steps < _STEPS_BETWEEN_REPORTS and used + len(links) <= len(entries):
        add_rim(grid, slopes, cycle, pairing.caps[cap])
        while greatest(cycle.owners) >= 0:
            rank = greatest(cycle.owners)
            sides, slot = slide(grid, slopes, cycle, rank), slopes.order[rank]
            link = np.int64(slopes.first_links[slot])
            while 0 <= link < len(links) and links[link, SLOT] == slot:
                if sides >> links[link, SIDE] & 1 and pairing.opens[link]:
                    toggle(column, link)
                link += 1
            steps += 1
        while pairing.killers[greatest(column)] >= 0:
            earlier = pairing.killers[greatest(column)]
            for entry in range(spans[2 * earlier + 1], spans[2 * earlier + 2]):
                toggle(column, np.int64(entries[np.uint64(entry)]))
                steps += 1
            entries[used] = earlier
            used += 1
        pairing.killers[greatest(column)], spans[2 * cap + 1] = cap, used
        while greatest(column) >= 0:
            entries[used] = greatest(column)
            toggle(column, np.int64(entries[used]))
            used += 1
        cap += 1
        spans[2 * cap] = used
    return cap


def shore(grid: Grid, pairing: Pairing, link: int) -> Ints:
    """The set of the voxels of a cycle that is born with this link and ends with its cap: the edge of a film."""
    return _shore(grid, pairing, empty_cycle(len(grid.voxels)), empty_chain(len(pairing.caps)), link)


@kernel
def _shore(grid: Grid, pairing: Pairing, cycle: Cycle, caps: Ints, link: int) -> Ints:
    slopes = pairing.slopes
    toggle(caps, np.int64(pairing.killers[link]))
    while greatest(caps) >= 0:
        cap = greatest(caps)
        toggle(caps, cap)
        add_rim(grid, slopes, cycle, pairing.caps[cap])
        for entry in range(pairing.spans[2 * cap], pairing.spans[2 * cap + 1]):
            toggle(caps, np.int64(pairing.entries[entry]))
    saddle = slopes.links[link, SLOT]
    words = np.zeros(len(grid.words), np.int64)
    while greatest(cycle.owners) >= 0:
        rank = greatest(cycle.owners)
        if rank > slopes.ranks[saddle]:
            slide(grid, slopes, cycle, rank)
            continue
        toggle(cycle.owners, rank)
        slot = slopes.order[rank]
        ends = grid.higher[slot] & ALL if slot == saddle else cycle.ends[slot] | 1 << CENTRE
        while ends:
            include(words, grid.voxels[slot] + grid.steps[first_of(ends)])
            ends &= ends - 1
    return words
