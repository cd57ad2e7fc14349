"""Running every test on a question, with the trees as they are and at one size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, count
from typing import Any

import numpy as np

from treeviewer.engine.spaces.inlet import rms_radius
from treeviewer.engine.statistics.centres import Centre
from treeviewer.engine.statistics.centres.sample import stage
from treeviewer.engine.statistics.depth import branches_as_scanned
from treeviewer.engine.statistics.inference.branches import (
    LENGTH,
    MEASURES,
    BranchTests,
    Tested,
    branch_measures,
    branch_tests,
)
from treeviewer.engine.statistics.inference.classification import Classification, classification
from treeviewer.engine.statistics.inference.distances import Location, Spread, location, spread
from treeviewer.engine.statistics.inference.families import corrected, strengths
from treeviewer.engine.statistics.inference.features import feature_tests
from treeviewer.engine.statistics.inference.resizing import (
    resized,
    resized_distances,
    resized_estimates,
    resizes_freely,
)
from treeviewer.engine.statistics.inference.shares import holm
from treeviewer.engine.statistics.landmarks import Distances, Estimates, among, beyond
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress
from treeviewer.model.tree import Tree
from treeviewer.study.cohort import Cohort
from treeviewer.study.groups.question import Question, about_groups
from treeviewer.study.means import mean_of
from treeviewer.study.settings import rounding_scale

LEAST_TO_CLASSIFY = 3
MOST_GROUPS_IN_PAIRS = 8
MOST_CLASSIFIER_PERMUTATIONS = 999
_ROUNDING = 1e-5
_STAGES = 6
Announce = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Findings:
    location: Location
    spread: Spread
    classification: Classification | None
    """None for a number, or where a group has under three people."""
    branches: BranchTests | None
    """None in a space that matches no branches."""

    @property
    def strengths(self) -> dict[str, Floats]:
        """Of the tests of whole trees that could be made."""
        found = {"location": self.location.strengths, "spread": self.spread.strengths}
        if self.branches:
            measures = zip(MEASURES, self.branches.strengths, self.branches.whole.p, strict=True)
            found |= {name: own for name, own, p in measures if not np.isnan(p)}
        return found


@dataclass(frozen=True, eq=False)
class Answer:
    found: Findings
    at_one_size: Findings | None
    """None where the settings had scaled the trees already, or the distances are no lengths."""
    size: Tested | None
    """Of the logarithm of the root mean square radius."""
    pairs: dict[tuple[str, str], tuple[Location, float]]
    """Among three groups or more: the test of each two, and its p after Holm's correction."""
    mean: Centre | None
    """Of the whole cohort, made without the column. None under a metric that tests no branches."""
    corrected: dict[tuple[str, bool], float]
    """By a test's name and whether size was removed, its p once all of these are allowed for."""


def answer(
    question: Question, whole: Cohort, permutations: int, seed: int, progress: Progress, announce: Announce | None
) -> Answer:
    cohort, design, settings, begun = question.cohort, question.design, whole.settings, count()

    def begin(name: str) -> Progress:
        if announce is None:
            return stage(progress, next(begun), _STAGES)
        announce(name)
        return progress

    trees, distances = cohort.compared(begin("Preparing the trees")), cohort.measured(begin("Distances"))
    mean = mean_of(whole.with_curves, begin("Finding the mean")) if settings.row.tests_branches else None
    sizes, reaches = _sizes(trees), np.array([*map(branches_as_scanned, trees)])
    measures = (
        branch_measures(trees, mean.partners[_places(cohort, whole)]) if mean and mean.partners is not None else None
    )
    how: dict[str, Any] = {"permutations": permutations, "seed": seed}

    def findings(distances: Distances, measures: Floats | None, progress: Progress, *, resized: bool) -> Findings:
        distances = _without_rounding(distances, cohort, progress)
        classified = question.groups and np.bincount(design.codes).min() >= LEAST_TO_CLASSIFY
        fewer = min(permutations, MOST_CLASSIFIER_PERMUTATIONS)
        first, second, third, last = (stage(progress, done, 4) for done in range(4))
        return Findings(
            location(distances, design, **how, progress=first)
            if resized
            else location_of(question, **how, progress=first),
            spread(distances, design, **how, progress=second),
            classification(distances, design, permutations=fewer, seed=seed, progress=third) if classified else None,
            branch_tests(measures, mean.tree.parents, reaches, design, **how, progress=last)
            if mean and measures is not None
            else None,
        )

    testing = begin("Testing")
    found, at_one_size = findings(distances, measures, stage(testing, 0, 2), resized=False), None
    pairs = _pairs(question, distances, permutations, seed, stage(testing, 1, 2))
    family = {(name, False): own for name, own in found.strengths.items()}
    size = None
    if cohort.sees_size and not settings.scale:
        size = feature_tests(np.log(sizes)[:, None, None], design, **how)
        if measures is not None:
            measures[:, LENGTH:] -= np.log(sizes)[:, None, None]
        # A covariate would not do, since larger trees also lie farther apart.
        scaled = _at_one_size(cohort, whole, begin("Distances at one size"))
        at_one_size = findings(scaled, measures, begin("Testing at one size"), resized=True)
        family |= {(name, True): own for name, own in at_one_size.strengths.items()}
        family["size", False] = strengths(design, size.sums[:, 0])
    return Answer(
        found,
        at_one_size,
        Tested(size.p[0, 0], size.statistics[0, 0], size.slopes[0, 0]) if size else None,
        pairs,
        mean,
        dict(zip(family, corrected(design, np.array([*family.values()])), strict=True)),
    )


def location_of(question: Question, permutations: int, seed: int, progress: Progress) -> Location:
    """Computed once, whether a map or a whole comparison asks first."""
    cohort = question.cohort

    def compute() -> Location:
        distances = _without_rounding(cohort.measured(progress), cohort, progress)
        return location(distances, question.design, permutations=permutations, seed=seed, progress=progress)

    return cohort.remembered(("location", question.key, permutations, seed), compute, progress)


def _at_one_size(cohort: Cohort, whole: Cohort, progress: Progress) -> Distances:
    """That of the whole's first tree, so that distances which are measured anew serve any choice of trees."""
    trees, settings, size = cohort.compared(progress), cohort.settings, _sizes(whole.compared(progress)[:1])[0]

    def compute() -> Distances:
        landmarks = cohort.landmarks(progress) if cohort.is_large else []
        factors = size / _sizes([*trees, *landmarks])
        if resizes_freely(settings.metric):
            known = cohort.measured(progress)
            if isinstance(known, Estimates):
                return resized_estimates(trees, landmarks, known, factors, settings.metric)
            return resized_distances(trees, known, factors, settings.metric)
        scaled = resized([*trees, *landmarks], factors)
        if landmarks:
            return Estimates.of(scaled[: len(trees)], scaled[len(trees) :], settings.distances_to, progress)
        return settings.distances(scaled, progress)

    return cohort.remembered(("distances at size", size), compute, progress)


def _sizes(trees: Sequence[Tree]) -> Floats:
    return np.array([rms_radius(tree) or 1 for tree in trees])


def _without_rounding(distances: Distances, cohort: Cohort, progress: Progress) -> Distances:
    trees = cohort.compared(progress)
    scale = _sizes(trees).max() if cohort.sees_size else rounding_scale(cohort.settings.row, trees)
    return beyond(distances, _ROUNDING * scale)


def _pairs(
    question: Question, distances: Distances, permutations: int, seed: int, progress: Progress
) -> dict[tuple[str, str], tuple[Location, float]]:
    tests = {}
    pairs = list(combinations(question.groups, 2)) if 2 < len(question.groups) <= MOST_GROUPS_IN_PAIRS else []
    for done, pair in enumerate(pairs):
        try:
            own = about_groups(question.cohort, question.column, pair, question.adjusted_for, question.paired)
            design = own.design
        except TreeviewerError:
            continue  # these two alone cannot be compared
        places = _places(own.cohort, question.cohort)
        watch = stage(progress, done, len(pairs))
        tests[pair] = location(among(distances, places), design, permutations=permutations, seed=seed, progress=watch)
    corrected = holm(np.array([test.p for test in tests.values()])).tolist()
    return {pair: (test, p) for (pair, test), p in zip(tests.items(), corrected, strict=True)}


def _places(part: Cohort, whole: Cohort) -> list[int]:
    place_of = {entry.key: place for place, entry in enumerate(whole.entries)}
    return [place_of[entry.key] for entry in part.entries]
