"""The way from one peak to another that stays as high as any can: steepest ascents, joined at saddles."""

from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.runtime.jit import kernel, subroutine
from treeviewer.tracing.grey.cubical.merging import FIRST_NODE, NODE, SIDE, SLOT
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, Whole, first_of
from treeviewer.tracing.grey.cubical.relief import STEEPEST, Grid, slot_of


class Forest(NamedTuple):
    """The peaks, joined by the links at which components merge."""

    links: Ints
    exits: Ints
    """For each peak, the link towards its root."""
    turns: Ints
    """Grows towards the root."""


@kernel
def rooted(links: Ints, peaks: int) -> tuple[Ints, Ints]:
    """`exits` and `turns`, by taking off leaves. A leaf's last link is the exclusive or of its own and those gone."""
    degrees, exits, turns = np.zeros(peaks, np.int32), np.zeros(peaks, np.int32), np.full(peaks, peaks, np.int32)
    for link in range(len(links)):
        for peak in (links[link, FIRST_NODE], links[link, NODE]):
            degrees[peak] += 1
            exits[peak] ^= link
    turn = 0
    for peak in range(peaks):
        while degrees[peak] == 1:
            link = exits[peak]
            degrees[peak], turns[peak], turn = 0, turn, turn + 1
            peak = links[link, FIRST_NODE] + links[link, NODE] - peak
            degrees[peak] -= 1
            exits[peak] ^= link
    return exits, turns


@kernel
def ridge(grid: Grid, forest: Forest, peaks: Ints, a: int, b: int) -> Ints:
    """The voxels from peak `a` to peak `b` of the same tree. `peaks` are their slots."""
    onward, backward = [np.int64(grid.voxels[peaks[a]])], [np.int64(grid.voxels[peaks[b]])]
    while a != b:
        if forest.turns[a] < forest.turns[b]:
            a = _cross(grid, forest.links[forest.exits[a]], a, onward)
        else:
            b = _cross(grid, forest.links[forest.exits[b]], b, backward)
    while backward:
        _step(onward, backward.pop())
    return np.array(onward)


@subroutine
def _cross(grid: Grid, link: Ints, peak: int, way: list[Whole]) -> int:
    """Leads a way that ends at this peak over a saddle, and gives the peak that it reaches."""
    saddle = np.int64(grid.voxels[link[SLOT]])
    near, far = link[SIDE], first_of(grid.higher[link[SLOT]] & ALL)
    if link[NODE] != peak:
        near, far = far, near
    down = _ascent(grid, saddle + grid.steps[near])
    while down:
        _step(way, down.pop())
    _step(way, saddle)
    for voxel in _ascent(grid, saddle + grid.steps[far]):
        _step(way, voxel)
    return link[FIRST_NODE] + link[NODE] - peak


@subroutine
def _ascent(grid: Grid, voxel: int) -> list[int]:
    voxels = [voxel]
    while True:
        up = grid.higher[slot_of(grid, voxel)] >> STEEPEST
        if up == CENTRE:
            return voxels
        voxel += grid.steps[up]
        voxels.append(voxel)


@subroutine
def _step(way: list[Whole], voxel: Whole) -> None:
    """A step back undoes the last, so that a peak beside the way is not visited."""
    if len(way) > 1 and way[-2] == voxel:
        way.pop()
    elif way[-1] != voxel:
        way.append(voxel)
