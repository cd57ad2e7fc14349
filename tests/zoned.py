"""Trees with a planted zone."""

import numpy as np

from treeviewer import write
from treeviewer.model.layout import laid_out
from treeviewer.model.topology import sum_above


def patchy_tree(name, start=3):
    """255 branches, mostly leaves; those from `start` on are mostly flowers, and one has no fate."""
    branches = np.arange(255)
    parents = (branches - 1) // 2
    inside = sum_above(parents, (branches == start) * 1)
    fates = np.where((inside == 1) != (branches % 11 == 10), "flower", "leaf")
    fates[-1] = ""
    return laid_out(parents, name=name, attributes={"fate": fates}), inside


def write_patchy(folder):
    folder.mkdir()
    for name, start in (("even", -1), ("patchy", 3)):
        write(patchy_tree(name, start)[0], folder / f"{name}.vtp")
    return folder
