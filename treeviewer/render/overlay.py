"""A picture of a grey image with its mask and trees on top, for checking them by eye."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from treeviewer.model.arrays import Floats, placed
from treeviewer.model.errors import ClusterError, FileError, TreeviewerError
from treeviewer.model.files import FIGURE_MARK, check_free, replacing
from treeviewer.model.tree import Tree
from treeviewer.render.grey_layers import ADDED, INKS, KEPT, shades_of
from treeviewer.render.theme import rgb

if TYPE_CHECKING:
    from treeviewer.study.segmenting import Segmented
    from treeviewer.tracing.grey.segmenting import Segmentation

_LEAST_SIDE = {2: 1400, 3: 700}
_LINE, _ROOT = "#ff2d55", "#ffffff"
_OPACITY = {KEPT: 0.4, ADDED: 0.9}


def check_overlay_name(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise FileError(path, "the name of an overlay must end in .png.")


def write_overlay(result: "Segmented", path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """The mask is blue, its joins yellow and the trees red. A volume is projected along each of its axes."""
    check_overlay_name(Path(path))
    check_free(path, overwrite)
    try:
        trees = result.trees
    except ClusterError:
        raise
    except TreeviewerError:  # the mask alone then shows why
        trees = []
    image = result.segmentation.analysis.image
    zoom = max(1 / image.spacing.min(), _LEAST_SIDE[image.values.ndim] / (image.values.shape * image.spacing).max())
    views = [_view(result.segmentation, trees, axis, zoom) for axis in ([None] if image.values.ndim == 2 else range(3))]
    sheet = Image.new("RGB", (sum(view.width + 4 for view in views) - 4, max(view.height for view in views)))
    for place, view in enumerate(views):
        sheet.paste(view, (sum(before.width + 4 for before in views[:place]), 0))
    notes = PngInfo()
    notes.add_text("Software", FIGURE_MARK)
    with replacing(path, overwrite=overwrite) as draft:
        sheet.save(draft, "PNG", pnginfo=notes, compress_level=3)


def _view(segmentation: "Segmentation", trees: Sequence[Tree], axis: int | None, zoom: float) -> Image.Image:
    """`zoom` is in pixels for each unit of length."""
    image = segmentation.analysis.image
    shown = [own for own in range(image.values.ndim) if own != axis][::-1]
    pixels = zoom * image.spacing[shown]
    size = tuple(np.maximum(np.round(pixels * np.array(image.values.shape)[shown]), 1).astype(int).tolist())
    pick = np.max if segmentation.analysis.settings.vessels == "bright" else np.min
    backdrop = Image.fromarray(shades_of(pick(image.values, () if axis is None else axis))).convert("RGB")
    view = backdrop.resize(size, Image.Resampling.BILINEAR)
    for state, voxels in ((KEPT, segmentation.mask), (ADDED, segmentation.added)):
        cover = (voxels if axis is None else voxels.any(axis)) * np.uint8(255 * _OPACITY[state])
        view.paste(rgb(INKS[state].colour), mask=Image.fromarray(cover).resize(size, Image.Resampling.NEAREST))
    pen, width = ImageDraw.Draw(view), max(2, max(size) // 1000)
    for tree in trees:
        # A mirrored eye has a mirrored source.
        back = np.linalg.inv(tree.source.placement if tree.source else image.placement)
        places: Floats = (placed(tree.points, back)[:, : image.values.ndim][:, ::-1][:, shown] + 0.5) * pixels
        for curve in np.split(places, tree.offsets[1:-1]):
            pen.line(curve.ravel().tolist(), _LINE, width)
        pen.circle(places[0].tolist(), 3 * width, _ROOT, _LINE)
    return view
