"""One frame of a morph, as a tree."""

from dataclasses import replace

import numpy as np

from treeviewer.engine.spaces.inlet import inlet
from treeviewer.engine.spaces.qed.morph import Fate, Morph
from treeviewer.engine.spaces.qed.shape import wall_areas
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.frame import Frame
from treeviewer.model.topology import concatenated_ranges, offsets_of, preorder, renumbered
from treeviewer.model.tree import Tree


def tree_between(morph: Morph, t: float, radius: bool = False) -> Tree:
    """The tree at a time strictly between 0 and 1. It has the radii and branch attributes that both ends have.

    Where the `radius` counts, each branch is as wide as the straight line between its attributes says.
    """
    tree, strands = strands_between(morph, t)
    if not radius:
        return tree
    at_ends = np.sqrt(wall_areas(morph.a.tree))[morph.branches_a], np.sqrt(wall_areas(morph.b.tree))[morph.branches_b]
    return with_wall_areas(tree, np.multiply(morph.strand_scales(t), at_ends).sum(axis=0)[strands] ** 2)


def strands_between(morph: Morph, t: float) -> tuple[Tree, Ints]:
    """The tree as it is drawn, and the strand that each of its branches is."""
    a, b = morph.a.tree, morph.b.tree
    strands, parents = _live_topology(morph, t)
    counts = np.diff(morph.offsets)[strands]
    samples, offsets = concatenated_ranges(morph.offsets[strands], counts), offsets_of(counts)
    points = morph.points(t)[samples, : max(a.dimension, b.dimension)]
    points[offsets[:-1]] = np.where(parents[:, None] < 0, points[0], points[offsets[parents + 1] - 1])
    radii = None if a.radii is None or b.radii is None else morph.radii(morph.carried(a.radii, b.radii), t)
    shared = [
        name
        for name, values in a.attributes.items()
        if name in b.attributes
        and np.issubdtype(values.dtype, np.number) == np.issubdtype(b.attributes[name].dtype, np.number)
    ]
    tree = Tree(
        parents,
        offsets,
        points,
        None if radii is None else radii[samples],
        {name: _attribute(morph, name, t)[strands] for name in shared},
        name=f"{a.name} to {b.name} at {t:.3g}",
        frame=frame_between(a.frame, b.frame),
        synthetic=a.synthetic or b.synthetic,
        interpolated=True,
    )
    return tree, strands


def with_wall_areas(tree: Tree, wanted: Floats) -> Tree:
    """The tree with the radii of each branch, the inlet aside, scaled to give it this area."""
    areas = wall_areas(tree)
    factors = np.divide(wanted, areas, out=np.ones(len(tree)), where=(areas > 0) & ~inlet(tree))
    return replace(tree, radii=None if tree.radii is None else tree.radii * factors[tree.point_branches])


def _live_topology(morph: Morph, t: float) -> tuple[Ints, Ints]:
    """The strands that have any length, depth first and from left to right, and their parents."""
    a, b, strand_count = morph.a, morph.b, len(morph.fates)
    scales_a, scales_b = a.scales(t), b.scales(1 - t)
    live = morph.of_strands(
        a.live_above(scales_a, np.arange(len(a.tree))) == a.strands,
        b.live_above(scales_b, np.arange(len(b.tree))) == b.strands,
    )
    if not live.any():  # two trees of no length at all
        live[0] = True
    # Smaller clusters lie lower. Among equal ones A's branches come first, then B's, then the matched one.
    tier = np.select([morph.fates == Fate.SHRINKING, morph.fates == Fate.GROWING], [0, 1], 2)
    lowness = np.append(tier - 3 * morph.cluster_sizes, -4 * strand_count)
    in_a, in_b = a.live_above(scales_a, morph.above_in_a), b.live_above(scales_b, morph.above_in_b)
    parents = np.where(lowness[in_a] > lowness[in_b], in_a, in_b)
    place = morph.of_strands(a.clusters.matched_before, b.clusters.matched_before)
    rank = morph.of_strands(a.clusters.ancestry.ranks[:-1], b.clusters.ancestry.ranks[:-1])
    order = preorder(parents, place, morph.cluster_sizes > 0, tier, rank)
    order = order[live[order]]
    return order, renumbered(parents, order)


def _attribute(morph: Morph, name: str, t: float) -> Column:
    """Measurements are blended. Classes and names switch half way."""
    of_a, of_b = (morph.a.tree.attributes[name][morph.branches_a], morph.b.tree.attributes[name][morph.branches_b])
    start, end = np.where(morph.branches_a >= 0, of_a, of_b), np.where(morph.branches_b >= 0, of_b, of_a)
    if start.dtype.kind == "f":
        return (1 - t) * start + t * end
    return start if t < 0.5 else end


def frame_between(a: Frame, b: Frame) -> Frame:
    """Where one tree was aligned onto the other, the frames are in the other's coordinates, and say so."""
    moved = b if b.aligned_to else a
    return replace(
        a,
        unit_assumed=a.unit_assumed or b.unit_assumed,
        patient=a.patient and b.patient,
        patient_assumed=a.patient_assumed or b.patient_assumed,
        eye=a.eye if a.eye == b.eye else "",
        standard_inlet=a.standard_inlet and b.standard_inlet,
        aligned_to=moved.aligned_to,
        scale=moved.scale,
    )
