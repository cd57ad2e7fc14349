"""An image as the sweep sees it: the voxels that count, and which neighbours of each are higher.

Of two equal voxels, the one earlier in memory is the higher. A *voxel* is a flat index into the padded image, and its
*slot* is its number among those that count. Nothing but a bit is kept for the others.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.runtime.jit import inlined, kernel
from treeviewer.tracing.grey.cubical.neighbours import ALL, CENTRE, Whole, count_of, first_of

MOST_VOXELS = 1 << 30
STEEPEST = 27
"""The bits of `higher` from this one on give the number of the highest neighbour."""
_SLAB, _STRETCH = 1 << 16, 16


class Grid(NamedTuple):
    words: Ints
    """A bit for each voxel, set if it counts."""
    before: Ints
    """How many voxels count before each word."""
    steps: Ints
    """(27,) From a voxel to each neighbour; 0 where a picture has none."""
    voxels: Ints
    higher: Ints
    """For each slot, the set of higher neighbours."""


@dataclass(frozen=True, eq=False)
class Relief:
    grid: Grid
    levels: Floats
    """The value in each slot."""
    padded: tuple[int, ...]
    axes: tuple[int, ...]
    """The image's axis for each of the grid's."""
    image_ndim: int

    @property
    def ndim(self) -> int:
        return len(self.padded)

    def indices(self, voxels: Ints) -> Ints:
        """(n, 2 or 3) Where voxels are in the image."""
        found = np.zeros((self.image_ndim, len(voxels)), np.int32)
        for axis, length in zip(self.axes[::-1], self.padded[::-1], strict=True):
            rest = voxels // length
            found[axis] = voxels - rest * length - 1
            voxels = rest
        return found.T


def relief_of(image: NDArray[Any], floor: float | None, most: int, progress: Progress) -> Relief:
    """Refuses an image in which more than `most` voxels count."""
    axes = sorted(range(image.ndim), key=lambda axis: -abs(image.strides[axis]))
    thin = [axis for axis in axes if image.shape[axis] == 1][: image.ndim - 2]
    axes = [axis for axis in axes if axis not in thin]
    ordered = image.transpose(*thin, *axes)[(0,) * len(thin)]
    # The last two sides are multiples of 8, so that each slab is whole words.
    padded = (*(side + 2 for side in ordered.shape[:-2]), *((side + 9) // 8 * 8 for side in ordered.shape[-2:]))
    layer = math.prod(padded[1:])
    if math.prod(padded) > MOST_VOXELS:
        raise TreeviewerError(f"An image of shape {image.shape} is too large for a diagram: crop it.")

    words = np.empty(math.prod(padded) // 64, np.int64)
    count = 0
    for own, source, target, slab in _slabs(ordered, padded, np.bool_, False, progress):
        if floor is None:
            np.greater(source, -np.inf, out=target)
        else:
            np.greater_equal(source, np.float64(floor), out=target)
        words[own] = np.packbits(slab[2 * layer : -2 * layer], bitorder="little").view("<i8")
        count += int(np.bitwise_count(words[own].view(np.uint64)).sum())
        if count > most:
            raise TreeviewerError(f"More than {most:,} voxels count in this image: crop it, or set a higher floor.")

    counts = np.bitwise_count(words.view(np.uint64))
    offsets = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
    steps = offsets @ (layer, padded[-1], 1) * ((offsets[:, 0] == 0) | (len(padded) == 3))
    before = np.cumsum(counts, dtype=np.int32) - counts
    grid = Grid(words, before, steps, np.empty(count, np.int32), np.empty(count, np.uint32))
    levels: NDArray[Any] = np.empty(count, np.float32 if np.can_cast(image.dtype, np.float32) else np.float64)
    for own, source, target, slab in _slabs(ordered, padded, levels.dtype.type, np.nan, progress):
        if words[own].any():
            target[...] = source
            _compare(grid, levels, slab, 2 * layer, own.start, own.stop)
    return Relief(grid, levels, padded, tuple(axes), image.ndim)


def _slabs(
    image: NDArray[Any], padded: tuple[int, ...], kind: type, blank: float, progress: Progress
) -> Iterator[tuple[slice, NDArray[Any], NDArray[Any], NDArray[Any]]]:
    """A slab's words, the image around it, where that goes in the slab, and the flat slab with two layers each side."""
    layer = math.prod(padded[1:])
    depth = min(8 * max(1, _SLAB // (8 * layer)), padded[0])
    slab: NDArray[Any] = np.full((depth + 4, *padded[1:]), blank, kind)
    within = tuple(slice(1, side + 1) for side in image.shape[1:])
    for start in range(0, padded[0], depth):
        progress(start, padded[0])
        stop, first = min(start + depth, padded[0]), max(start - 2, 0)
        source = image[first:stop]
        low = first - start + 3
        slab[low + len(source) :] = blank
        target = slab[(slice(low, low + len(source)), *within)]
        yield slice(start * layer // 64, stop * layer // 64), source, target, slab[: stop - start + 4].reshape(-1)


@kernel
def _compare(grid: Grid, levels: Floats, slab: Floats, margin: int, start: int, stop: int) -> None:
    """Fills the slots of these words, a stretch at a time. Unsigned indices let the loops be vectorised."""
    higher, highest = np.empty(64 * _STRETCH, np.uint32), np.empty(64 * _STRETCH, slab.dtype)
    word = start
    while word < stop:
        end = word
        while end < min(word + _STRETCH, stop) and grid.words[end]:
            end += 1
        at, count = np.uint64(margin + 64 * (word - start)), np.uint64(64 * (end - word))
        for i in range(count):
            higher[i], highest[i] = 0, -np.inf
        for first in range(0, 27, 3):
            if count and grid.steps[first]:
                _compare_row(slab, at, count, grid.steps[first], first, higher, highest)
        for own in range(word, end):
            _store(
                grid, levels, own, slab, np.uint64(margin + 64 * (own - start)), higher, np.uint64(64 * (own - word))
            )
        word = max(end, word + 1)


@inlined
def _compare_row(slab: Floats, at: Whole, count: Whole, step: int, first: int, higher: Ints, highest: Floats) -> None:
    """With three neighbours in a row."""
    beside = np.uint64(np.int64(at) + step)
    for i in range(count):
        level, best = slab[at + i], highest[i]
        bits, steepest = np.uint32(higher[i] & ALL), np.uint32(higher[i] & ~ALL)
        for along in range(3):
            other, neighbour = slab[beside + i + np.uint64(along)], first + along
            is_higher = (other > level) | ((neighbour < CENTRE) & (other == level))
            bits = np.uint32(bits | (np.uint32(1 << neighbour) if is_higher else np.uint32(0)))
            steepest = np.uint32(neighbour << STEEPEST) if other > best else steepest
            best = other if other > best else best
        higher[i], highest[i] = bits | steepest, best


@inlined
def _store(grid: Grid, levels: Floats, word: int, slab: Floats, at: Whole, higher: Ints, first: Whole) -> None:
    bits, slot = grid.words[word], np.uint64(grid.before[word])
    if bits == -1:
        for i in range(np.uint64(64)):
            grid.voxels[slot + i] = 64 * word + np.int64(i)
        for i in range(np.uint64(64)):
            grid.higher[slot + i] = higher[first + i]
        for i in range(np.uint64(64)):
            levels[slot + i] = slab[at + i]
        return
    while bits:
        bit = first_of(bits)
        grid.voxels[slot] = 64 * word + bit
        grid.higher[slot], levels[slot] = higher[first + np.uint64(bit)], slab[at + np.uint64(bit)]
        bits &= bits - 1
        slot += np.uint64(1)


@inlined
def is_set(words: Ints, voxel: int) -> bool:
    return words[np.uint64(voxel >> 6)] >> (voxel & 63) & 1 != 0


@inlined
def slot_of(grid: Grid, voxel: int) -> int:
    word = np.uint64(voxel >> 6)
    return grid.before[word] + count_of(grid.words[word] & ~(-1 << (voxel & 63)))
