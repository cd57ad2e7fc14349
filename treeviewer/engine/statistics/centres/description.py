"""What a centre says of itself: its name and frame, and for each branch what its partners have in common."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeviewer.engine.anatomy.own_held import HELD
from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.centres.sample import Sample
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.phylogram import BRANCH_LENGTH, LABEL, SUPPORT
from treeviewer.model.topology import first_of_each
from treeviewer.model.tree import Tree

_DEFINING = (LABEL, BRANCH_LENGTH, HELD)
"""These say which point of a space of leaf-labelled trees a tree is."""


def described(centre: Centre, sample: Sample, title: str) -> Centre:
    """With a tree of the same shape that holds nothing of any one subject: no name, repairs or source."""
    tree, attributes, radii = centre.tree, {}, centre.tree.radii
    if centre.partners is not None:
        attributes = _shared_attributes(sample, centre.partners) | branch_statistics(centre, sample)
        if sample.matches_leaves:
            attributes |= {name: tree.attributes[name] for name in _DEFINING if name in tree.attributes}
            shared = _shared_radii(sample, centre.partners)
            radii = None if shared is None else shared[tree.point_branches]
        if tree.frame.phylogram:
            attributes[SUPPORT] = np.where(tree.is_tip, np.nan, attributes["prevalence"])
    frame = replace(sample.frame, standard_inlet=tree.frame.standard_inlet)
    synthetic = any(own.synthetic for own in sample.trees)
    name = f"{title} of {np.count_nonzero(sample.weights):,}"
    bare = Tree(tree.parents, tree.offsets, tree.points, radii, attributes, name=name, frame=frame)
    return replace(centre, tree=replace(bare, synthetic=synthetic, derived=True))


def branch_statistics(centre: Centre, sample: Sample) -> dict[str, Floats]:
    """The weighted share of the trees that have each branch, and how far those lie from their own mean shape.

    That is a root mean square, in the trees' unit.
    """
    assert centre.partners is not None
    weights = sample.weights[:, None] * (centre.partners >= 0)
    prevalence = weights.sum(axis=0)
    shares = weights / np.maximum(prevalence, 1e-300)
    trees = list(zip(shares, sample.own_vectors, centre.partners, strict=True))  # a tree at a time, to spare memory
    means = sum(share[:, None] * theirs[own] for share, theirs, own in trees)
    variability = np.sqrt(sum(share * ((theirs[own] - means) ** 2).sum(axis=1) for share, theirs, own in trees))
    return {"prevalence": prevalence.round(12), "variability": variability}


def _shared_attributes(sample: Sample, partners: Ints) -> dict[str, Column]:
    """Measurements are averaged, and classes and names put to a vote, among the trees that have the branch."""
    shared = {}
    for name in sorted({name for tree in sample.trees for name in tree.attributes}):
        having = [place for place, tree in enumerate(sample.trees) if name in tree.attributes]
        columns = [sample.trees[place].attributes[name] for place in having]
        if sample.weights[having].sum() < 0.5 or not _tells_of_branches(columns):
            continue
        values = np.array([column[partners[place]] for column, place in zip(columns, having, strict=True)])
        weights = sample.weights[having, None] * (partners[having] >= 0)
        shared[name] = (_average if values.dtype.kind == "f" else _vote)(values, weights)
    return shared


def _shared_radii(sample: Sample, partners: Ints) -> Floats | None:
    """For each branch, the mean radius of its partners."""
    radii = np.array(
        [
            np.append(np.full(len(tree), np.nan) if tree.radii is None else tree.branch_means(tree.radii), np.nan)[own]
            for tree, own in zip(sample.trees, partners, strict=True)
        ]
    )
    return np.nan_to_num(_average(radii, sample.weights[:, None])) if np.isfinite(radii).any() else None


def _tells_of_branches(columns: Sequence[Column]) -> bool:
    """One value for a whole tree tells of its subject, and a whole number of its own for each branch is an id."""
    kinds = {column.dtype.kind for column in columns}
    if not (kinds == {"U"} or kinds <= set("biuf")):
        return False
    distinct = [len(np.unique(column)) for column in columns]
    numbering = kinds <= set("iu") and distinct == [len(column) for column in columns]
    return max(distinct) > 1 and not numbering


def _average(values: Floats, weights: Floats) -> Floats:
    weights = weights * np.isfinite(values)
    total = weights.sum(axis=0)
    sums = (weights * np.where(weights > 0, values, 0)).sum(axis=0)
    return np.divide(sums, total, out=np.full(len(total), np.nan), where=total > 0)


def _vote(values: Column, weights: Floats) -> Column:
    classes, codes = np.unique(values, return_inverse=True)
    count = values.shape[1]
    ballots, places = np.unique(codes.reshape(values.shape) + len(classes) * np.arange(count), return_inverse=True)
    branches, choices = np.divmod(ballots, len(classes))
    winners = classes[choices[first_of_each(branches, -np.bincount(places.ravel(), weights.ravel()).round(12))]]
    return np.where(weights.any(axis=0), winners, np.zeros((), values.dtype))
