"""The kernel that finds joins: fronts spread from all pieces along the ridges, and meet at the saddles."""

import heapq

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.runtime.jit import kernel

_AVERSION = 4.0
"""A step at the lowest level that may be crossed costs this much more than one at the outline."""


@kernel
def spread(
    strength: Floats, owners: Ints, back: Ints, seeds: Ints, steps: Ints, lengths: Floats, limits: Floats
) -> tuple[Ints, Floats]:
    """Dijkstra's search from `seeds`. The arrays are flat, and their border is too low to be entered.

    It gives voxels to `owners`, and notes in `back` which of the `steps` reached each, from 1. `limits` are the
    outline, the lowest level and the longest way. Returns pairs of neighbours with different owners, and their costs.
    """
    level, lowest, longest = limits[0], limits[1], limits[2]
    costs = np.zeros(len(strength), np.float32)
    heap = [(0.0, 0.0, seed, np.int64(0)) for seed in seeds]
    meetings = [(seeds[0], seeds[0], 0.0)][:0]
    while heap:
        cost, length, voxel, came = heapq.heappop(heap)
        if came:
            if owners[voxel]:
                continue
            owners[voxel], back[voxel], costs[voxel] = owners[voxel - steps[came - 1]], came, cost
        for way in range(len(steps)):
            onward = voxel + steps[way]
            if owners[onward]:
                if owners[onward] != owners[voxel]:
                    meetings.append((voxel, onward, cost + costs[onward] + lengths[way]))
            elif strength[onward] >= lowest and length + lengths[way] <= longest:
                depth = max(level - strength[onward], 0.0) / (level - lowest)
                total = cost + lengths[way] * (1 + _AVERSION * depth**2)
                if costs[onward] == 0 or total < costs[onward]:
                    costs[onward] = total
                    heapq.heappush(heap, (total, length + lengths[way], onward, np.int64(way + 1)))
    pairs, totals = np.empty((len(meetings), 2), np.int64), np.empty(len(meetings))
    for index, meeting in enumerate(meetings):
        pairs[index, 0], pairs[index, 1], totals[index] = meeting
    return pairs, totals
