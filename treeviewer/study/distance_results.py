"""What a cohort's map, clusters and outliers have in common: its distances, and a row for each tree."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from treeviewer.engine.statistics.landmarks import Distances, Estimates, beyond
from treeviewer.model.arrays import Floats
from treeviewer.model.progress import Progress
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.study.cohort import Cohort
from treeviewer.study.cohort_results import CohortResult, MetricResult
from treeviewer.study.settings import rounding_scale

Rows = list[list[object]]
_ROUNDING = 1e-9


def cohort_distances(cohort: Cohort, progress: Progress) -> Floats:
    """(n, n) Ready to be clustered. Those of a large cohort are estimates."""
    found = measured_distances(cohort, progress)
    return found.to(found) if isinstance(found, Estimates) else found


def measured_distances(cohort: Cohort, progress: Progress) -> Distances:
    """Ready to be mapped. Aligning leaves copies a rounding error apart, which only the trees' size can tell."""
    found = cohort.measured(progress)
    compile_kernels(progress, "engine.embedding")
    rounding = _ROUNDING * rounding_scale(cohort.settings.row, cohort.compared(progress))
    greatest = (found.to_landmarks if isinstance(found, Estimates) else found).max()
    return found if greatest > rounding else beyond(found, rounding)


@dataclass(frozen=True, eq=False, repr=False)
class TreeRows(CohortResult):
    """A result with a row for each tree."""

    @abstractmethod
    def columns(self) -> dict[str, Sequence[object]]:
        """The numbers that are about each tree."""

    @property
    def keys(self) -> list[str]:
        return [entry.key for entry in self.cohort.entries]

    def rows(self) -> Rows:
        """Headings, then a row for each tree, with its covariates."""
        columns = self._table()
        return [[*columns], *map(list, zip(*columns.values(), strict=True))]

    def record(self) -> dict[str, Any]:
        headings, *rows = self.rows()
        return super().record() | {"trees": [dict(zip(headings, row, strict=True)) for row in rows]}

    def _marks(self) -> dict[str, Sequence[object]]:
        """What the table must say of itself once it is saved."""
        return {"synthetic": [entry.tree.synthetic for entry in self.cohort.entries]} if self.synthetic else {}

    def _table(self) -> dict[str, Sequence[object]]:
        columns: dict[str, Sequence[object]] = {"tree": self.cohort.names, **self.columns(), **self._marks()}
        for heading, values in self.cohort.columns.items():
            columns[heading + " (subject table)" * (heading in columns)] = values
        return columns


@dataclass(frozen=True, eq=False, repr=False)
class DistanceResult(TreeRows, MetricResult):
    """One of those that rests on the distances."""

    def _marks(self) -> dict[str, Sequence[object]]:
        marks = {"metric": self.settings.metric, **({"approximate": True} if self.approximate else {})}
        return {heading: [mark] * len(self.cohort) for heading, mark in marks.items()} | super()._marks()
