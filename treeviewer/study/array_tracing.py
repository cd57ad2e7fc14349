"""Tracing a mask that a script already holds, in the same way as one in a file."""

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.formats.images.layers import Gatherer, checked_shape
from treeviewer.formats.images.volume import Volume, placement_of, traced
from treeviewer.formats.limits import FormatError
from treeviewer.formats.notes import FROM_RAS
from treeviewer.formats.reading import Options, Reading
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.frame import Frame
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.model.units import PIXELS
from treeviewer.tracing.graph import chief_of
from treeviewer.tracing.repair import repair

_SLAB_VOXELS = 16_000_000


def trace(
    mask: ArrayLike,
    spacing: ArrayLike | None = None,
    *,
    affine: ArrayLike | None = None,
    space: str = "RAS",
    segment: str | int | None = None,
    name: str = "tree",
    progress: Progress = unwatched,
) -> Tree:
    """The chief tree in a 2D or 3D array of flags, labels or probabilities.

    Voxel (i, j, k) lies at `(i, j, k) * spacing`, or at `affine @ (i, j, k, 1)` in `space`, in millimetres.
    """
    voxels = np.asarray(mask)
    if voxels.ndim not in (2, 3) or not voxels.size or voxels.dtype.kind not in "biuf" or voxels.itemsize > 8:
        raise TreeviewerError("A mask is a 2D or 3D array of numbers.")
    placement, frame = geometry_of(voxels.ndim, spacing, affine, space.upper())
    try:
        shape = checked_shape(voxels.shape, 1, voxels.itemsize)
        slices, gatherer = voxels.T.reshape(shape), Gatherer(shape, 1)
        area = shape.rows * shape.columns
        for first in range(0, shape.slices, step := -(-_SLAB_VOXELS // area)):
            slab = slices[first : first + step].copy("K").ravel()  # a compact copy is far quicker to transpose
            gatherer.add(0, first * area, slab.view(np.uint8) if slab.dtype == bool else slab)
        volume = Volume(shape=shape, layers=gatherer.layers(), placement=placement, frame=frame)
        graphs = traced(volume, Reading((), Options(segment=None if segment is None else str(segment)), progress))
    except FormatError as error:
        raise TreeviewerError(f"The array cannot be traced: {error}") from error
    return repair(chief_of(graphs), name, longest_only=True)[0]


def geometry_of(
    dimension: int, spacing: ArrayLike | None, affine: ArrayLike | None, space: str
) -> tuple[Floats, Frame]:
    if spacing is not None and affine is not None:
        raise TreeviewerError("Give a spacing or an affine, and not both.")
    try:
        if affine is None:
            sides = np.broadcast_to(np.asarray(1 if spacing is None else spacing, float), dimension)
            return placement_of(np.diag(sides), np.zeros(3)), Frame(PIXELS if spacing is None else "mm", False)
        matrix = np.asarray(affine, float).reshape(4, 4)
        placement = placement_of(matrix[:3, :dimension].T, matrix[:3, 3])
        return {"RAS": FROM_RAS, "LPS": np.eye(4)}[space] @ placement, Frame(unit_assumed=False, patient=True)
    except KeyError:
        raise TreeviewerError(f"An affine leads to RAS or LPS, and not to {space!r}.") from None
    except (FormatError, ValueError):
        raise TreeviewerError(f"The voxels need {dimension} usable sizes, or a 4×4 affine that gives them.") from None
