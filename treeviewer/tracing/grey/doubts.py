"""Whether a segmentation that nobody asked for is of vessels."""

import numpy as np
from scipy import ndimage

from treeviewer.tracing.grey.segmenting import Segmentation


def doubt_about(segmentation: Segmentation) -> str:
    """Why it should not be traced, as a clause; empty if it may."""
    if not segmentation.lasting:
        return "nothing in it stands out from the noise as a vessel does"
    labels, _ = ndimage.label(segmentation.mask, np.ones((3,) * segmentation.mask.ndim))
    sizes = np.bincount(labels[segmentation.mask])
    if sizes.max() < sizes.sum() / 3:
        return "its lines are scattered, and form no tree"
    return ""
