"""A cohort's clusters and its outliers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.embedding.choices import check_seed
from treeviewer.engine.embedding.clustering import CLOUDS, MOST_TESTED, MOST_TRIED, Clustering, cluster
from treeviewer.engine.embedding.isolation import (
    DEVIATIONS,
    FEWEST_TO_JUDGE,
    LEAST_SCORE,
    LEAST_SHORTNESS,
    TAIL_POWER,
    Outliers,
    outliers,
)
from treeviewer.engine.embedding.linkages import linked
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import counted, listed, some
from treeviewer.study.cohort import Cohort, Trees, as_cohort
from treeviewer.study.distance_results import DistanceResult, Rows, cohort_distances

_WELL_APART = 0.25
_TOO_FEW = f"that takes at least {FEWEST_TO_JUDGE} subjects with different trees"


@dataclass(frozen=True, eq=False, repr=False)
class CohortOutliers(DistanceResult):
    outliers: Outliers

    @property
    def sentence(self) -> str:
        found, names = self.outliers, self.cohort.names
        if found.threshold is None:
            return f"There are too few trees to call any an outlier; {_TOO_FEW}."
        flagged = [names[place] for place in found.ranking[: found.flagged.sum()]]
        score, first = found.scores.max(), found.ranking[0]
        far = f"lies {score:.2f} times as far from its neighbours as is usual"
        if found.small[first]:
            far = f"has only {1 / score:.0%} of the usual length"
        if len(flagged) == 1:
            return f"{flagged[0]} stands out: it {far}."
        if flagged:
            return f"{len(flagged):,} trees stand out: {some(flagged, 5)}. The first {far}."
        return f"No tree stands out. The most isolated, {names[first]}, {far}."

    @property
    def method(self) -> str:
        return f"{self.distance_method} {self.scoring}"

    @property
    def scoring(self) -> str:
        short = self.cohort.sees_size * (
            f" A tree whose total length lies as far below the median, and {LEAST_SHORTNESS} times below it or more, "
            "stands out too, and is scored by that ratio."
        )
        return (
            "A tree's outlier score is its distance to the k-th nearest other subject "
            f"(k = {self.outliers.neighbour_count}), over the cohort's median of that distance; its duplicates and "
            f"its subject's other trees were passed over. It stands out if the score exceeds {LEAST_SCORE}, and its "
            f"logarithm lies {DEVIATIONS} robust standard deviations (1.4826 MAD, or the 90th centile of the "
            "deviations over 1.645 where a quarter of the scores tie) above the median. The score "
            f"must also exceed g^({TAIL_POWER} + ln n), where g is the median factor by which the distance grows as "
            f"the number of neighbours doubles (the lesser of those up to k and beyond it).{short}"
        )

    @property
    def figures(self) -> dict[str, object]:
        ranked = self.outliers.ranking[: self.outliers.flagged.sum()]
        return {"outliers": [self.cohort.names[place] for place in ranked], "threshold": self.outliers.threshold}

    def columns(self) -> dict[str, Sequence[object]]:
        found, names = self.outliers, self.cohort.names
        return {
            "outlier rank": (np.argsort(found.ranking) + 1).tolist(),
            "outlier score": found.scores.tolist(),
            "outlier": found.flagged.tolist(),
            "small": found.small.tolist(),
            "nearest": [names[place] if place >= 0 else None for place in found.nearest],
        }

    def rows(self) -> Rows:
        """Most isolated first."""
        headings, *rows = super().rows()
        return [headings, *(rows[place] for place in self.outliers.ranking)]


@dataclass(frozen=True, eq=False, repr=False)
class CohortClusters(DistanceResult):
    clustering: Clustering
    distances: Floats
    isolated: CohortOutliers
    linkage: str
    asked: int | None
    """The number of clusters, if it was given."""
    seed: int

    @property
    def order(self) -> Ints:
        return self.clustering.order

    @property
    def names(self) -> list[str]:
        """Each tree's cluster, in words."""
        return [f"cluster {label}" for label in self.clustering.labels]

    @property
    def sentence(self) -> str:
        found = self.clustering
        if len(self.cohort) == 1:
            return "One tree cannot be clustered."
        if not self.distances.any():
            return f"All {len(self.cohort):,} trees {self.alike}, so they form one cluster."
        sizes = [f"{size:,}" for size in np.bincount(found.labels)[1:]]
        cut = f"{found.count:,} clusters, of {listed(sizes) if len(sizes) <= 8 else some(sizes, 6)} trees"
        cut = f"{cut} (silhouette {found.silhouette:.2f})" if found.count > 1 else "one cluster"
        if found.p_value is None:
            verdict = f"There are too few trees to tell whether clusters are real; {_TOO_FEW}."
        elif not found.structured:
            aside = ", outliers aside" * bool(self.isolated.outliers.flagged.any())
            verdict = f"No clear clusters{aside}: one cloud of trees would often divide as well ({self._chance})."
            verdict += " Landmarks can miss clusters that all pairs would show." * self.approximate
        else:
            overlap = ", but they overlap" * (found.tried[found.best_count] < _WELL_APART)
            if not self.asked:
                return f"The trees fall into {cut}. That is clearer than chance ({self._chance}){overlap}."
            verdict = f"The trees do fall into clusters ({self._chance}), best into {found.best_count}{overlap}."
        return f"{verdict} {'The cut asked for' if self.asked else 'The best cut'} gives {cut}."

    def members(self) -> list[str]:
        """A line for each cluster, with its trees' groups where they have any."""
        cohort, labels = self.cohort, self.clustering.labels
        parts = [cohort.part(np.flatnonzero(labels == label).tolist()) for label in range(1, labels.max() + 1)]
        numbered = enumerate(parts if len(parts) > 1 else [], 1)
        return [f"Cluster {label}{part.shares()}: {some(part.names, 5)}." for label, part in numbered]

    @property
    def _chance(self) -> str:
        return f"p {'≤' if self.clustering.p_value == 1 / (CLOUDS + 1) else '='} {self.clustering.p_value:.2f}"

    @property
    def method(self) -> str:
        cut = f"into {counted(self.asked, 'cluster')}" if self.asked else "where the mean silhouette was greatest"
        linkage = "Ward linkage (Ward 1963)" if self.linkage == "ward" else f"{self.linkage} linkage"
        return (
            f"{self.distance_method} The trees were clustered by {linkage}, and "
            f"the dendrogram was cut {cut}. Silhouettes (Rousseeuw 1987) count each subject once, and leave out pairs "
            "within a subject. A cut's clearness is its mean silhouette over trees or over clusters, whichever is "
            "less, and 0 unless two clusters have a positive one. The clearest cut of one tree a subject (at most "
            f"{MOST_TESTED}, lone outliers aside) into at most {MOST_TRIED} clusters, in principal coordinates, was "
            f"compared with those of {CLOUDS} uniform clouds with the same principal variances (seed {self.seed}). The "
            "leaves are in the order that minimises the summed distance between neighbours (Bar-Joseph et al. 2001). "
            f"{self.isolated.scoring}"
        )

    @property
    def figures(self) -> dict[str, object]:
        found = self.clustering
        return {
            "linkage": self.linkage,
            "clusters": found.count,
            "silhouette": found.silhouette,
            "silhouettes_tried": found.tried,
            "structured": found.structured,
            "p": found.p_value,
            "merges": found.merges.tolist(),
            **self.isolated.figures,
        }

    def columns(self) -> dict[str, Sequence[object]]:
        found = self.clustering
        return {
            "cluster": found.labels.tolist(),
            "silhouette": found.silhouettes.tolist(),
            "leaf order": (np.argsort(found.order) + 1).tolist(),
            **self.isolated.columns(),
        }


def outliers_of(cohort: Trees, progress: Progress = unwatched) -> CohortOutliers:
    cohort = as_cohort(cohort)
    persons = tuple(cohort.persons)

    def compute() -> Outliers:
        measured = cohort.compared(progress) if cohort.sees_size else None
        return outliers(cohort_distances(cohort, progress), persons=persons, trees=measured)

    return CohortOutliers(cohort, cohort.remembered(("outliers", persons), compute, progress))


def leaf_order(cohort: Cohort, progress: Progress = unwatched) -> Ints:
    """The order of the default dendrogram, which puts like trees together, without the work of judging clusters."""

    def compute() -> Ints:
        distances = cohort_distances(cohort, progress)
        from treeviewer.engine.embedding.leaf_order import optimal_order  # it loads numba

        return optimal_order(distances, linked(distances, "ward"), progress) if len(cohort) > 1 else np.zeros(1, int)

    return cohort.remembered("leaf order", compute, progress)


def clusters_of(
    cohort: Trees, progress: Progress = unwatched, *, count: int | None = None, linkage: str = "ward", seed: int = 0
) -> CohortClusters:
    check_seed(seed)
    cohort = as_cohort(cohort)
    persons, distances = tuple(cohort.persons), cohort_distances(cohort, progress)
    found = cohort.remembered(
        ("clusters", persons, count, linkage, seed),
        lambda: cluster(distances, count=count, linkage=linkage, persons=persons, seed=seed, progress=progress),
        progress,
    )
    return CohortClusters(cohort, found, distances, outliers_of(cohort, progress), linkage, count, seed)
