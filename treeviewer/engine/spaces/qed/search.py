"""A good matching between two large trees, by dynamic programming over pairs of nodes.

QED² = |A|² + |B|² - gain. With c a child of u and d a child of v, the best gains obey

    subtree[u, v] = max(max(2<x_u, y_v>, 0) + forest[u, v], subtree[c, v], subtree[u, d])
    forest[u, v]  = max(pairing(F, G) - 2 |collapsed(F)| |collapsed(G)|, forest[c, v], forest[u, d])

over the frontiers F of u and G of v, where `pairing` assigns their members by `subtree`. The loss term is that
of one transition of all the collapsed branches together. The true loss is never greater.
"""

import numpy as np

from treeviewer.engine.spaces.qed.backtrack import trace_back
from treeviewer.engine.spaces.qed.programs import programs_up_to
from treeviewer.engine.spaces.qed.sweep import fill_rows
from treeviewer.engine.spaces.qed.tables import Side, Tables
from treeviewer.model.arrays import Ints
from treeviewer.model.progress import Progress

_WORK_BETWEEN_REPORTS = 2_000_000  # pairs of frontiers


def good_matching(a: Side, b: Side, ordered: bool, progress: Progress) -> Ints:
    """Each node of A's partner in B, or -1."""
    nodes, forks = ((len(a.shape.parents), len(b.shape.parents)), (len(a.frontiers.forks), len(b.frontiers.forks)))
    scale = 1 / max(a.shape.weights[0] + b.shape.weights[0], 1e-300)
    tables = Tables(np.empty(nodes, np.float32), np.empty(forks, np.float32), np.empty(forks, np.int32), scale, ordered)
    programs = programs_up_to(a.frontiers.members.shape[1], ordered)
    attributes_b = np.ascontiguousarray(b.shape.attributes.T * np.sqrt(scale), np.float32)
    work = len(a.frontiers.owners) * len(b.frontiers.owners) + nodes[0] * nodes[1]
    rows_at_once = max(16, nodes[0] * _WORK_BETWEEN_REPORTS // work)
    for stop in range(nodes[0], 0, -rows_at_once):
        progress(nodes[0] - stop, nodes[0])
        fill_rows(a, b, attributes_b, programs, tables, max(stop - rows_at_once, 0), stop)
    return trace_back(a, b, tables)
