"""A cohort's distances as a table, with what they come to in a sentence."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import measured
from treeviewer.study.clusters import leaf_order
from treeviewer.study.cohort import Cohort
from treeviewer.study.cohort_results import MetricResult
from treeviewer.study.distance_results import cohort_distances


@dataclass(frozen=True, eq=False, repr=False)
class DistanceTable(MetricResult):
    distances: Floats
    order: Ints
    """It puts like trees together."""
    of: int = 0
    """If these are a sample of a large cohort, its size."""

    @cached_property
    def sentence(self) -> str:
        sample = (
            f"These are {len(self.cohort):,} of the {self.of:,} trees, drawn by lot; all of them would take "
            f"{comb(self.of, 2):,} distances. "
        )
        return sample * bool(self.of) + self._findings

    @property
    def _findings(self) -> str:
        names, unit, distances = self.cohort.names, self.unit, self.distances
        if not distances.any():
            return f"All {len(names):,} trees {self.alike}."
        if len(names) == 2:
            return f"The two trees lie {measured(distances[0, 1], unit)} apart."
        pairs = distances[np.tri(len(names), k=-1, dtype=bool)]

        def pair_at(distance: float) -> str:
            first, second = sorted(next(pair for pair in np.argwhere(distances == distance) if pair[0] != pair[1]))
            return f"{names[first]} and {names[second]} ({measured(distance, unit)})"

        return (
            f"Two trees typically lie {measured(float(np.median(pairs)), unit)} apart (median of {len(pairs):,} "
            f"pairs). Closest are {pair_at(pairs.min())}, and farthest {pair_at(pairs.max())}."
        )

    @property
    def method(self) -> str:
        return (
            f"{self.distance_method} The trees are in the order of the leaves of a dendrogram (Ward 1963), turned so "
            "that neighbours lie closest (Bar-Joseph et al. 2001)."
        )


def distance_table(cohort: Cohort, progress: Progress = unwatched) -> DistanceTable:
    if len(cohort) < 2:
        raise TreeviewerError("Distances need at least two trees of one kind; open another.")
    of = len(cohort) * cohort.is_large
    cohort = cohort.part(cohort.checked.tolist()) if of else cohort
    return DistanceTable(cohort, cohort_distances(cohort, progress), leaf_order(cohort, progress), of)
