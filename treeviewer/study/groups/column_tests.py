"""The test of location alone, which needs only distances. A map states it for the column that colours it."""

from dataclasses import dataclass

from treeviewer.engine.statistics.inference.distances import Location
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import capitalised
from treeviewer.study.cohort import Cohort
from treeviewer.study.groups.calls import PERMUTATIONS, is_quantity
from treeviewer.study.groups.effects import ALPHA, p_text
from treeviewer.study.groups.findings import location_of
from treeviewer.study.groups.method import LOCATION, ON_ESTIMATES, shuffling
from treeviewer.study.groups.outcomes import Outcome, location_outcome
from treeviewer.study.groups.question import Question, about_groups, about_number
from treeviewer.study.groups.sentences import subject

_SEED = 0


@dataclass(frozen=True, eq=False)
class ColumnTest:
    column: str
    sentence: str
    outcome: Outcome | None = None
    """As `tests["location"]` of the full comparison on its defaults. None if the sentence says why there is none."""
    method: str = ""
    headcount: str = ""

    def record(self) -> dict[str, object]:
        own = self.outcome
        figures = {"R2": own.effect, "p": own.p, "account": self.headcount, "method": self.method} if own else {}
        return {"column": self.column, "sentence": self.sentence, **figures}


def column_test(cohort: Cohort, column: str, progress: Progress = unwatched) -> ColumnTest:
    """A column that cannot be tested is no error, since it can still colour a map."""
    column = cohort.heading(column)
    try:
        if is_quantity(cohort, column):
            question = about_number(cohort, column, (), None)
        else:
            question = about_groups(cohort, column, (), (), None)
        _ = question.design
    except TreeviewerError as error:
        return ColumnTest(column, f"There is no test of {column}. {error}")
    found = location_of(question, PERMUTATIONS, _SEED, progress)
    sentence = _sentence(question, found)
    if len(question.cohort) < len(cohort):
        sentence += f" In the test, {question.headcount}"
    method = " ".join([*shuffling(question, PERMUTATIONS, _SEED), LOCATION, *[ON_ESTIMATES] * question.cohort.is_large])
    return ColumnTest(column, sentence, location_outcome(question, found), method, question.headcount)


def _sentence(question: Question, found: Location) -> str:
    verb = "account" if question.groups else "accounts"
    share = capitalised(
        f"{'within persons, ' * question.paired}{subject(question)} {verb} for "
        + location_outcome(question, found).words,
        question.column,
    )
    if question.circular:
        return f"{share}. They were drawn on a map of these trees, so no p-value would be evidence."
    if question.design.least_p >= ALPHA:
        return f"{share}. There are too few people to test that."
    verdict = "more than chance" if found.p <= ALPHA else "not clearly more than chance"
    return f"{share}, which is {verdict} ({p_text(found.p)}, for this test alone)."
