"""Whether a segmentation with no settings is of vessels. Any photograph has some ridges."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Flags
from treeviewer.model.progress import Progress
from treeviewer.tracing.grey.field import coarse, continued
from treeviewer.tracing.grey.image import GreyImage
from treeviewer.tracing.grey.segmenting import Analysis, Segmentation, analyse, segment

_GLANCED_PIXELS = 1_000_000
_LARGE = 0.3
"""Of the largest piece."""
_LEAST_SHARE, _LEAST_EXPLAINED = 0.6, 0.33
_MOST_FILLED = 0.4
_LEAST_MESHES, _MESHED_SHARE = 12, 0.5


def doubt_about(segmentation: Segmentation) -> str:
    """Why it should not be traced, as a clause; empty if it may."""
    analysis, mask = segmentation.analysis, segmentation.mask
    if not segmentation.lasting:
        return "nothing in it stands out from the noise as a vessel does"
    labels, _ = ndimage.label(mask, np.ones((3,) * mask.ndim))
    sizes = np.bincount(labels[mask])
    is_large = sizes >= _LARGE * sizes.max()
    share = sizes[is_large].sum() / sizes.sum()
    if share < _LEAST_SHARE or is_large.sum() > 6 or mask.mean() > _MOST_FILLED:
        return "its lines are scattered, and form no tree"
    if analysis.settings.scales and share * _explained(analysis, is_large[labels]) < _LEAST_EXPLAINED:
        return "most of what it shows is not vessels"
    return "its lines form a mesh, and no tree" if mask.ndim == 2 and _is_mesh(mask) else ""


def doubt_at_a_glance(image: GreyImage, progress: Progress) -> str:
    """The same from a small copy of a large picture, so that a snapshot is refused in seconds."""
    step = int(np.sqrt(image.values.size / _GLANCED_PIXELS))
    if image.values.ndim != 2 or step < 2 or min(image.values.shape) < step:
        return ""
    rows, columns = (size // step for size in image.values.shape)
    small = image.values[: rows * step, : columns * step].reshape(rows, step, columns, step).mean(axis=(1, 3))
    return doubt_about(segment(analyse(replace(image, values=small), progress=progress)))


def _explained(analysis: Analysis, vessels: Flags) -> float:
    """The vessels' share of the image's detail at their scales. Cubes weigh down the noise, up to their own height."""
    assert analysis.settings.scales is not None
    image, field, (finest, widest) = analysis.image, analysis.field, analysis.settings.scales
    values = image.values if field is None else continued(image.values, field)
    fine = ndimage.gaussian_filter(values, finest / image.spacing, truncate=2)
    detail = fine - ndimage.uniform_filter(fine, 2 * np.ceil(widest / image.spacing).astype(int) + 1)
    own = np.maximum(detail[vessels] * (1 if analysis.settings.vessels == "bright" else -1), 0)
    height = max(float(np.percentile(own, 90)), 1e-30)
    everything = np.minimum(np.abs(coarse(detail)) / height, 1) ** 3 * (1 if field is None else coarse(field))
    return float((np.minimum(own / height, 1) ** 3).sum() / max(everything.mean() * detail.size, 1e-30))


def _is_mesh(mask: Flags) -> bool:
    """The spaces between a tree's branches hold twigs, so they are far from convex. Those of a wall or a net do not."""
    spaces, count = ndimage.label(~mask)
    areas = np.bincount(spaces.ravel())[1:]
    edges = np.bincount(spaces[ndimage.binary_dilation(mask)], minlength=count + 1)[1:]
    is_wide = (areas > 3 * edges) & (areas < mask.size / _LEAST_MESHES)
    is_plain = is_wide & (edges**2 < 32 * areas)
    return bool(is_plain.sum() >= _LEAST_MESHES and areas[is_plain].sum() > _MESHED_SHARE * areas.sum())
