"""A comparison in plain words."""

import numpy as np

from treeviewer.engine.spaces.metrics import DEFAULT
from treeviewer.engine.spaces.suiting import suits
from treeviewer.engine.statistics.inference.branches import CALIBRE, MEASURES
from treeviewer.model.wording import capitalised, counted, listed, some
from treeviewer.study.cohort import Cohort
from treeviewer.study.depth import ADVICE, WHAT_IS_LEFT
from treeviewer.study.groups.branches import BranchMap
from treeviewer.study.groups.effects import ALPHA, COUNT, basis, in_words, p_number, p_text
from treeviewer.study.groups.findings import LEAST_TO_CLASSIFY
from treeviewer.study.groups.outcomes import Outcome
from treeviewer.study.groups.question import Question

_WHOLE = {
    "location": "overall shape",
    "calibre": "calibre",
    "length": "branch length",
    "presence": "branch presence",
    "spread": "spread",
    "size": "size",
}
_CHIEF = ("overall shape", "calibre")
_MOST_SUBTREES = 4
_LITTLE_LEFT = 0.25


def headline(question: Question, tests: dict[str, Outcome], branches: BranchMap | None) -> list[str]:
    if question.circular:
        return [
            "These groups were drawn on a map of the same distances, so they differ by construction and no p-value "
            "would be evidence.",
            f"They account for {tests['location'].words}.",
        ]
    if question.design.least_p >= ALPHA:
        return [
            f"There are too few people to show a difference: no p can fall below {question.design.least_p:.2g}.",
            f"{capitalised(subject(question), question.column)} would account for {tests['location'].words}.",
        ]
    whole = {word: tests[name] for name, word in _WHOLE.items() if name in tests}
    terms = question.terms
    opening = capitalised(f"{listed(terms)}, " * bool(terms) + _verdict(question, whole), question.column)
    sentences = [opening, *([*_flagged(question, branches), *_reach(question, branches)] if branches else [])]
    if (size := tests.get("size")) and is_clear(size.corrected_p):
        sentences.append(f"The trees are {size.words} {_setting(question)}".rstrip(", ") + ".")
    return list(filter(None, [*sentences, _size(whole, branches) * question.cohort.sees_size, _doubts(whole)]))


def details(question: Question, tests: dict[str, Outcome], branches: BranchMap | None) -> list[str]:
    """What the headline has no room for, a sentence each."""
    sentences, design = [], question.design
    if branches and branches.subtrees and branches.flagged.any():
        sentences.append(_subtrees(question, branches))
    if branches and (branches.flagged.any() or branches.subtrees) and not is_clear(tests["location"].p):
        sentences.append(
            f"Overall shape shows no clear difference ({p_text(tests['location'].p or 1)}), but that test can miss one "
            "in a part of the tree."
        )
    if branches is None:
        sentences.append(unmatched(question.cohort))
    elif "calibre" not in tests:
        scarce = "The radii are too few or all alike" if branches.tests.counts[CALIBRE].any() else ""
        sentences.append(f"{scarce or 'The trees have no radii'}, so calibre was not tested.")
    elif len(bare := np.flatnonzero(np.isnan(branches.tests.by_tree[:, CALIBRE]))):
        names = some([question.cohort.entries[place].name for place in bare])
        sentences.append(f"Calibre was tested without {names}, for lack of radii.")
    if question.groups and not question.circular and "classification" not in tests:
        sentences.append(f"Classification needs {LEAST_TO_CLASSIFY} people or more in each group.")
    if question.paired:
        sentences.append(f"{question.column} varies within persons, so each is compared with themselves.")
    elif len(design) < len(question.cohort):
        sentences.append("Each person's trees count once together, and persons are compared with one another.")
    if design.share_left < _LITTLE_LEFT:
        sentences.append(
            f"The covariates account for {1 - design.share_left:.0%} of {question.column}, which leaves little to test."
        )
    if any(is_clear(own.corrected_p) for own in tests.values()):
        sentences.append("Only what holds after correction for the number of tests is called a difference.")
    return sentences


def unmatched(cohort: Cohort) -> str:
    metric = cohort.settings.row
    return (
        f"{metric.title} matches no {'curves' if metric.has_geodesic else 'branches'} to a mean, so it has no results "
        "by branch, nor for presence, length or calibre."
    ) + f" {DEFAULT.title} has those." * suits(DEFAULT, cohort.trees)


def is_clear(p: float | None) -> bool:
    return p is not None and p <= ALPHA


def subject(question: Question) -> str:
    if len(question.groups) == 2:
        return f"the groups {listed(question.groups)}"
    if not question.groups:
        return question.column
    return f"the {len(question.groups)} groups" + f" by {question.column}" * (question.column.casefold() != "group")


def _verdict(question: Question, whole: dict[str, Outcome]) -> str:
    """Only what holds once the number of tests is allowed for is called a difference."""
    does, does_not = ("differ in", "do not clearly differ in")
    if not question.groups:
        does, does_not = ("goes with", "does not clearly go with")
    if found := {word: own for word, own in whole.items() if is_clear(own.corrected_p)}:
        return f"{subject(question)} {does} {_with_p(found)}."
    # A p that is small alone is given later, beside its correction.
    chief = {word: own for word, own in whole.items() if word in _CHIEF and not is_clear(own.p)}
    return f"{subject(question)} {does_not} {_with_p(chief, 'or') or 'any measure of the whole tree'}."


def _doubts(whole: dict[str, Outcome]) -> str:
    """What a reader would take for a finding from its own p."""
    parts = []
    for word, own in whole.items():
        if is_clear(own.p) and not is_clear(own.corrected_p):
            parts.append(f"{word} ({p_text(own.p or 1)}, corrected {p_number(own.corrected_p or 1)})")
        elif not is_clear(own.p) and is_clear(own.p_at_one_size) and not is_clear(own.corrected_p_at_one_size):
            figures = f"{p_text(own.p_at_one_size or 1)}, corrected {p_number(own.corrected_p_at_one_size or 1)}"
            parts.append(f"{word} with size removed ({figures})")
    count = sum(p is not None for own in whole.values() for p in (own.corrected_p, own.corrected_p_at_one_size))
    return f"Among {count} tests, chance could account for {listed(parts)}." if parts else ""


def _subtrees(question: Question, branches: BranchMap) -> str:
    tests, parts = branches.tests.subtrees, list[str]()
    for measure, top in sorted(branches.subtrees, key=lambda own: -tests.statistics[own]):
        words = in_words(question, measure, tests.slopes[measure, top])
        which = f"{'those' if parts else 'the branches'} from {branches.name(top)} down"
        parts.append(f"{which} are {words} ({p_text(tests.p[measure, top])})")
    more = f"; and {counted(len(parts) - _MOST_SUBTREES, 'more subtree')}" * (len(parts) > _MOST_SUBTREES)
    return capitalised(f"{_setting(question)}taken together, {'; '.join(parts[:_MOST_SUBTREES])}{more}.")


def _reach(question: Question, branches: BranchMap) -> list[str]:
    if (shallowness := branches.tests.shallowness) is None:
        return []
    cut = question.cohort.settings.common_depth
    amount = in_words(question, COUNT, -shallowness.slopes) + " before the cut" * cut
    wider = ", and make branches seem wider, so greater calibre with fewer branches is discounted"
    return [
        capitalised(f"{_setting(question)}the number of branches is {amount}."),
        "A scan that reaches less far would change shape, length and size by itself"
        f"{wider * bool(branches.tests.counts[CALIBRE].any())}.",
        WHAT_IS_LEFT if cut else ADVICE,
    ]


def _setting(question: Question) -> str:
    """Whom "narrower" is said of. Among more than two groups, each effect names its own."""
    if len(question.groups) > 2:
        return ""
    return f"in {question.groups[1]}, " if question.groups else f"{basis(question)}, "


def _with_p(tests: dict[str, Outcome], conjunction: str = "and") -> str:
    return listed([f"{word} ({p_text(own.p or 1)})" for word, own in tests.items()], conjunction)


def _flagged(question: Question, branches: BranchMap) -> list[str]:
    parts = []
    for measure in reversed(range(len(MEASURES))):
        effects, slopes = branches.effects[measure], branches.tests.each.slopes[measure]
        for side in (effects < 0, effects > 0):
            if count := int((chosen := branches.flagged[measure] & side).sum()):
                where = branches.whereabouts(chosen) if count > 1 else ""
                which = counted(count, "branch", "branches") if count > 1 else branches.name(int(chosen.argmax()))
                if len(question.groups) > 2:
                    how = f"{'differ' if count > 1 else 'differs'} in {MEASURES[measure]}"
                else:
                    words = in_words(question, measure, np.median(slopes[chosen], axis=0))
                    how = f"are typically {words}" if count > 1 else f"is {words}"
                parts.append(f"{which}{f' ({where})' * bool(where)} {how}")
    if not parts:
        none = "No single branch stands out once their number is allowed for."
        return [none, _subtrees(question, branches)] if branches.subtrees else [none]
    return [capitalised(f"{_setting(question)}{listed(parts)}.")]


def _size(whole: dict[str, Outcome], branches: BranchMap | None) -> str:
    if whole["overall shape"].p_at_one_size is None:
        return "The trees were scaled to one size beforehand."
    fates: dict[str, list[str]] = {"remains": [], "becomes clear": [], "is no longer clear": []}
    for word, own in whole.items():
        before = is_clear(own.corrected_p)
        after = is_clear(own.p_at_one_size if before else own.corrected_p_at_one_size)
        if own.p_at_one_size and (before or after):
            fate = "remains" if before and after else "is no longer clear" if before else "becomes clear"
            fates[fate].append(f"{word} ({p_text(own.p_at_one_size)})")
    parts = [f"the difference {fate} in {listed(words)}" for fate, words in fates.items() if words]
    if branches and (count := int(branches.flagged.any(axis=0).sum())):
        left = int(branches.remaining.any(axis=0).sum())
        if count == 1:
            parts.append(f"the branch {'still' if left else 'no longer'} stands out")
        else:
            share = "all" if left == count else f"{left:,} of the" if left else "none of the"
            parts.append(f"{share} {count:,} branches still {'stand' if left > 1 else 'stands'} out")
    return f"With size removed, {'; '.join(parts) or 'no clear difference shows'}."
