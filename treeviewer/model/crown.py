"""Sharing out the crown of a drawn tree among its limbs.

Each limb owns a convex cell with its start at one corner, and grows towards the cell's centroid. What lies ahead of
its end is cut by rays into a cell for each child, with areas in proportion to what they bear. Cells never overlap,
so limbs never cross. A cell's rim is a row of corners from left to right, as seen from the apex; corners may repeat.
"""

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.topology import offsets_of, sum_above, sum_below, sum_with_siblings

_CORNERS = 12
_TIP_REACH, _FORK_REACH = 0.9, 0.68
_TRUNK = 0.3
_STRETCH = 1.25
_ROUNDING = 1e-6
_FURTHEST_BACK = np.radians(75)


def crown_vectors(parents: Ints, lengths: Floats, depths: Ints, *, to_scale: bool) -> Floats:
    """(n, 2) From start to end of each limb, a level at a time. Each root has a crown of its own.

    `to_scale` keeps each limb's length wherever its cell has the room.
    """
    loads, reached = sum_below(parents, lengths), sum_above(parents, lengths)
    heights = sum_below(parents, reached, np.maximum) - reached + lengths
    order, lows, highs = _side_by_side(parents, loads, depths)
    largest, is_root = np.zeros(len(parents)), parents < 0
    np.maximum.at(largest, parents[~is_root], (highs - lows)[~is_root])
    is_tip = largest == 0
    # A whorl of equals opens in the middle of its cell, and all round; an axis with small laterals presses on.
    parts = np.maximum(_STRETCH * lengths / heights, _FORK_REACH * (1 - largest) ** 1.4)
    parts = np.minimum(parts, np.where(is_tip, _TIP_REACH, _FORK_REACH))
    parts = np.where(is_root, np.minimum(parts, np.maximum(_TRUNK, lengths / heights / 2)), parts)
    spreads = np.pi / 2 + _FURTHEST_BACK * np.maximum(1 - 2 * largest, 0)
    longest = lengths if to_scale else np.where(is_tip, 2 * lengths, np.inf)

    turns = np.linspace(0, 2 * np.pi, _CORNERS + 1)[1:-1]
    radii = heights if to_scale else sum_below(parents, lengths * reached) / loads
    rims = np.multiply.outer(radii[order[: is_root.sum()]], np.stack([-np.sin(turns), 1 - np.cos(turns)], axis=1))
    vectors, places = np.zeros((len(parents), 2)), np.zeros(len(parents), np.int64)
    for limbs in np.split(order, offsets_of(np.bincount(depths))[1:-1]):
        if not is_root[limbs[0]]:
            rims = _shares(rims[places[parents[limbs]]], lows[limbs], highs[limbs])
        middles = (_areas(rims)[..., None] * (rims[:, 1:] + rims[:, :-1])).sum(axis=1)
        headings = np.arctan2(*middles.T)
        # A share wider than a half turn is not convex.
        if (wide := _areas(rims[:, [-1, 0]])[:, 0] > 0).any():
            trimmed = _within(rims[wide], headings[wide], np.pi / 2)
            rims[wide] = trimmed[:, np.minimum(np.arange(rims.shape[1]), trimmed.shape[1] - 1)]
        edges = _at(rims, _passing(rims, headings, 0)[:, None])[:, 0]
        vectors[limbs] = edges * np.minimum(parts[limbs], longest[limbs] / np.hypot(*edges.T))[:, None]
        forks = ~is_tip[limbs]
        if forks.any():
            limbs = limbs[forks]
            rings = np.pad(rims[forks], ((0, 0), (1, 1), (0, 0))) - vectors[limbs, None]
            rims, places[limbs] = _within(rings, headings[forks], spreads[limbs]), np.arange(len(limbs))
    return vectors


def _side_by_side(parents: Ints, loads: Floats, depths: Ints) -> tuple[Ints, Floats, Floats]:
    """The limbs by depth, and where each one's share of its family starts and ends. The largest is in the middle."""
    by_load = np.lexsort((-loads, parents))
    ranks = np.empty_like(parents)
    ranks[by_load] = np.arange(len(parents)) - np.searchsorted(parents[by_load], parents[by_load])
    order = np.lexsort((np.where((ranks + depths) % 2, -ranks, ranks), parents, depths))
    shares = loads / sum_with_siblings(parents, loads)
    highs = np.empty(len(parents))
    highs[order] = np.cumsum(shares[order]) - np.cumsum(np.diff(parents[order], prepend=-1) != 0)
    return order, np.clip(highs - shares, 0, 1), np.clip(highs, 0, 1)


def _areas(rims: Floats) -> Floats:
    """Twice those of the triangles between the apex and each side."""
    return np.maximum(rims[:, :-1, 1] * rims[:, 1:, 0] - rims[:, :-1, 0] * rims[:, 1:, 1], 0)


def _shares(rims: Floats, lows: Floats, highs: Floats) -> Floats:
    swept = np.zeros(rims.shape[:2])
    swept[:, 1:] = _areas(rims).cumsum(axis=1)
    short = (swept - own[:, None] * swept[:, -1:] for own in (lows, highs))
    return _between(rims, *(_zeros(own, own < 0) for own in short))


def _within(rims: Floats, headings: Floats, spreads: Floats | float) -> Floats:
    """The part of each rim that lies within an angle of a heading."""
    return _between(rims, *(_passing(rims, headings, side * spreads) for side in (-1, 1)))


def _passing(rims: Floats, headings: Floats, turns: Floats | float) -> Floats:
    """The place on each rim that lies at an angle, clockwise, from a heading."""
    x, y, rays = rims[..., 0], rims[..., 1], (headings + turns)[:, None]
    # Each corner lies a little clockwise of the one before, and the first lies anticlockwise of the heading.
    steps = np.diff(np.arctan2(x, y), axis=1, prepend=headings[:, None])
    steps[:, 0] *= -1
    steps = (steps + _ROUNDING) % (2 * np.pi) - _ROUNDING
    angles = steps.cumsum(axis=1) - 2 * steps[:, :1]
    return _zeros(x * np.cos(rays) - y * np.sin(rays), angles < np.reshape(turns, (-1, 1)))


def _zeros(values: Floats, is_before: Flags) -> Floats:
    """The place in each row, counted in corners, at which the values pass zero; the nearer end if they do not."""
    rows, passed = np.arange(len(values)), is_before.sum(axis=1)
    before, after = np.maximum(passed - 1, 0), np.minimum(passed, values.shape[1] - 1)
    a, b = values[rows, before], values[rows, after]
    return before + np.divide(a, a - b, out=np.zeros(len(a)), where=a != b).clip(0, 1)


def _between(rims: Floats, starts: Floats, stops: Floats) -> Floats:
    corners = np.floor(starts)[:, None] + np.arange(int((np.ceil(stops) - np.floor(starts)).max()) + 1)
    return _at(rims, np.clip(corners, starts[:, None], stops[:, None]))


def _at(rims: Floats, places: Floats) -> Floats:
    rows, before = np.arange(len(rims))[:, None], np.minimum(places.astype(np.int64), rims.shape[1] - 2)
    a, b = rims[rows, before], rims[rows, before + 1]
    return a + (places - before)[..., None] * (b - a)
