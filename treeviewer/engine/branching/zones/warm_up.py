"""Compiles the kernels of zones, when run as a program."""

import numpy as np

from treeviewer.engine.branching.zones.finding import find_zones

if __name__ == "__main__":
    find_zones([np.arange(1000) - 1], [np.arange(1000) // 500], 2, draws=1)
