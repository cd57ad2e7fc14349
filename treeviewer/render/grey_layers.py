"""An image and its mask as bytes to draw, in slices or projected. This is plain numpy, for any thread."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from treeviewer.model.arrays import Column, Floats
from treeviewer.render.colouring import Legend
from treeviewer.render.grey_planes import Plane
from treeviewer.render.plots.description import Axis, Photo, Plot
from treeviewer.render.theme import rgb

if TYPE_CHECKING:
    from treeviewer.tracing.grey.segmenting import Segmentation


class Ink(NamedTuple):
    words: str
    colour: str
    opacity: float


UNDECIDED, DROPPED, KEPT, ADDED = range(1, 5)
"""What became of a voxel; 0 is none of these. Along a ray, the highest shows."""
INKS = {
    UNDECIDED: Ink("not yet judged", "#c8d0da", 0.55),
    DROPPED: Ink("dropped", "#ff7a29", 0.6),
    KEPT: Ink("kept", "#19c8f0", 0.55),
    ADDED: Ink("joined or filled", "#ffec3d", 1.0),
}
MASK_KEY = Legend("", *zip(*(INKS[state][:2] for state in (KEPT, ADDED, DROPPED)), strict=True))
_SAMPLED_VOXELS = 200_000
_CLIPPED_PERCENT = 0.05


@dataclass(frozen=True, eq=False)
class Layer:
    cells: Column
    """(slices, rows, columns)"""
    projections: tuple[Column, ...]
    """Along each axis of a volume, which stays with a length of 1."""

    @classmethod
    def of(cls, values: Column, *, darkest: bool = False) -> Self:
        cells, pick = values.reshape(-1, *values.shape[-2:]), np.min if darkest else np.max
        return cls(cells, tuple(pick(cells, axis, keepdims=True) for axis in range(3 * (len(cells) > 1))))

    def seen(self, plane: Plane, depth: int | None) -> Column:
        """A slice, or with no depth, the projection."""
        section: Column = plane.turned(self.projections[plane.axes[0]] if depth is None else self.cells)[depth or 0]
        return section


def shades_of(values: Floats) -> Column:
    """From black to white, but for a few extreme voxels that would take the contrast."""
    sample = values.ravel()[np.random.default_rng(0).integers(values.size, size=min(values.size, _SAMPLED_VOXELS))]
    low, high = np.percentile(sample.astype(float), [_CLIPPED_PERCENT, 100 - _CLIPPED_PERCENT]).tolist()
    if low == high:
        low, high = float(values.min()), float(values.max())
    shades = np.clip(values, low, high) - low
    shades *= 255 / (high - low or 1)
    return shades.astype(np.uint8)


def states_of(segmentation: "Segmentation") -> Layer:
    above = segmentation.analysis.strength >= np.float64(segmentation.thresholds.level)
    states = above * np.uint8(DROPPED)
    for state, voxels in ((KEPT, segmentation.mask), (ADDED, segmentation.added)):
        np.maximum(states, voxels * np.uint8(state), out=states)
    return Layer.of(states)


def foreseen(states: Column | None, strength: Floats, level: float) -> Column:
    """The outline at a new level, at once, in the colours of the last segmentation as far as that reached."""
    known = np.uint8(UNDECIDED) if states is None else np.maximum(states, np.uint8(UNDECIDED))
    foreseen: Column = (strength >= np.float32(level)) * known
    return foreseen


def mask_plot(shades: Column, states: Column, plane: Plane, unit: str, title: str) -> Plot:
    """Of one slice or projection."""
    colours = np.array([(0, 0, 0), *(rgb(ink.colour) for ink in INKS.values())])
    opacities = np.array([0, *(ink.opacity for ink in INKS.values())])[:, None, None]
    blends = (opacities * colours[:, None] + (1 - opacities) * np.arange(256)[:, None]).round().astype(np.uint8)
    ways = [f"{start} to {end} ({unit})" for start, end in zip(plane.ends[::2], plane.ends[1::2], strict=True)]
    across, down = ways or (unit, unit)
    width, height = plane.extent
    return Plot(
        [Photo(blends[states, shades], width, height)],
        Axis(across, limits=(0, width)),
        Axis(down, limits=(0, height), reversed=True),
        title=title,
        legend=MASK_KEY,
        equal=True,
    )
