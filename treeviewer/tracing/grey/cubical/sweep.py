"""The persistence of an image's superlevel sets, as a threshold sweeps down from its brightest voxel."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.runtime.jit import kernel
from treeviewer.tracing.grey.cubical.features import Cavities, Components, Holes, ImageDiagram, Loops
from treeviewer.tracing.grey.cubical.loops import pairing_of
from treeviewer.tracing.grey.cubical.merging import SLOT, Merges, merges_of
from treeviewer.tracing.grey.cubical.ordering import brightest_first
from treeviewer.tracing.grey.cubical.relief import Relief, relief_of

MOST_COUNTED = 1 << 27
MOST_COUNTED_FOR_3D_LOOPS = 1 << 25
_STAGE = 1000


def diagrams(
    image: ArrayLike,
    dimensions: Iterable[int] = (0, 1, 2),
    *,
    floor: float | None = None,
    progress: Progress = unwatched,
) -> dict[int, ImageDiagram]:
    """The exact diagrams of the bright components (0), loops (1) and, in 3D, cavities (2) of a 2D or 3D array.

    Voxels are closed cubes, so bright ones join at corners. Those that are NaN or below `floor` do not count: they
    never appear, and cost next to nothing. Features that die as they are born are left out, but for the brightest.
    """
    array, dimensions = np.asarray(image), set(dimensions)
    _check(array, dimensions, floor)
    compile_kernels(progress, "tracing.grey")
    return swept(array, sorted(dimensions - {array.ndim}), floor, progress)


def _check(image: NDArray[Any], dimensions: set[int], floor: float | None) -> None:
    if image.ndim not in (2, 3) or image.dtype.kind not in "buif" or not image.size:
        raise TreeviewerError(f"A diagram needs a 2D or 3D array of numbers, not {image.dtype} of shape {image.shape}.")
    if not dimensions <= {0, 1, 2}:
        raise TreeviewerError("The dimensions are 0 for components, 1 for loops and 2 for cavities.")
    if floor is not None and not math.isfinite(floor):
        raise TreeviewerError("The floor must be a finite number.")


def swept(
    image: NDArray[Any], dimensions: list[int], floor: float | None, progress: Progress
) -> dict[int, ImageDiagram]:
    """`diagrams`, without checks or waiting for the kernels."""
    loops_in_space = 1 in dimensions and sum(side > 1 for side in image.shape) == 3
    stages = 4 if loops_in_space else 3

    def stage(number: int) -> Progress:
        return lambda done, total: progress(number * _STAGE + done * _STAGE // total, stages * _STAGE)

    relief = relief_of(image, floor, MOST_COUNTED_FOR_3D_LOOPS if loops_in_space else MOST_COUNTED, stage(0))
    bars = _Bars(relief, floor)
    found: dict[int, ImageDiagram] = {}
    if 0 in dimensions or loops_in_space:
        bright = merges_of(relief, stage(1), dark=False)
    if relief.ndim - 1 in dimensions or loops_in_space:
        dark = merges_of(relief, stage(2), dark=True)
    for dimension in dimensions:
        if dimension == 0:
            found[0] = Components(*bars.of(bright.extrema, _saddles(bright), keep_first=True), bright)
        elif dimension == relief.ndim - 1:
            pits = np.concatenate([np.full(len(dark.runs), -1, np.int32), dark.extrema])
            found[dimension] = (Holes if dimension == 1 else Cavities)(*bars.of(_saddles(dark), pits), dark)
        elif dimension == 1:
            pairing = pairing_of(relief, bright, dark, stage(3))
            died = np.append(pairing.caps[:, SLOT], np.int32(-1)).take(pairing.killers)
            found[1] = Loops(*bars.of(np.where(pairing.opens, bright.links[:, SLOT], -1), died), pairing)
        else:
            none = np.empty(0, np.int32)
            found[2] = Cavities(*bars.of(none, none), Merges(none, none, none, none, none))
    progress(stages * _STAGE, stages * _STAGE)
    return found


def _saddles(merges: Merges) -> Ints:
    """The slot at which each node dies, or -1."""
    return np.concatenate([merges.links[:, SLOT], [-1, -1]], dtype=np.int32).take(merges.ends)


class _Bars:
    """Turns pairs of slots into the fields that all diagrams have."""

    def __init__(self, relief: Relief, floor: float | None) -> None:
        self._relief, levels = relief, relief.levels
        lowest, highest = (levels.min(), levels.max()) if len(levels) else (0, 0)
        if highest == np.inf:
            lowest = (floor or 0) if lowest == np.inf else lowest
            highest = levels.max(initial=lowest, where=np.isfinite(levels))
        self._range = float(lowest if floor is None else floor), float(highest)

    def of(
        self, born: Ints, died: Ints, *, keep_first: bool = False
    ) -> tuple[Floats, Floats, Relief, Ints, Ints, Ints]:
        births, deaths, numbers = _lasting(self._relief.levels, born, died, *self._range, keep_first)
        order = brightest_first(births - deaths)
        numbers = numbers.take(order)
        return births.take(order), deaths.take(order), self._relief, born.take(numbers), died.take(numbers), numbers


@kernel
def _lasting(
    levels: Floats, born: Ints, died: Ints, lowest: float, highest: float, keep_first: bool
) -> tuple[Floats, Floats, Ints]:
    births, deaths, numbers = np.empty(len(born)), np.empty(len(born)), np.empty(len(born), np.int64)
    count = 0
    for number in range(len(born)):
        if born[number] >= 0:
            births[count], numbers[count] = min(levels[born[number]], highest), number
            deaths[count] = lowest if died[number] < 0 else min(levels[died[number]], highest)
            count += (births[count] > deaths[count]) | (keep_first & (number == 0))
    return births[:count], deaths[:count], numbers[:count]
