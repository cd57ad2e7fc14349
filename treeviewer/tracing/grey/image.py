"""A grey image, and where it lies."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from treeviewer.model.arrays import Column, Floats, Ints, placed
from treeviewer.model.frame import Frame
from treeviewer.model.sources import Source


@dataclass(frozen=True, eq=False, kw_only=True)
class GreyImage:
    values: Floats
    """(rows, columns) or (slices, rows, columns) Finite, in float32."""
    placement: Floats = field(default_factory=lambda: np.eye(4))
    """(4, 4) As in `Source`."""
    frame: Frame = field(default_factory=Frame)
    png: bytes | None = None
    """A 2D image as it is shown, in colour if it has any."""
    is_picture: bool = False
    """It lies upright in pixels, as a photograph does, and so may be of a retina."""
    notes: tuple[str, ...] = ()
    name: str = "tree"
    files: tuple[Path, ...] = ()

    @property
    def spacing(self) -> Floats:
        """The length of a step along each axis of `values`."""
        return Source(placement=self.placement).spacing[: self.values.ndim][::-1]

    def places(self, voxels: Ints) -> Floats:
        """(..., 3) Where these indices of `values` lie."""
        return placed(voxels[..., ::-1].astype(float), self.placement)


def finite(values: Column) -> Floats:
    """As `GreyImage` holds them. What is not a number, or past any real value, becomes the lowest of the rest."""
    with np.errstate(all="ignore"):
        greys = np.ascontiguousarray(values, np.float32)
        usable = np.abs(greys) < 1e15
    if usable.all():
        return greys if greys.flags.writeable else greys.copy()
    return np.where(usable, greys, greys[usable].min() if usable.any() else np.float32(0))
