"""Dimension 1 of the Vietoris–Rips filtration of a point cloud, through Ripser, which releases the GIL.

`pyRipser` is the compiled part of the package ripser, whose own module would load scikit-learn and stall the window.
"""

from typing import NamedTuple

import numpy as np
from pyRipser import doRipsFiltrationDMSparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress

_MARGIN = 1.1
_WIDENING = 1.3
_WITNESSES = 4
_PAIRS_A_BATCH = 256
_ROUNDING = 1e-9


class RipsLoops(NamedTuple):
    """As in `Loops`."""

    births: Floats
    deaths: Floats
    links: Ints
    closing: Ints


def rips_loops(points: Floats, guess: float, progress: Progress) -> RipsLoops:
    """Exactly those of the whole filtration. A good `guess` at the last death only saves time."""
    progress(0, 0)
    links = _unblocked(points)
    # No loop is born after the longest link, so once all have died the rest of the filtration can change nothing.
    reach = _MARGIN * lengths_of(points, links).max(initial=guess)
    while True:
        progress(0, 0)
        edges = KDTree(points).query_pairs(reach, output_type="ndarray")
        edges = edges[np.argsort(lengths_of(points, edges))]
        if (bars := _bars(edges, len(points))) is not None:
            break
        reach *= _WIDENING
    births, deaths = (lengths_of(points, edges[own]) for own in bars.T)
    order = np.lexsort((births, births - deaths))[: np.sum(deaths - births > _ROUNDING * reach)]
    kept = np.flatnonzero(np.isin(edges @ [len(points), 1], links @ [len(points), 1]))
    return RipsLoops(births[order], deaths[order], edges[kept], np.searchsorted(kept, bars[order, 0]))


def _bars(edges: Ints, count: int) -> Ints | None:
    """(n, 2) The edges, which come in this order, at which each loop is born and dies. None if one outlives them."""
    if len(edges) < 4:
        return np.empty((0, 2), np.int64)
    # Ripser works in single precision. Ranks are exact in that, and name their edges.
    by_point = np.lexsort(edges.T[::-1])
    firsts, seconds = np.ascontiguousarray(edges[by_point].T, np.int32)
    found = doRipsFiltrationDMSparse(firsts, seconds, (by_point + 1).astype(np.float32), count, 1, np.inf)
    bars = np.reshape(found["births_and_deaths_by_dim"][1], (-1, 2))
    return bars.astype(np.int64) - 1 if np.isfinite(bars).all() else None


def _unblocked(points: Floats) -> Ints:
    """(m, 2) The pairs with no point nearer to both than they are to each other: the relative neighbourhood graph."""
    distances = cdist(points, points).astype(np.float32)
    open_ = np.ones(distances.shape, bool)
    # A point's nearest neighbours block nearly all its pairs.
    for near in KDTree(points).query(points, range(2, 2 + min(_WITNESSES, len(points))))[1].T % len(points):
        open_ &= np.maximum(distances[near], distances[np.arange(len(points)), near, None]) >= distances
    pairs = np.argwhere(np.triu(open_ & open_.T, 1))
    return np.concatenate(
        [
            own[np.maximum(distances[own[:, 0]], distances[own[:, 1]]).min(axis=1) >= distances[tuple(own.T)]]
            for own in np.array_split(pairs, 1 + len(pairs) // _PAIRS_A_BATCH)
        ]
    )


def lengths_of(points: Floats, pairs: Ints) -> Floats:
    steps = points[pairs[:, 0]] - points[pairs[:, 1]]
    return np.sqrt(np.einsum("ij,ij->i", steps, steps))
