"""Open every loop at its weakest place."""

from dataclasses import replace
from functools import partial

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.wording import counted, positions
from treeviewer.tracing.connectivity import chains, closing_loops
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.record import noting_each


def cut_loops(graph: RawGraph) -> RawGraph:
    """Cut each loop where it is thinnest or, among equals, at its longest edge.

    A cut detaches one end of an edge, so no length is lost. But a side of a loop that is shorter than the
    tube is wide is a second route through the same tube. It goes whole, or it would leave false tips.
    """
    radii = graph.end_radii_or_zero
    strongest_first = np.lexsort((graph.lengths, -radii.max(axis=1), -radii.min(axis=1)))
    weakest = closing_loops(graph.links, strongest_first)
    thin_ends = radii[weakest].argmin(axis=1)
    places = graph.points[graph.edges[weakest, thin_ends]]

    sides = chains(graph.links)
    diameters = np.bincount(sides, radii.sum(axis=1)) / np.bincount(sides)
    is_short = np.bincount(sides, graph.lengths) < diameters
    is_short[sides[np.isin(graph.links, graph.roots).any(axis=1)]] = False
    doubled = is_short[sides[weakest]]
    dropped = np.isin(sides, sides[weakest[doubled]])
    lines, lengths, unit = graph.segments(dropped), graph.lengths[dropped], graph.frame.unit

    links = graph.links.copy()
    links[weakest, thin_ends] = links.max() + 1 + np.arange(len(weakest))
    graph = replace(graph, vertices=links).with_edges(~dropped)
    doubles, cuts = places[doubled], places[~doubled]
    if len(doubles):
        graph = noting_each(graph, partial(_of_doubles, doubles, lengths, unit), doubles, lines)
    if len(cuts):
        graph = noting_each(graph, partial(_of_cuts, cuts, "thinnest point" if radii.any() else "longest step"), cuts)
    return graph


def _of_doubles(places: Floats, lengths: Floats, unit: str, own: Ints, own_lines: Ints) -> str:
    return (
        f"Dropped the thinner side of {counted(len(own), 'loop')} lying within one tube "
        f"({lengths[own_lines].sum():.3g} {unit} in all), at {positions(places[own])}."
    )


def _of_cuts(places: Floats, weakness: str, own: Ints, _: Ints) -> str:
    return f"Cut {counted(len(own), 'loop')} at the {weakness}: {positions(places[own])}."
