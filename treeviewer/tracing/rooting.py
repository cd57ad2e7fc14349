"""Choose a root where the source marks none."""

import numpy as np

from treeviewer.tracing.graph import RawGraph


def find_root(graph: RawGraph) -> tuple[int, str]:
    """The free end at which a connected graph without loops starts, and the reason for choosing it."""
    ends = graph.links.ravel()
    free = np.flatnonzero(np.bincount(ends)[ends] == 1)
    if graph.end_radii is None:
        return int(ends[free[0]]), "the first free end"
    return int(ends[free[graph.end_radii.ravel()[free].argmax()]]), "the thickest free end"
