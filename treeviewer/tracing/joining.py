"""Join lines that meet or overlap only by equal coordinates."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.wording import counted
from treeviewer.tracing.connectivity import components, first_of_parallel
from treeviewer.tracing.graph import RawGraph


def join_touching(graph: RawGraph) -> RawGraph:
    """Make one vertex wherever separate pieces touch.

    Equal coordinates within one piece, or where two lines merely cross, are a coincidence: to join them
    would invent a loop.
    """
    links = graph.links
    pieces = components(links)[links]
    if (pieces == pieces[0, 0]).all():
        return graph
    places = place_numbers(graph.points)[graph.edges]
    shared = _differs_within(places, pieces)

    meant = np.zeros_like(shared)
    meant[places[np.bincount(links.ravel())[links] == 1]] = True  # a line ends here
    moving = places[places[:, 0] != places[:, 1]]
    meant[np.delete(moving, first_of_parallel(moving), axis=0)] = True  # lines run together here
    joined = (shared & meant)[places]
    if not joined.any():
        return graph

    vertex_of = np.arange(links.max() + 1)
    vertex_of[links[joined]] = len(vertex_of) + places[joined]
    graph = replace(graph, vertices=vertex_of[links], roots=vertex_of[graph.roots])
    lines = counted(len(np.unique(pieces[joined])), "line")
    return graph.noting(f"Joined {lines} that met only by equal coordinates.")


def merge_overlaps(graph: RawGraph) -> RawGraph:
    """Keep one copy of each edge that is stored several times, and none that joins a vertex to itself."""
    kept = first_of_parallel(graph.links)
    kept = kept[graph.links[kept, 0] != graph.links[kept, 1]]
    if len(kept) == len(graph.edges):
        return graph
    repeated = np.delete(graph.lengths, kept).sum()
    graph = graph.with_edges(kept)
    if repeated == 0:
        return graph
    return graph.noting(f"Merged overlapping paths, which repeated {repeated:.5g} {graph.frame.unit} of line.")


def place_numbers(points: Floats) -> Ints:
    """A number for each point, equal for equal coordinates."""
    order = np.lexsort(points.T)
    numbers = np.zeros(len(points), np.int64)
    numbers[order[1:]] = np.cumsum(np.diff(points[order], axis=0).any(axis=1))
    return numbers


def _differs_within(groups: Ints, values: Ints) -> Flags:
    """For each group, whether it holds more than one value."""
    sample = np.zeros(groups.max() + 1, values.dtype)
    sample[groups] = values
    return np.bincount(groups[sample[groups] != values], minlength=len(sample)) > 0
