"""A good matching between two large trees, by dynamic programming over pairs of nodes.

QED² = |A|² + |B|² - gain. With c a child of u and d a child of v, the best gains obey

    subtree[u, v] = max(max(2<x_u, y_v>, 0) + forest[u, v], subtree[c, v], subtree[u, d])
    forest[u, v]  = max(pairing(F, G) - 2 |collapsed(F)| |collapsed(G)|, forest[c, v], forest[u, d])

over the frontiers F of u and G of v, where `pairing` assigns their members by `subtree`. The loss term is that
of one transition of all the collapsed branches together. The true loss is never greater.
"""

from collections.abc import Iterator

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
    tables = empty_tables(a, b, 1 / max(a.shape.weights[0] + b.shape.weights[0], 1e-300), ordered)
    programs = programs_up_to(a.frontiers.members.shape[1], ordered)
    attributes_b = np.ascontiguousarray(b.shape.attributes.T * np.sqrt(tables.scale), np.float32)
    for start, stop in blocks_of_rows(a, b, progress):
        fill_rows(a, b, attributes_b, programs, tables, start, stop)
    return trace_back(a, b, tables)


def empty_tables(a: Side, b: Side, scale: float, ordered: bool) -> Tables:
    nodes, forks = ((len(a.shape.parents), len(b.shape.parents)), (len(a.frontiers.forks), len(b.frontiers.forks)))
    return Tables(np.empty(nodes, np.float32), np.empty(forks, np.float32), np.empty(forks, np.int32), scale, ordered)


def blocks_of_rows(a: Side, b: Side, progress: Progress) -> Iterator[tuple[int, int]]:
    """A's nodes from the last to the first, with a chance to cancel between the blocks."""
    rows = len(a.shape.parents)
    work = len(a.frontiers.owners) * len(b.frontiers.owners) + rows * len(b.shape.parents)
    rows_at_once = max(16, rows * _WORK_BETWEEN_REPORTS // work)
    for stop in range(rows, 0, -rows_at_once):
        progress(rows - stop, rows)
        yield max(stop - rows_at_once, 0), stop
