"""Outlines for `Shapes`. They keep their form in a plot with equal units. A place is x + iy."""

import numpy as np
from numpy.typing import NDArray

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.topology import sum_above, sum_below
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Mark, Plot

Places = NDArray[np.complexfloating]
_STEPS = 28


def disc(centre: complex, radius: float) -> Floats:
    return _outline(centre + radius * np.exp(2j * np.pi * np.arange(_STEPS) / _STEPS))


def box(centre: complex, width: float, height: float) -> Floats:
    return _outline(centre + (np.array([-1, 1, 1, -1]) * width + np.array([-1j, -1j, 1j, 1j]) * height) / 2)


def bow(start: complex, end: complex, bend: float = 0.0, gap: float = 0.0) -> Places:
    """A way that swings to its right by `bend` times its length, and keeps `gap` from both its ends."""
    shares = np.linspace(0, 1, 8 * _STEPS)
    way: Places = start + (end - start) * (shares - 4j * bend * shares * (1 - shares))
    way = way[(abs(way - start) >= gap) & (abs(way - end) >= gap)]
    return way[np.linspace(0, len(way) - 1, _STEPS).astype(int)]


def loop(centre: complex, outwards: complex, gap: float) -> Places:
    """A way from a place back to it, which keeps `gap` from it. It reaches out about twice as far."""
    turn = np.exp(1j * np.linspace(-2.3, 2.3, _STEPS))
    way: Places = centre + outwards / abs(outwards) * gap * (1.35 + 0.7 * turn)
    return way


def stroke(way: Places, width: float, head: float = 0.0) -> Floats:
    """A band along a way. With `head` it is an arrow, whose point is that long."""
    to_go = np.append(np.cumsum(abs(np.diff(way))[::-1])[::-1], 0)
    shaft = way[: max(int((to_go >= head).sum()), 2)]
    ahead = np.gradient(shaft)
    side = 0.5j * ahead / abs(ahead)
    barb = 1j * (way[-1] - shaft[-1]) / (abs(way[-1] - shaft[-1]) or 1) * (width / 2 + head / 3)
    point = [shaft[-1] + barb, way[-1], shaft[-1] - barb] if head else []
    return _outline(np.concatenate([shaft + width * side, point, (shaft - width * side)[::-1]]))


def ring(size: int) -> Places:
    """Clockwise from the upper left."""
    start = np.pi if size == 2 else np.pi / 2 + np.pi / size
    places: Places = np.exp(1j * (start - 2 * np.pi * np.arange(size) / size)) * (size > 1)
    return places


def sketch(marks: list[Mark], places: Floats, least_width: float, title: str, legend: Legend | None) -> Plot:
    """Without axes. `places` are all that must show."""
    (left, bottom), (right, top) = places.min(axis=0) - 0.02, places.max(axis=0) + 0.02
    spare = max(least_width - (right - left), 0) / 2
    x, y = Axis(ticks=(), limits=(left - spare, right + spare)), Axis(ticks=(), limits=(bottom, top))
    shape = (top - bottom) / (right - left + 2 * spare) + 0.03
    return Plot(marks, x, y, title=title, legend=legend, equal=True, shape=shape)


def tips_lined_up(parents: Ints) -> Floats:
    """How far across a dendrogram each branch ends, in equal steps back from the tips at 1."""
    depths = sum_above(parents, np.ones(len(parents)))
    return np.asarray(1 - (sum_below(parents, depths, np.maximum) - depths) / depths.max())


def _outline(places: Places) -> Floats:
    return np.column_stack([places.real, places.imag])
