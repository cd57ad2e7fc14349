"""The one step from a raw graph to trees. Each change that it makes is a sentence in `Tree.repairs`."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, position, positions
from treeviewer.tracing.branches import grow_tree
from treeviewer.tracing.connectivity import components
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.joining import join_touching, merge_overlaps
from treeviewer.tracing.loops import cut_loops
from treeviewer.tracing.paths import merge_near_paths
from treeviewer.tracing.rooting import find_root

MAX_TREES = 10_000
MAX_COORDINATE = 1e100  # squares of lengths, and their sums, stay finite


def repair(graph: RawGraph, name: str = "tree", *, longest_only: bool = False) -> list[Tree]:
    """A tree for each separate piece of `graph`, longest first, named "name", "name (2)", ..."""
    graph = _with_usable_radii(_with_usable_points(graph))
    if graph.joined_by_position:
        graph = join_touching(merge_near_paths(graph))
    if _has_loops(graph):
        graph = merge_overlaps(graph)
        if _has_loops(graph):
            graph = cut_loops(graph)
    graph, pieces = _separate(graph)

    if len(pieces) > 1 and longest_only:
        others = counted(len(pieces) - 1, "separate piece")
        length = graph.lengths[np.concatenate(pieces[1:])].sum()
        graph = graph.noting(f"Left out {others}, {length:.5g} {graph.frame.unit} long, and kept the longest.")
        pieces = pieces[:1]
    elif len(pieces) > MAX_TREES:
        raise InvalidTreeError(f"It has {len(pieces):,} separate pieces, and the limit is {MAX_TREES:,}.")
    elif len(pieces) > 1:
        graph = graph.noting(f"Made a tree of each of {len(pieces):,} separate pieces.")
    return [
        _rooted_tree(graph.with_edges(edges), name if number == 1 else f"{name} ({number})")
        for number, edges in enumerate(pieces, 1)
    ]


def _with_usable_points(graph: RawGraph) -> RawGraph:
    if len(graph.edges) == 0:
        held = "a single point" if len(graph.points) == 1 else counted(len(graph.points), "point")
        raise InvalidTreeError(f"It holds {held} and no lines, so there is no tree.")
    unusable = np.flatnonzero(~(np.abs(graph.points) < MAX_COORDINATE))
    if len(unusable):
        point = unusable[0] // graph.points.shape[1]
        raise InvalidTreeError(f"Point {point} is at {position(graph.points[point])}, which is not a usable position.")
    if not graph.points[:, 2:].any():
        graph = replace(graph, points=graph.points[:, :2])
    loose = graph.points[np.bincount(graph.edges.ravel(), minlength=len(graph.points)) == 0]
    if len(loose):
        return graph.noting(f"Left out {counted(len(loose), 'point')} on no line: {positions(loose)}.")
    return graph


def _with_usable_radii(graph: RawGraph) -> RawGraph:
    if graph.radii is None:
        return graph
    unknown = ~(np.isfinite(graph.radii) & (graph.radii >= 0))
    if not unknown.any():
        return graph
    if unknown.all():
        return replace(graph, radii=None)
    radii = counted(unknown.sum(), "missing or negative radius", "missing or negative radii")
    return replace(graph, radii=np.where(unknown, 0, graph.radii)).noting(f"Set {radii} to 0.")


def _has_loops(graph: RawGraph) -> bool:
    if len(graph.edges) == 0:
        return False
    labels = components(graph.links)
    return len(graph.edges) > len(labels) - labels.max() - 1


def _separate(graph: RawGraph) -> tuple[RawGraph, list[Ints]]:
    """The edges of each piece that has a length or a marked root, longest first."""
    no_length = InvalidTreeError("Its lines have no length, so there is no tree.")
    if len(graph.edges) == 0:
        raise no_length
    labels = components(graph.links)
    _, firsts, piece_of = np.unique(labels[graph.links[:, 0]], return_index=True, return_inverse=True)
    lengths = np.bincount(piece_of, graph.lengths)
    kept = lengths > 0
    kept[piece_of[np.isin(graph.links, graph.roots).any(axis=1)]] = True
    if not kept.any():
        raise no_length
    if not kept.all():
        places = graph.points[graph.edges[firsts[~kept], 0]]
        graph = graph.noting(f"Left out {counted(len(places), 'line')} of no length: {positions(places)}.")
    pieces = np.split(np.argsort(piece_of, kind="stable"), np.cumsum(np.bincount(piece_of))[:-1])
    return graph, [pieces[piece] for piece in np.lexsort((firsts, -lengths)) if kept[piece]]


def _rooted_tree(piece: RawGraph, name: str) -> Tree:
    vertices, links = np.unique(piece.links, return_inverse=True)
    marked = np.flatnonzero(np.isin(vertices, piece.roots))
    piece = replace(piece, vertices=links.reshape(-1, 2), roots=marked)
    if len(marked) == 1:
        return grow_tree(piece, int(marked[0]), name)
    root, reason = find_root(piece)
    place = position(piece.points[piece.edges[piece.links == root][0]])
    marks = "No root is" if len(marked) == 0 else f"{len(marked)} roots are"
    return grow_tree(piece.noting(f"{marks} marked; chose {reason}, at {place}."), root, name)
