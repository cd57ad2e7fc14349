"""Calls each kernel of segmenting once, for `warm_up`."""

import numpy as np

from treeviewer.model.progress import unwatched
from treeviewer.tracing.grey.rejoining import joins_between
from treeviewer.tracing.grey.settings import Thresholds
from treeviewer.tracing.grey.vesselness import vesselness


def rehearse() -> None:
    image = np.eye(8, dtype=np.float32)
    vesselness(image, np.ones(2), (1, 1), None, unwatched)
    joins_between(np.diag(np.arange(8, dtype=np.int32)), image, np.ones(2), Thresholds(1, 0, 0, 5, 0))
