"""What the metric sees of a curve, and how far two curves are apart.

A curve is a point of a cone: its distance from the tip is the root of its mass, and its direction is its shape. Two
rays of a cone span a flat sector, so within it a matched pair moves in a straight line, as it does in plain QED.
"""

from typing import NamedTuple, Self

import numpy as np

from treeviewer.engine.spaces.elastic.masses import Masses
from treeviewer.model.arrays import Floats, Ints, in_space
from treeviewer.model.tree import Tree

BENDING = 2
"""A turn counts this many times its angle. The search's kernel has the same factor, as cos 2θ = 2 cos² θ - 1."""
WIDENING = 0.5
"""The angle at which a change of radius by the factor e counts."""
PARTS = 3
_SHARE_OF_PARTS = 0.3  # the rest is the chord's, which the tracing of a fork disturbs least


class Courses(NamedTuple):
    norms: Floats
    """The root of each mass."""
    headings: Floats
    """(k, 12) Unit vectors, made of the directions of the chord and of three parts of equal mass."""
    log_radii: Floats

    def taken(self, which: Ints) -> Self:
        return type(self)(self.norms[which], self.headings[which], self.log_radii[which])


def courses_of(tree: Tree, masses: Masses, first: Ints, last: Ints, start: Floats, end: Floats) -> Courses:
    """Of the curves between two places on runs from a `first` branch to a `last`."""
    places, travelled = masses.locate(first, last, np.linspace(start, end, PARTS + 1, axis=1))
    points = in_space(places.sample(tree.points)).reshape(len(first), PARTS + 1, 3)
    chord, parts = unit(points[:, -1:] - points[:, :1]), unit(np.diff(points, axis=1))
    headings = np.hstack([np.sqrt(1 - _SHARE_OF_PARTS) * chord, np.sqrt(_SHARE_OF_PARTS / PARTS) * parts])
    radii = masses.even_radii(end - start, travelled[:, -1] - travelled[:, 0])
    return Courses(np.sqrt(end - start), unit(headings.reshape(len(first), 3 * PARTS + 3)), np.log(radii))


def angles(a: Courses, b: Courses) -> Floats:
    """Between the rays of each pair. Beyond a right angle it is shorter to shrink one curve and grow the other."""
    return np.minimum(np.hypot(BENDING * turns(a.headings, b.headings), WIDENING * (a.log_radii - b.log_radii)), np.pi)


def squared_distances(a: Courses, b: Courses) -> Floats:
    """The law of cosines, in a form that is exact for near curves."""
    return (a.norms - b.norms) ** 2 + 4 * a.norms * b.norms * np.sin(angles(a, b) / 2) ** 2


def on_the_way(from_norms: Floats, to_norms: Floats, between: Floats, t: float) -> tuple[Floats, Floats]:
    """The norm at a share `t` of each straight line, and the share of the angle `between` that it has passed."""
    between = np.maximum(between, 1e-9)
    place = (1 - t) * from_norms + t * to_norms * np.exp(1j * between)
    return np.abs(place), np.angle(place) / between


def turns(a: Floats, b: Floats) -> Floats:
    """The angles between unit vectors."""
    return 2 * np.arctan2(np.linalg.norm(a - b, axis=-1), np.linalg.norm(a + b, axis=-1))


def unit(vectors: Floats) -> Floats:
    """A zero vector stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-150)
