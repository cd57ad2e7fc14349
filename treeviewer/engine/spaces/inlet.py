"""The branch by which a tree enters the scan, such as a trachea. Its length is no anatomy."""

from dataclasses import replace

import numpy as np

from treeviewer.model.arrays import Flags, Floats, in_space
from treeviewer.model.curves import stations
from treeviewer.model.tree import Tree

STANDARD_SHARE = 0.25
"""The length at which an inlet counts, as a share of the tree's root mean square radius."""


def inlet(tree: Tree) -> Flags:
    """(n,) Which branch is the inlet: in a tree that `prepare` has marked, a lone root branch that carries others."""
    at_root = tree.parents < 0
    return at_root & (tree.frame.standard_inlet and len(tree) > 1 and at_root.sum() == 1)


def marked(tree: Tree, standard: bool = True) -> Tree:
    """The tree, with its inlet counted at a standard length or else as it is."""
    if tree.frame.standard_inlet == standard:
        return tree
    return replace(tree, frame=replace(tree.frame, standard_inlet=standard))


def moments(tree: Tree) -> tuple[Floats, Floats]:
    """The centre and the (3, 3) covariance of the centreline, less its inlet."""
    first = tree.offsets[1] if inlet(tree).any() else 0
    points, steps = in_space(tree.points[first:]), tree.steps[first + 1 :]
    weights = steps / steps.sum() if steps.any() else np.full(len(steps), 1 / len(steps))
    midpoints = (points[1:] + points[:-1]) / 2
    centre = weights @ midpoints
    midpoints -= centre
    return centre, midpoints.T * weights @ midpoints


def total_length(tree: Tree) -> float:
    """Less its inlet."""
    return float(tree.lengths[~inlet(tree)].sum())


def rms_radius(tree: Tree) -> float:
    """The size of a tree, less its inlet."""
    return float(np.sqrt(np.trace(moments(tree)[1])))


def standard_inlet(tree: Tree, count: int) -> tuple[Floats, Floats | None]:
    """What the metric sees of an inlet: a straight branch of standard length, which heads as its last stretch does.

    Gives the (3,) vector from its start to its end, and the radii at `count` places on that stretch.
    """
    length = STANDARD_SHARE * rms_radius(tree)
    start = 1 - length / tree.lengths[0] if tree.lengths[0] > length else 0.0
    stretch = stations(tree, np.zeros(count, np.int64), np.linspace(start, 1, count))
    points = in_space(stretch.sample(tree.points))
    chord = points[-1] - points[0]
    return chord * length / (np.linalg.norm(chord) or 1), None if tree.radii is None else stretch.sample(tree.radii)


def with_standard_inlet(tree: Tree) -> Tree:
    """For what measures points and not branches: a marked inlet is redrawn as it counts, and the mark comes off."""
    if not inlet(tree).any():
        return tree
    vector, inlet_radii = standard_inlet(tree, 2)
    kept = np.arange(tree.offsets[1] - 2, len(tree.points))
    points, radii = tree.points[kept], None if tree.radii is None else tree.radii[kept]
    points[0] = points[1] - vector[: tree.dimension]
    if radii is not None and inlet_radii is not None:
        radii[0] = inlet_radii[0]
    return replace(
        marked(tree, False),
        offsets=(tree.offsets - kept[0]).clip(0),
        points=points,
        radii=radii,
        point_attributes={name: values[kept] for name, values in tree.point_attributes.items()},
    )
