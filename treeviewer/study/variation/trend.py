"""How a cohort's trees change with a column of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.statistics.centres.centre import Centre
from treeviewer.engine.statistics.inference.distances import location
from treeviewer.engine.statistics.variation import Regression, regress
from treeviewer.engine.statistics.variation.regression import FEWEST_TREES
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import listed
from treeviewer.study.approximation import landmark_method, landmark_note
from treeviewer.study.cohort import Cohort, Trees, as_cohort
from treeviewer.study.groups.calls import PERMUTATIONS
from treeviewer.study.groups.effects import p_text
from treeviewer.study.groups.question import Question, about_number
from treeviewer.study.groups.sentences import is_clear
from treeviewer.study.means import mean_of
from treeviewer.study.variation.modes import TangentResult, check_has_curves, percent


@dataclass(frozen=True, eq=False, repr=False)
class Trend(TangentResult):
    """Its cohort is the trees that count; the others are in its `left_out`."""

    question: Question
    regression: Regression
    p: float
    """Of the test of location that `associate` makes, but under the metric of the regression."""

    @property
    def _centre(self) -> Centre:
        return self.regression.centre

    @property
    def approximation(self) -> str:
        return super().approximation or landmark_note(self.cohort.with_curves)

    @property
    def sentence(self) -> str:
        question, (low, high) = self.question, self.regression.range
        terms = question.terms
        verdict = "Shape changes with" if is_clear(self.p) else "No clear change of shape with"
        return (
            f"{verdict} {question.column}{''.join(f', {term}' for term in terms)} ({p_text(self.p)}). "
            f"From {low:g} to {high:g}, the fitted trees explain {percent(self.regression.r_squared)} of the variance."
            + " What they show may be chance."
            * (not is_clear(self.p))
        )

    @property
    def method(self) -> str:
        question = self.question
        others = [*question.adjusted_for, *["the person"] * question.paired]
        return (
            f"{self._tangent_method} The velocities were regressed on {question.column} by least "
            f"squares{f', adjusted for {listed(others)}' * bool(others)}, which is a tangent approximation of geodesic "
            "regression. R² is 1 − Σe²/Σd², where d is a tree's distance from the mean, and e its distance in tree "
            f"space from the model's tree{' at the part of its value that the adjustment leaves' * bool(others)}. "
            "A tree's score is its position along the regression fitted without that person. The p-value is of a "
            f"PERMANOVA (Anderson 2001) on the distances between the trees, with {PERMUTATIONS:,} permutations (seed "
            f"0) {'within' if question.paired else 'between'} persons.{landmark_method(self.cohort.with_curves)}"
        )

    @property
    def figures(self) -> dict[str, object]:
        found = self.regression
        return {
            "column": self.question.column,
            "range": list(found.range),
            "adjusted_for": list(self.question.adjusted_for),
            "paired": self.question.paired,
            "r_squared": found.r_squared,
            "p": self.p,
            "variance": found.centre.variance,
            "exact": found.exact,
            "converged": found.converged,
        }

    def columns(self) -> dict[str, Sequence[object]]:
        found, count = self.regression, len(self.cohort)
        return {
            f"distance from mean ({self.unit})": found.centre.distances.tolist(),
            f"held-out score ({self.unit})": found.scores.tolist(),
            f"error ({self.unit})": found.errors.tolist(),
            "regressed on": [self.question.column] * count,
            "adjusted for": ["; ".join(self.question.adjusted_for)] * count,
            "R squared": [found.r_squared] * count,
            "p": [self.p] * count,
        }


def numeric_columns(cohort: Cohort) -> list[str]:
    """Those that the trees can be regressed on."""
    return [heading for heading in cohort.columns if cohort.is_numeric(heading) and len(cohort.levels(heading)) > 1]


def trend_question(cohort: Cohort, column: str, adjust: Sequence[str] = ()) -> Question:
    """It is quick, and refuses what cannot be answered."""
    check_has_curves(cohort)
    question = about_number(cohort, column, adjust, None)
    if len(question.cohort) < FEWEST_TREES:
        raise TreeviewerError(f"A regression takes {FEWEST_TREES} trees or more. {question.cohort.account()}")
    question.design  # noqa: B018  (it refuses complete confounding)
    return question


def trend_of(cohort: Trees, column: str, adjust: Sequence[str] = (), progress: Progress = unwatched) -> Trend:
    """The regression of the prepared trees on a column, each person weighing one.

    Where the values vary mostly between a person's own trees, as over visits, it is the change within persons.
    """
    cohort = as_cohort(cohort)
    question = trend_question(cohort, column, [adjust] if isinstance(adjust, str) else adjust)
    cohort, values, others = question.cohort.with_curves, np.array(question.values), _others(question)
    settings = cohort.settings

    def compute() -> tuple[Regression, float]:
        fit = regress(
            cohort.prepared(progress),
            values,
            adjust_for=others if others.size else None,
            name=question.column,
            weights=cohort.weights,
            persons=cohort.persons,
            centre=mean_of(cohort, progress),
            metric=settings.metric,
            thorough=settings.thorough,
            ordered=settings.ordered,
            progress=progress,
        )
        distances = cohort.measured(progress)
        return fit, location(distances, question.design, permutations=PERMUTATIONS, progress=progress).p

    key = ("trend", question.column, values.tobytes(), others.tobytes(), tuple(cohort.persons))
    return Trend(question.cohort, question, *cohort.remembered(key, compute, progress))


def _others(question: Question) -> Floats:
    """(trees, columns) What is adjusted for, with an indicator for each class."""
    covariates = [*question.covariates.values(), *[question.cohort.persons] * question.paired]
    columns = [np.array(own)[:, None] for own in covariates]
    blocks = [own == np.unique(own) if own.dtype.kind == "U" else own for own in columns]
    return np.hstack([np.empty((len(question.cohort), 0)), *blocks])
