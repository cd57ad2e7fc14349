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
from treeviewer.runtime.jit import kernel, subroutine
from treeviewer.tracing.grey.cubical.neighbours import CENTRE, count_of, first_of

STEEPEST = 27
"""The bits of `higher` from this one on give the number of the highest neighbour."""
_SLAB = 1 << 19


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
    levels = np.empty(count, np.float32 if np.can_cast(image.dtype, np.float32) else np.float64)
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
    slab = np.full((depth + 4, *padded[1:]), blank, kind)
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
    """Fills the slots of these words, 64 voxels at once. Unsigned indices let the loops be vectorised."""
    higher, steepest, highest = np.empty(64, np.uint32), np.empty(64, np.uint32), np.empty(64, slab.dtype)
    for word in range(start, stop):
        bits = grid.words[word]
        if not bits:
            continue
        at = margin + 64 * (word - start)
        for i in range(64):
            higher[i], steepest[i], highest[i] = 0, CENTRE, slab[np.uint64(at + i)]
        for neighbour in range(26, -1, -1):
            if not grid.steps[neighbour]:
                continue
            own, beside = np.uint64(at), np.uint64(at + grid.steps[neighbour])
            bit, wins_ties = np.uint32(1 << neighbour), neighbour < CENTRE
            for i in range(64):
                level, other = slab[own + np.uint64(i)], slab[beside + np.uint64(i)]
                is_higher = (other > level) | (wins_ties & (other == level))
                is_highest = is_higher & (other >= highest[i])
                higher[i] |= bit if is_higher else np.uint32(0)
                steepest[i] = np.uint32(neighbour) if is_highest else steepest[i]
                highest[i] = other if is_highest else highest[i]
        slot = np.uint64(grid.before[word])
        if bits == -1:
            for i in range(64):
                grid.voxels[slot + np.uint64(i)] = 64 * word + i
                grid.higher[slot + np.uint64(i)] = higher[i] | steepest[i] << STEEPEST
                levels[slot + np.uint64(i)] = slab[np.uint64(at) + np.uint64(i)]
            continue
        while bits:
            i = first_of(bits)
            grid.voxels[slot], levels[slot] = 64 * word + i, slab[at + i]
            grid.higher[slot] = higher[i] | steepest[i] << STEEPEST
            bits &= bits - 1
            slot += np.uint64(1)


@subroutine
def is_set(words: Ints, voxel: int) -> bool:
    return words[np.uint64(voxel >> 6)] >> (voxel & 63) & 1 != 0


@subroutine
def slot_of(grid: Grid, voxel: int) -> int:
    word = np.uint64(voxel >> 6)
    return grid.before[word] + count_of(grid.words[word] & ~(-1 << (voxel & 63)))


def brightest_first(levels: Floats) -> Ints:
    """A stable order. Sorting keys that end in the index is several times faster than a stable argsort."""
    if levels.dtype == np.float32:
        bits = (0 - levels).view(np.int32)  # unlike negation, this gives both zeros one sign
        keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32 | np.arange(len(levels))
    else:
        order = np.argsort(-levels)
        falls = levels[order[1:]] != levels[order[:-1]]
        if falls.all():
            return order
        keys = np.concatenate([[0], np.cumsum(falls)]) << 32 | order
    keys.sort()
    return keys & 0xFFFFFFFF
