"""The tests of the trees as wholes, a line each."""

from dataclasses import dataclass, replace

import numpy as np

from treeviewer.engine.statistics.inference.branches import MEASURES, Tested
from treeviewer.engine.statistics.inference.distances import Location
from treeviewer.model.arrays import Floats
from treeviewer.model.wording import headed, measured
from treeviewer.study.groups.effects import SIZE, in_words, percent
from treeviewer.study.groups.findings import Answer, Findings
from treeviewer.study.groups.question import Question


@dataclass(frozen=True)
class Outcome:
    effect: float
    unit: str
    """What `effect` is."""
    words: str
    """The effect, for a reader."""
    p: float | None
    """None for groups that were drawn on the map."""
    p_at_one_size: float | None = None
    corrected_p: float | None = None
    """For the number of tests of whole trees, those at one size included. The classifier and pairs have none."""
    corrected_p_at_one_size: float | None = None


def outcomes(question: Question, answer: Answer) -> dict[str, Outcome]:
    """By name, those that apply: location, spread, classification, size, each measure, and each pair of groups."""
    tests = _outcomes(question, answer.found)
    if answer.at_one_size and answer.size:
        for name, scaled in _outcomes(question, answer.at_one_size).items():
            if name in tests:
                tests[name] = replace(tests[name], p_at_one_size=scaled.p)
        # A measure that no longer varies at all has not been tested.
        tests = {name: replace(own, p_at_one_size=own.p_at_one_size or 1.0) for name, own in tests.items()}
        tests |= _changes(question, {"size": (SIZE, answer.size)})
    for (first, second), (location, p) in answer.pairs.items():
        tests[f"{first} and {second}"] = replace(location_outcome(question, location), p=p)
    if question.circular:
        return {
            name: Outcome(own.effect, own.unit, own.words, None)
            for name, own in tests.items()
            if name != "classification"
        }

    def corrected(name: str, scaled: bool, p: float | None) -> float | None:
        return max(answer.corrected[name, scaled], p) if p and (name, scaled) in answer.corrected else None

    return {
        name: replace(
            own,
            corrected_p=corrected(name, False, own.p),
            corrected_p_at_one_size=corrected(name, True, own.p_at_one_size),
        )
        for name, own in tests.items()
    }


def _outcomes(question: Question, found: Findings) -> dict[str, Outcome]:
    tests = {
        "location": location_outcome(question, found.location),
        "spread": _spread(question, found.spread.radii, found.spread.p),
    }
    if own := found.classification:
        words = f"{own.accuracy:.0%} right (chance: {own.chance:.0%})"
        tests["classification"] = Outcome(own.accuracy, "balanced accuracy", words, own.p)
    if found.branches:
        whole = found.branches.whole
        each = (Tested(*own) for own in zip(whole.p, whole.statistics, whole.slopes, strict=True))
        tests |= _changes(question, dict(zip(MEASURES, enumerate(each), strict=True)))
    return tests


def location_outcome(question: Question, own: Location) -> Outcome:
    digits = 1 if own.explained_by_chance >= 0.001 else 3
    words = f"{own.explained:.{digits}%} of variance (chance: {own.explained_by_chance:.{digits}%})"
    return Outcome(own.explained, "R2", words, None if question.circular else own.p)


def _spread(question: Question, radii: Floats, p: float) -> Outcome:
    design, unit = question.design, question.cohort.distance_unit
    if not question.groups:
        numbers, rest = design.residuals(np.column_stack([design.factor, radii])).T
        r = float(numbers @ rest / (np.linalg.norm(numbers) * np.linalg.norm(rest))) if np.ptp(rest) > 1e-9 else 0.0
        return Outcome(r, "correlation", f"r = {r:.2f}", p)
    means = np.bincount(design.codes, radii) / np.bincount(design.codes)
    shown = [0, 1] if len(means) == 2 else np.argsort(means, kind="stable")[[0, -1]].tolist()
    words = ", ".join(f"{question.groups[code]} {measured(means[code], unit)}" for code in shown)
    return Outcome(float(means[shown[1]] - means[shown[0]]), headed("difference", unit), words, p)


def _changes(question: Question, tests: dict[str, tuple[int, Tested]]) -> dict[str, Outcome]:
    return {
        name: Outcome(
            float(percent(question, measure, own.slopes)),
            f"change ({'%' if measure else 'points'})",
            in_words(question, measure, own.slopes) + " on average" * (measure != SIZE),
            float(own.p),
        )
        for name, (measure, own) in tests.items()
        if not np.isnan(own.p)
    }
