"""Which branches of a centre differ in presence, length or calibre."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.spaces.inlet import inlet
from treeviewer.engine.statistics.inference.bias import Bias
from treeviewer.engine.statistics.inference.design import Design
from treeviewer.engine.statistics.inference.families import strengths
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.curves import stations
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree

MEASURES = ("presence", "length", "calibre")
PRESENCE, LENGTH, CALIBRE = range(len(MEASURES))
LEAST_IN_SUBTREE = 5
_FEWEST_PEERS = 8
_MIDDLE = np.linspace(0.25, 0.75, 5)  # a lumen flares towards a fork


@dataclass(frozen=True, eq=False)
class Tested:
    """By measure, and then by branch where there is more than one test. NaN where nothing could be tested."""

    p: Floats
    statistics: Floats
    slopes: Floats
    """With a last axis for the columns of the design's factor."""


@dataclass(frozen=True, eq=False)
class BranchTests:
    """The p-values of `each` and `subtrees` are corrected for all of them together."""

    each: Tested
    subtrees: Tested
    """Of the mean over a branch and all below it, which shows what is too slight to see in any one."""
    whole: Tested
    """Of a shift in `by_tree` or of any pattern, by the sum of the branches' statistics. The slopes are the shift."""
    counts: Ints
    """(measures, branches) The rows of the design that have a value."""
    by_tree: Floats
    """(trees, measures) The mean over a tree's branches of how far each lies from the cohort's mean."""
    strengths: Floats
    """(measures, 1 + permutations) Of `whole`; see `families.strengths`."""
    shallowness: Bias | None
    """Of minus the logarithm of the number of branches. If it goes with the factor, no widening along it counts."""


def branch_measures(trees: Sequence[Tree], partners: Ints) -> Floats:
    """(trees, measures, branches) Presence as 0 or 1, and the logarithms of length and of radius.

    These two are NaN for a branch that the tree lacks. So is the length of an inlet, which the scan sets.
    """
    measures = np.full((len(trees), len(MEASURES), partners.shape[1]), np.nan)
    measures[:, PRESENCE] = partners >= 0
    for own, tree, branches in zip(measures, trees, partners, strict=True):
        for measure, sizes in ((LENGTH, tree.lengths * ~inlet(tree)), (CALIBRE, _radii(tree))):
            matched = np.where(branches >= 0, sizes[branches], 0)
            np.log(matched, out=own[measure], where=matched > 0)
    return measures


def branch_tests(
    measures: Floats,
    parents: Ints,
    reaches: Ints,
    design: Design,
    *,
    permutations: int,
    seed: int = 0,
    progress: Progress = unwatched,
) -> BranchTests:
    """`measures` are those of `branch_measures`, on a centre with these parents that was made without the factor.

    `reaches` is each tree's own number of branches.
    """
    # Each value is taken from its branch's mean, so that a tree which lacks the thin branches does not seem wide.
    known = ~np.isnan(measures)
    means = np.nansum(measures, axis=0) / known.sum(axis=0).clip(1)
    deviations = np.nan_to_num(measures - means)
    totals, present = (sum_below(parents, own.T).T for own in (deviations, known.astype(float)))
    carried = sum_below(parents, means[PRESENCE])
    large = carried >= LEAST_IN_SUBTREE
    both = np.concatenate([measures, _quotients(totals, present * large)], axis=1)
    by_tree = _quotients(deviations.sum(axis=2), known.sum(axis=2))
    del deviations, totals, present  # among thousands of trees, each is large
    # A scan that reaches less far keeps the wider branches, and those are then matched to the thinner ones of others.
    shallowness = Bias.of(-np.log(reaches), design)
    biases = dict.fromkeys((CALIBRE, len(MEASURES) + CALIBRE), shallowness) if shallowness else {}
    # Trunks vary far less than twigs, and large subtrees less than small ones.
    peers = np.log2(1 + np.argsort(np.argsort(-carried, kind="stable")) / _FEWEST_PEERS).astype(np.int64)
    tests = feature_tests(
        both, design, permutations=permutations, seed=seed, peers=peers, biases=biases, progress=progress
    )
    each, subtrees = (
        Tested(tests.p[kinds], tests.statistics[kinds], tests.slopes[kinds])
        for kinds in np.split(np.arange(both.shape[1]), 2)
    )
    shifts = feature_tests(by_tree[..., None], design, permutations=permutations, seed=seed, biases=biases)
    sums = [own.sums.T[: len(MEASURES)] for own in (tests, shifts)]
    either = np.max([[strengths(design, of_measure) for of_measure in own] for own in sums], axis=0)
    p = [design.p_value(own) for own in either]
    tested = np.isfinite(each.p).any(axis=1)
    whole = Tested(np.where(tested, p, np.nan), shifts.statistics[:, 0], np.nan_to_num(shifts.slopes[:, 0]))
    return BranchTests(each, subtrees, whole, tests.counts[: len(MEASURES)], by_tree, either, shallowness)


def _quotients(sums: Floats, counts: Column) -> Floats:
    return np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)


def _radii(tree: Tree) -> Floats:
    """Along the middle half of each branch, or 0 where unknown."""
    if tree.radii is None or not has_measured_radii(tree):
        return np.zeros(len(tree))
    places = stations(tree, np.repeat(np.arange(len(tree)), len(_MIDDLE)), np.tile(_MIDDLE, len(tree)))
    radii = places.sample(tree.radii).reshape(len(tree), -1)
    whole = places.sample(tree.radii == 0).reshape(len(tree), -1) == 0
    return (radii * whole).sum(axis=1) / whole.sum(axis=1).clip(1)
