"""Share the record of a graph's repairs among the trees that its pieces become."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.repairs import Repair
from treeviewer.tracing.connectivity import grouped
from treeviewer.tracing.graph import RawGraph

Wording = Callable[[Ints, Ints], str]
"""The sentence for some of a repair's places and some of its lines, given by their indices.

While a mask is traced it must be picklable, since the graph may come back from a cluster.
"""


class _Local(Repair):
    """Changes that each concern one piece, which is told of its own alone."""

    wording: Wording


def noting_each(
    graph: RawGraph, wording: Wording, places: Floats | None = None, lines: Floats | None = None
) -> RawGraph:
    """As `graph.noting`, which speaks of the whole file, but for changes within pieces."""
    every_place, every_line = (np.arange(0 if items is None else len(items)) for items in (places, lines))
    local = _Local(wording(every_place, every_line), places, lines)
    local.wording = wording
    return replace(graph, repairs=(*graph.repairs, local))


def shared_out(graph: RawGraph, tree_of_edge: Ints) -> list[tuple[str, ...]]:
    """The repairs of each tree, given each edge's tree or -1. A place or line goes to the nearest tree only."""
    repairs = [Repair.of(repair) for repair in graph.repairs]
    count = int(tree_of_edge.max()) + 1
    records: list[list[str]] = [[] for _ in range(count)]
    among_all, among_kept = (_finder(graph, tree_of_edge, least) for least in (-1, 0))
    for repair in repairs:
        nearest = among_all if isinstance(repair, _Local) else among_kept
        shares = (grouped(nearest(points) + 1, count + 1)[1:] for points in (repair.places, repair.lines[:, 0]))
        for record, places, lines in zip(records, *shares, strict=True):
            if not isinstance(repair, _Local):
                record.append(Repair(repair, repair.places[places], repair.lines[lines]))
            elif len(places) or len(lines):
                record.append(Repair(repair.wording(places, lines), repair.places[places], repair.lines[lines]))
    return [tuple(record) for record in records]


def _finder(graph: RawGraph, tree_of_edge: Ints, least: int) -> Callable[[Floats], Ints]:
    """A function that gives the tree nearest to each position, among those numbered `least` or more."""
    edges = np.flatnonzero(tree_of_edge >= least)
    trees = tree_of_edge[edges]
    if (trees == trees[0]).all():
        return lambda positions: np.full(len(positions), trees[0])
    from scipy.spatial import KDTree

    ends = KDTree(in_space(graph.points)[graph.edges[edges].ravel()], balanced_tree=False)
    return lambda positions: trees[ends.query(np.nan_to_num(positions))[1].clip(max=ends.n - 1) // 2]
