"""Dropping the twigs that noise grows on a vessel's wall. Being attached, they are no components of their own."""

import numpy as np

from treeviewer.model.arrays import Flags, Floats, placed
from treeviewer.model.wording import counted
from treeviewer.tracing.connectivity import chains
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.grey.segmenting import Segmentation
from treeviewer.tracing.record import noting_each
from treeviewer.tracing.retina.lines import without_loose_points

_LEAST_EVIDENCE = 9.0
"""Vesselness above the level, summed along a twig, in finest radii."""
_ROUNDS = 3


def without_faint_twigs(graph: RawGraph, segmentation: Segmentation) -> RawGraph:
    """The graph's source tells where the image lies. An image that was not filtered keeps its twigs."""
    analysis = segmentation.analysis
    if analysis.settings.scales is None or graph.source is None:
        return graph
    middles = graph.points[graph.edges].mean(axis=1)
    voxels = placed(middles, np.linalg.inv(graph.source.placement))[:, : analysis.strength.ndim][:, ::-1]
    strengths = analysis.strength[tuple(voxels.round().astype(int).clip(0, np.array(analysis.strength.shape) - 1).T)]
    evidence = np.maximum(strengths - segmentation.thresholds.level, 0) * graph.lengths / analysis.settings.scales[0]
    kept = np.ones(len(graph.edges), bool)
    for _ in range(_ROUNDS):
        kept[kept] = ~_faint_twigs(graph.with_edges(kept), middles[kept], evidence[kept])
    if kept.all():
        return graph
    lines = graph.segments(~kept)
    places = middles[~kept][np.unique(chains(graph.links)[~kept], return_index=True)[1]]
    return noting_each(
        without_loose_points(graph.with_edges(kept)),
        lambda own, _: f"Dropped {counted(len(own), 'twig')} too short and faint to tell from noise.",
        places,
        lines,
    )


def _faint_twigs(graph: RawGraph, middles: Floats, evidence: Floats) -> Flags:
    """Their edges. Each fork loses only its faintest, since the other may be the vessel's end."""
    owners, degrees = chains(graph.links), np.bincount(graph.links.ravel())
    widths = np.zeros(len(degrees))
    np.maximum.at(widths, graph.links, graph.end_radii_or_zero)
    is_tip = (degrees[graph.links] == 1) & ~np.isin(graph.links, graph.roots)
    edges, ends = np.nonzero(degrees[graph.links] > 2)
    forks, bases = np.full(owners.max() + 1, -1), np.zeros((owners.max() + 1, middles.shape[1]))
    forks[owners[edges]], bases[owners[edges]] = graph.links[edges, ends], graph.points[graph.edges[edges, ends]]
    is_clear = np.linalg.norm(middles - bases[owners], axis=1) > 1.5 * widths[forks[owners]]
    totals = np.bincount(owners, evidence * is_clear)
    faint = np.flatnonzero((np.bincount(owners, is_tip.any(axis=1)) > 0) & (forks >= 0) & (totals < _LEAST_EVIDENCE))
    faint = faint[np.argsort(totals[faint])]
    return np.isin(owners, faint[np.unique(forks[faint], return_index=True)[1]])
