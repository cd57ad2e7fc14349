"""The result of comparing groups, or of testing a number."""

from dataclasses import asdict, dataclass
from functools import cached_property

from treeviewer.engine.spaces.metrics import DEFAULT
from treeviewer.study.approximation import sampled_note
from treeviewer.study.cohort_results import MetricResult
from treeviewer.study.groups import sentences
from treeviewer.study.groups.branches import BranchMap
from treeviewer.study.groups.effects import basis, p_number
from treeviewer.study.groups.findings import Answer
from treeviewer.study.groups.method import method
from treeviewer.study.groups.outcomes import Outcome, outcomes
from treeviewer.study.groups.question import Question


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(MetricResult):
    """P-values come from random permutations, so they are approximate, and the same for the same seed."""

    question: Question
    answer: Answer
    permutations: int
    seed: int

    @cached_property
    def tests(self) -> dict[str, Outcome]:
        """Those that apply of location, spread, classification, presence, length, calibre, size and each two groups."""
        return outcomes(self.question, self.answer)

    @cached_property
    def branches(self) -> BranchMap | None:
        """None under a metric that matches no branches."""
        found, scaled = self.answer.found.branches, self.answer.at_one_size
        if found is None or self.answer.mean is None:
            return None
        return BranchMap(self.question, self.answer.mean.tree, found, scaled.branches if scaled else None)

    @cached_property
    def sentences(self) -> list[str]:
        """The headline, the verdict first."""
        return sentences.headline(self.question, self.tests, self.branches)

    @property
    def sentence(self) -> str:
        return " ".join(self.sentences)

    @property
    def details(self) -> list[str]:
        return sentences.details(self.question, self.tests, self.branches)

    @property
    def approximation(self) -> str:
        """The mean is the whole cohort's, which may be large where the groups are not."""
        return super().approximation or sampled_note(self.answer.mean)

    @property
    def headcount(self) -> str:
        return f"{self.approximation} {self.question.headcount}".lstrip()

    @property
    def measured_by(self) -> str:
        if self.branches is None or self.settings.row.matches_curves:
            return super().measured_by
        return f"Distances are by {self.settings.row.title}, and branches are matched by {DEFAULT.title}."

    @property
    def method(self) -> str:
        return method(self.question, self.answer, self.permutations, self.seed)

    def summary(self) -> list[list[str]]:
        """The headings, and a row for each of `tests`, as text to show."""
        rows = [["Test", "Effect", "p", "Size removed"]]
        for name, own in self.tests.items():
            figures = ["" if p is None else p_number(p) for p in (own.p, own.p_at_one_size)]
            rows.append([name, own.words, *figures])
        width = 2 if self.question.circular else 4 if self.answer.at_one_size else 3
        return [row[:width] for row in rows]

    def rows(self) -> list[list[object]]:
        """The headings, and a row for each of `tests`. Each says what it is about, so that it can stand alone."""
        question = self.question
        about = {
            "column": question.column,
            "changes are": basis(question),
            "adjusted for": "; ".join(question.adjusted_for),
            "paired": question.paired,
            "n": self.headcount,
            "metric": self.measured_by,
        } | ({"synthetic": True} if self.synthetic else {})
        return [
            [
                "test",
                "effect",
                "unit",
                "in words",
                "p",
                "p at one size",
                "corrected p",
                "corrected p at one size",
                *about,
            ],
            *([name, *asdict(own).values(), *about.values()] for name, own in self.tests.items()),
        ]

    @property
    def figures(self) -> dict[str, object]:
        """With those branches that differ alone or with their subtree."""
        question, persons = self.question, self.cohort.persons
        levels = self.cohort.levels(question.column)
        headings, *rows = self.branches.rows() if self.branches else [[]]
        flagged = self.branches.flagged.nonzero()[1].tolist() if self.branches else []
        tops = [top for _, top in self.branches.subtrees] if self.branches else []
        return {
            "details": self.details,
            "column": question.column,
            "groups": {group: len({persons[place] for place in levels[group]}) for group in question.groups},
            "adjusted_for": list(question.adjusted_for),
            "paired": question.paired,
            "changes_are": basis(question),
            "tests": {name: asdict(own) for name, own in self.tests.items()},
            "branches_matched_by": self.branches.metric if self.branches else None,
            "branches": [dict(zip(headings, rows[branch], strict=True)) for branch in sorted({*flagged, *tops})],
        }
