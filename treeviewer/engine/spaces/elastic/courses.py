"""What the metric sees of a curve."""

from typing import NamedTuple, Self

import numpy as np

from treeviewer.engine.spaces.elastic.masses import Masses
from treeviewer.model.arrays import Floats, Ints, in_space, unit_vectors
from treeviewer.model.tree import Tree

PARTS = 3
_SHARE_OF_PARTS = 0.3  # the rest is the chord's, which the tracing of a fork disturbs least


class Courses(NamedTuple):
    vectors: Floats
    """(k, 12) The directions of the chord and of three parts of equal mass. The squared norm is the mass."""
    centres: Floats
    """(k, 3) The mean of the ends of the parts, from the tree's centre and in units of its size."""

    def taken(self, which: Ints) -> Self:
        return type(self)(self.vectors[which], self.centres[which])


def courses_of(tree: Tree, masses: Masses, first: Ints, last: Ints, start: Floats, end: Floats) -> Courses:
    """Of the curves between two places on runs from a `first` branch to a `last`."""
    places = masses.locate(first, last, np.linspace(start, end, PARTS + 1, axis=1))
    points = in_space(places.sample(tree.points)).reshape(len(first), PARTS + 1, 3) - masses.centre
    chord, parts = unit_vectors(points[:, -1:] - points[:, :1]), unit_vectors(np.diff(points, axis=1))
    headings = np.hstack([np.sqrt(1 - _SHARE_OF_PARTS) * chord, np.sqrt(_SHARE_OF_PARTS / PARTS) * parts])
    vectors = np.sqrt((end - start).clip(0))[:, None] * unit_vectors(headings.reshape(len(first), 3 * PARTS + 3))
    return Courses(vectors, points.mean(axis=1) / (masses.size or 1))
