"""The one step from a raw graph to trees. Each change that it makes is a sentence in `Tree.repairs`."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.errors import InvalidTreeError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, position, positions
from treeviewer.tracing.branches import grow_tree
from treeviewer.tracing.connectivity import grouped
from treeviewer.tracing.gaps import close_gaps
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.joining import join_touching, merge_overlaps
from treeviewer.tracing.loops import cut_loops
from treeviewer.tracing.paths import merge_near_paths
from treeviewer.tracing.record import noting_each, shared_out
from treeviewer.tracing.rooting import find_root

MAX_TREES = 10_000
MAX_BRANCHES = 1_000_000
MAX_COORDINATE = 1e18
"""And radius. Its square fits single precision, and what programs write for "no value", such as 1e30, lies beyond."""


def repair(graph: RawGraph, name: str = "tree", *, longest_only: bool = False) -> list[Tree]:
    """A tree for each separate piece of `graph`, longest first, named "name", "name (2)", ..."""
    graph = _with_usable_radii(_with_usable_points(graph))
    _check_branch_count(graph)
    if graph.joined_by_position:
        graph = join_touching(merge_near_paths(graph))
    if has_loops := _has_loops(graph):
        graph = merge_overlaps(graph)
    if graph.joined_by_position:
        graph = close_gaps(graph)
    if has_loops and _has_loops(graph):
        graph = cut_loops(graph)
    graph, tree_of_edge = _separate(graph, longest_only=longest_only)

    is_root = np.zeros(graph.links.max() + 1, bool)
    is_root[graph.roots[graph.roots < len(is_root)]] = True
    pieces = zip(grouped(tree_of_edge + 1)[1:], shared_out(graph, tree_of_edge), strict=True)
    return [
        _rooted_tree(
            replace(graph.with_edges(edges), repairs=repairs), is_root, name if number == 1 else f"{name} ({number})"
        )
        for number, (edges, repairs) in enumerate(pieces, 1)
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
        return graph.noting(f"Left out {counted(len(loose), 'point')} on no line: {positions(loose)}.", loose)
    return graph


def _check_branch_count(graph: RawGraph) -> None:
    degrees = np.bincount(graph.links.ravel())
    count = degrees[degrees != 2].sum() // 2 if graph.branches is None else len(np.unique(graph.branches))
    if count > MAX_BRANCHES:
        raise InvalidTreeError(f"It has {count:,} branches, and the limit is {MAX_BRANCHES:,}.")


def _with_usable_radii(graph: RawGraph) -> RawGraph:
    if graph.radii is None:
        return graph
    unknown = ~((graph.radii >= 0) & (graph.radii < MAX_COORDINATE))
    if not unknown.any():
        return graph
    if unknown.all():
        return replace(graph, radii=None)
    return noting_each(
        replace(graph, radii=np.where(unknown, 0, graph.radii)),
        lambda own, _: f"Set {counted(len(own), 'missing or negative radius', 'missing or negative radii')} to 0.",
        graph.points[unknown if unknown.ndim == 1 else graph.edges[unknown]],
    )


def _has_loops(graph: RawGraph) -> bool:
    if len(graph.edges) == 0:
        return False
    labels = graph.pieces
    return len(graph.edges) > len(labels) - labels.max() - 1


def _separate(graph: RawGraph, *, longest_only: bool) -> tuple[RawGraph, Ints]:
    """Number the pieces that become trees, longest first. The edges of the others get -1."""
    no_length = InvalidTreeError("Its lines have no length, so there is no tree.")
    if len(graph.edges) == 0:
        raise no_length
    labels = graph.pieces
    _, firsts, piece_of = np.unique(labels[graph.links[:, 0]], return_index=True, return_inverse=True)
    lengths = np.bincount(piece_of, graph.lengths)
    kept = lengths > 0
    kept[piece_of[np.flatnonzero(np.isin(graph.links, graph.roots)) // 2]] = True
    if not kept.any():
        raise no_length
    places, unit = graph.points[graph.edges[firsts, 0]], graph.frame.unit
    if not kept.all():
        lines = counted((~kept).sum(), "line")
        graph = graph.noting(f"Left out {lines} of no length: {positions(places[~kept])}.", places[~kept])

    def leaving_out(pieces: Flags, noun: str, reason: str) -> RawGraph:
        sentence = f"Left out {counted(pieces.sum(), noun)}, {lengths[pieces].sum():.5g} {unit} long, {reason}."
        return graph.noting(sentence, places[pieces], graph.segments(pieces[piece_of]))

    if (debris := kept & (lengths < graph.least_share * lengths.max())).any():
        graph = leaving_out(debris, "stray piece", f"as shorter than {100 * graph.least_share:.3g}% of the longest")
        kept &= ~debris
    order = np.lexsort((firsts, -lengths))
    order = order[kept[order]]
    if len(order) > 1 and longest_only:
        kept[order[0]] = False
        graph, order = leaving_out(kept, "separate piece", "and kept the longest"), order[:1]
    elif len(order) > MAX_TREES:
        raise InvalidTreeError(f"It has {len(order):,} separate pieces, and the limit is {MAX_TREES:,}.")
    elif len(order) > 1:
        graph = graph.noting(f"Made a tree of each of {len(order):,} separate pieces.")
    numbers = np.full(len(lengths), -1)
    numbers[order] = np.arange(len(order))
    return graph, numbers[piece_of]


def _rooted_tree(piece: RawGraph, is_root: Flags, name: str) -> Tree:
    vertices, links = np.unique(piece.links, return_inverse=True)
    marked = np.flatnonzero(is_root[vertices])
    piece = replace(piece, vertices=links.reshape(-1, 2), roots=marked)
    if len(marked) == 1:
        return grow_tree(piece, int(marked[0]), name)
    root, reason = find_root(piece)
    place = piece.points[piece.edges[piece.links == root][0]]
    marks = "No root is" if len(marked) == 0 else f"{len(marked)} roots are"
    return grow_tree(piece.noting(f"{marks} marked; chose {reason}, at {position(place)}.", place), root, name)
