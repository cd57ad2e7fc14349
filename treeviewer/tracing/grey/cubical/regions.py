"""Searches in a set of voxels that is held as a bit for each: all that a voxel reaches, and the shortest ring."""

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.runtime.jit import inlined, kernel, subroutine
from treeviewer.tracing.grey.cubical.neighbours import ALL, Whole, bright_side, count_of, first_of
from treeviewer.tracing.grey.cubical.relief import Grid, is_set


@kernel
def bits_of(grid: Grid, chosen: Flags) -> Ints:
    """The set of the voxels in the chosen slots."""
    words = np.zeros(len(grid.words), np.int64)
    for word in range(len(words)):
        left, slot, bits = grid.words[word], np.uint64(grid.before[word]), 0
        while left:
            bits |= left & -left & -np.int64(chosen[slot])
            left &= left - 1
            slot += np.uint64(1)
        words[word] = bits
    return words


@kernel
def voxels_of(words: Ints) -> Ints:
    count = 0
    for bits in words:
        count += count_of(bits)
    voxels, count = np.empty(count, np.int32), 0
    for word in range(len(words)):
        bits = words[word]
        while bits:
            voxels[count] = 64 * word + first_of(bits)
            count += 1
            bits &= bits - 1
    return voxels


@inlined
def include(words: Ints, voxel: Whole) -> None:
    words[voxel >> 6] |= 1 << (voxel & 63)


@subroutine
def _spread(words: Ints, reached: Ints, bits: int, voxel: int, waiting: list[int]) -> None:
    """Reaches the members among 64 voxels from `voxel` on, for which `bits` are set."""
    word, shift = voxel >> 6, voxel & 63
    for own, part in ((word, bits << shift), (word + 1, np.int64(np.uint64(bits) >> 1 >> 63 - shift))):
        if 0 <= own < len(words) and part & words[own] & ~reached[own]:
            reached[own] |= part & words[own]
            waiting.append(own)


@kernel
def flooded(words: Ints, steps: Ints, start: int) -> Ints:
    """The part of a set that is joined to `start` by these steps, found a word at a time."""
    reached, done = np.zeros(len(words), np.int64), np.zeros(len(words), np.int64)
    include(reached, start)
    waiting = [start >> 6]
    while waiting:
        word = waiting.pop()
        bits, grown = 0, reached[word]
        while grown != bits:
            bits = grown
            grown = (bits | bits << 1 | np.int64(np.uint64(bits) >> 1)) & words[word]
        fresh = bits & ~done[word]
        reached[word] = done[word] = bits
        if fresh:
            for step in steps:
                _spread(words, reached, fresh, 64 * word + step, waiting)
    return reached


@kernel
def beside(words: Ints, voxels: Ints, steps: Ints) -> Ints:
    """The part of a set that is one step from any of these voxels."""
    found = np.zeros(len(words), np.int64)
    for voxel in voxels:
        for step in steps:
            include(found, voxel + step)
    for word in range(len(words)):
        found[word] &= words[word]
    return found


@kernel
def shortest_ring(grid: Grid, words: Ints, saddle: int, side: int) -> Ints:
    """From a saddle's slot into the bright side that has this neighbour, and through a set to an earlier side.

    Empty if there is no such way.
    """
    centre, higher = np.int64(grid.voxels[saddle]), grid.higher[saddle] & ALL
    starts, goals = bright_side(1 << side, higher), bright_side(higher & (1 << side) - 1, higher)
    seen, queue, previous = np.zeros(len(words), np.int64), [centre], [0]
    include(seen, centre)
    at = 0
    while at < len(queue):
        for neighbour in range(27):
            if goals >> neighbour & 1 and queue[at] == centre + grid.steps[neighbour]:
                return _way_back(queue, previous, at)
            voxel = queue[at] + grid.steps[neighbour]
            if is_set(words, voxel) and not is_set(seen, voxel) and (at or starts >> neighbour & 1):
                include(seen, voxel)
                queue.append(voxel)
                previous.append(at)
        at += 1
    return np.empty(0, np.int32)


@subroutine
def _way_back(queue: list[Whole], previous: list[int], last: int) -> Ints:
    length, at = 1, last
    while at:
        length, at = length + 1, previous[at]
    way = np.empty(length, np.int32)
    for place in range(length - 1, -1, -1):
        way[place], last = queue[last], previous[last]
    return way
