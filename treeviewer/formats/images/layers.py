"""An image's values as stretches of equal voxels, gathered slab by slab so that it is never whole in memory."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeviewer.formats.limits import FormatError, GreyValues, NoVessels
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.topology import concatenated_ranges

MAX_VOXELS = 4_000_000_000
MAX_UNPACKED_BYTES = 8_000_000_000
MAX_GREY_VOXELS = 100_000_000
MAX_SIDE = 100_000
MAX_LAYERS = 256
MAX_CHANGES = 12_000_000
GREY = "it holds grey values, as a scan does, and is no segmentation."
CT = "it is a CT scan and no mask, in which bones and organs would be taken for vessels."
FAINT, SURE = 0.25, 0.75
"""A probability below the first is as good as 0, and one above the second as good as 1."""
_CHANGES_THAT_TELL = 2_000_000


class Shape(NamedTuple):
    slices: int
    rows: int
    columns: int

    @property
    def size(self) -> int:
        return math.prod(self)


class Layer(NamedTuple):
    """Stretches that cover the voxels in the order of storage. A stretch goes on over the ends of rows."""

    bounds: Ints
    """(n + 1,)"""
    values: Column
    """(n,) No two neighbours are equal."""
    calmed: bool = False
    """It held fractions, of which those near 0 and 1 were rounded."""
    greys: Floats | None = None
    """Every voxel's value, if the image was read whole. It then has one stretch, which means nothing."""

    @classmethod
    def merged(cls, bounds: Ints, values: Column, calmed: bool = False, greys: Floats | None = None) -> "Layer":
        """From stretches of which neighbours may be equal."""
        kept = np.append(True, values[1:] != values[:-1])
        return cls(bounds[np.append(kept, True)], values[kept], calmed, greys)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def runs(self, kept: Flags, shape: Shape) -> tuple[Ints, Column]:
        """Some of the stretches, cut into runs laid out as in `Mask`, and the value of each."""
        starts, stops = self.bounds[:-1][kept], self.bounds[1:][kept]
        width = shape.columns
        counts = (stops - 1) // width - starts // width + 1
        if counts.sum() > MAX_CHANGES:
            raise _too_intricate()
        rows = concatenated_ranges(starts // width, counts)
        runs = np.zeros((len(rows), 4), np.int32)
        runs[:, 0], runs[:, 1], runs[:, 3] = rows // shape.rows, rows % shape.rows, width
        lasts = np.cumsum(counts) - 1
        runs[lasts - counts + 1, 2] = starts % width
        runs[lasts, 3] = (stops - 1) % width + 1
        runs[:, 3] -= runs[:, 2]
        return runs, self.values[kept].repeat(counts)


def checked_shape(sizes: Sequence[int], layers: int, bytes_each: float) -> Shape:
    """The shape for a header's one to three sizes, the fastest axis first, if it is within the limits."""
    if min(*sizes, layers) < 1:
        raise FormatError("its header gives the image no voxels.")
    if len(sizes) not in (2, 3):
        raise FormatError(f"the image is {len(sizes)}D, and a mask is 2D or 3D.")
    count = math.prod(sizes) * layers
    for found, limit, things in (
        (count, MAX_VOXELS, "voxels"),
        (math.ceil(count * bytes_each), MAX_UNPACKED_BYTES, "bytes of voxels"),
        (max(sizes), MAX_SIDE, "voxels along one side"),
        (layers, MAX_LAYERS, "layers"),
    ):
        if found > limit:
            raise FormatError(f"it has {found:,} {things}, and the limit is {limit:,}.")
    return Shape(*(1, *reversed(sizes))[-3:])


class Gatherer:
    """Takes slabs of voxels that do not overlap, in any order. A voxel that it is not given is 0."""

    def __init__(self, shape: Shape, layer_count: int, whole: bool = False) -> None:
        if whole and (count := shape.size * layer_count) > MAX_GREY_VOXELS:
            raise FormatError(
                f"it has {count:,} voxels, and the limit for a grey image is {MAX_GREY_VOXELS:,}; crop it."
            )
        self._greys = np.zeros((layer_count, shape.size), np.float32) if whole else None
        self._size = shape.size
        self._slabs: list[dict[int, Layer]] = [{} for _ in range(layer_count)]
        self._voxels = self._changes = 0

    def add(self, layer: int, first: int, voxels: Column, slope: float = 1, intercept: float = 0) -> None:
        """`voxels` is flat, and starts at voxel number `first` of the layer."""
        if self._greys is not None:
            self._greys[layer, first : first + len(voxels)] = _scaled(voxels, slope, intercept)
            return
        changed, calmed = _changed(voxels), False
        if np.count_nonzero(changed) > len(voxels) / 32:
            voxels, slope, intercept = _scaled(voxels, slope, intercept), 1, 0
            if calmed := _are_fractions(voxels):
                voxels = _calmed(voxels)
                changed = _changed(voxels)
        starts = np.append(0, np.flatnonzero(changed) + 1)
        values = _scaled(voxels[starts], slope, intercept)
        self._slabs[layer][first] = Layer(np.append(starts, len(voxels)) + first, values, calmed)
        self._voxels += len(voxels)
        self._changes += len(starts)
        if self._changes > max(_CHANGES_THAT_TELL, self._voxels / 5):
            raise NoVessels(CT) if is_ct(_scaled(voxels, slope, intercept)) else GreyValues(GREY)
        if self._changes > MAX_CHANGES:
            raise _too_intricate()

    def layers(self) -> list[Layer]:
        layers = [self._joined(slabs) for slabs in self._slabs]
        if self._greys is None:
            return layers
        return [layer._replace(greys=greys) for layer, greys in zip(layers, self._greys, strict=True)]

    def _joined(self, slabs: dict[int, Layer]) -> Layer:
        starts: list[Ints] = []
        values: list[Column] = []
        reached, calmed = 0, any(slab.calmed for slab in slabs.values())
        end = Layer(np.array([self._size]), np.empty(0, np.uint8))
        for slab in [*(slabs.pop(first) for first in sorted(slabs)), end]:
            if slab.bounds[0] > reached:
                starts.append(np.array([reached]))
                values.append(np.zeros(1, np.uint8))
            starts.append(slab.bounds[:-1])
            values.append(slab.values)
            reached = int(slab.bounds[-1])
        return Layer.merged(np.concatenate([*starts, end.bounds]), np.concatenate(values), calmed)


def is_ct(values: Column) -> bool:
    """In Hounsfield units, with air at -1000 and soft tissue near 0, and little between air and the padding."""
    sample = values.ravel()[:: values.size // 100_000 | 1].astype(np.float32)
    air, tissue, between = (float((np.abs(sample - middle) < 100).mean()) for middle in (-950, 0, -450))
    return air > 0.05 and tissue > 0.02 and min(air, tissue) > 1.5 * between


def _changed(voxels: Column) -> Flags:
    bits = voxels.view(f"u{voxels.itemsize}")  # NaN then equals NaN, and the byte order does not matter
    return bits[1:] != bits[:-1]


def _scaled(stored: Column, slope: float, intercept: float) -> Column:
    with np.errstate(all="ignore"):
        values = stored if (slope, intercept) == (1, 0) else stored * float(slope) + float(intercept)
    return np.where(np.isfinite(values), values, 0) if values.dtype.kind == "f" else values


def _are_fractions(values: Column) -> bool:
    return values.dtype.kind == "f" and np.abs(values).max() <= 1.01 and len(np.unique(values[::61])) > 3


def _calmed(values: Floats) -> Floats:
    """A network's probabilities differ in every voxel; rounding the clear ones makes them as sparse as a mask."""
    calmed = values * (np.abs(values) >= FAINT) + 0.0
    calmed[values > SURE] = 1
    return calmed


def _too_intricate() -> FormatError:
    return FormatError(f"its value changes more than {MAX_CHANGES:,} times along its rows, which is the limit.")
