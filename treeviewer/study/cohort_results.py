"""What every result about a cohort says of itself: a sentence, who was counted, and how it was made."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from treeviewer.engine.spaces.metrics import space
from treeviewer.study.approximation import landmark_method, landmark_note
from treeviewer.study.cohort import Cohort
from treeviewer.study.settings import Settings
from treeviewer.study.settings_method import cohort_method


@dataclass(frozen=True, eq=False, repr=False)
class CohortResult(ABC):
    cohort: Cohort
    """Those who count."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.sentence}>"

    @property
    @abstractmethod
    def sentence(self) -> str: ...

    @property
    @abstractmethod
    def method(self) -> str:
        """Text for a paper."""

    @property
    def figures(self) -> dict[str, object]:
        """The numbers that are about the whole cohort."""
        return {}

    @property
    def unit(self) -> str:
        return self.cohort.unit

    @property
    def synthetic(self) -> bool:
        return self.cohort.synthetic

    @property
    def headcount(self) -> str:
        """The n, and who was left out and why."""
        return self.cohort.account()

    @property
    def account(self) -> str:
        return self._account()

    def _account(self, credit: str = "") -> str:
        return " ".join(filter(None, [self.headcount, credit, "The data are synthetic." * self.synthetic]))

    def record(self) -> dict[str, Any]:
        """Everything, in the types of JSON."""
        return {
            "sentence": self.sentence,
            "account": self.account,
            "n": len(set(self.cohort.persons)),
            "left_out": [{"tree": name, "reason": reason} for name, reason in self.cohort.left_out],
            "synthetic": self.synthetic,
            "unit": self.unit,
            **self.figures,
            "method": self.method,
        }


@dataclass(frozen=True, eq=False, repr=False)
class MetricResult(CohortResult):
    """One that rests on distances. Its unit is theirs, and it names their metric."""

    @property
    def settings(self) -> Settings:
        """Those under which it was made."""
        return self.cohort.settings.for_distances

    @property
    def unit(self) -> str:
        return self.settings.row.unit_on(self.cohort.entries[0].tree)

    @property
    def approximation(self) -> str:
        """What was done to make a large cohort tractable; usually empty."""
        return landmark_note(self.cohort)

    @property
    def approximate(self) -> bool:
        return bool(self.approximation)

    @cached_property
    def headcount(self) -> str:
        """With any leaves that were dropped, and any approximation."""
        tells = hasattr(space(self.settings.metric), "remark")
        remark = self.settings.remark(self.cohort.compared()) if tells else ""
        return " ".join(filter(None, [self.approximation, super().headcount, remark]))

    @property
    def metric_note(self) -> str:
        """Why its metric is not the study's, if it is not."""
        return self.cohort.metric_note

    @property
    def measured_by(self) -> str:
        return self.settings.row.credit

    @property
    def account(self) -> str:
        dropped = self.cohort.leaves_note if self.settings.needs_same_leaves else ""
        credit = "" if (why := self.metric_note) else self.measured_by
        return " ".join(filter(None, [why, self._account(credit), self.cohort.depth_note, dropped]))

    @property
    def alike(self) -> str:
        """What trees do that lie no distance apart."""
        metric = self.settings.row
        return "have the same shape" if metric.sees == "shape" else f"are alike under {metric.title}"

    @cached_property
    def distance_method(self) -> str:
        return cohort_method(self.settings, self.cohort.trees, self.cohort.depth_note) + landmark_method(self.cohort)

    def record(self) -> dict[str, Any]:
        return super().record() | {"metric": self.settings.metric, "approximate": self.approximate}
