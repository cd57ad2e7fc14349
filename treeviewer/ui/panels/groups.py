"""The Groups panel: whether groups differ, and in which branches."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from treeviewer.engine.statistics.inference.branches import MEASURES
from treeviewer.model.errors import TreeviewerError
from treeviewer.render.colouring import DEFAULT_COLOURING
from treeviewer.render.differences import differences_exhibit, shading_title
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.groups import comparison_plots
from treeviewer.render.recipes.groups import compared, morph_exhibit
from treeviewer.render.recipes.made import Made
from treeviewer.study.cohort import Cohort
from treeviewer.study.groups import Comparison
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.panels.groups_options import add_options, asked, offer_options, questions
from treeviewer.ui.panels.groups_tables import TESTS_EXPLAINED, Finding, FindingsTable, TestsTable, findings
from treeviewer.ui.panels.options import Rows
from treeviewer.ui.widgets import DropDown, Fold, SideBySide, action_button, having, paragraph

_MORPH_JOB = "analysis morph of groups"
_LETTERS_ABOVE_THE_PLOT = 260
_PLAY, _BACK = "Morph the means", "Show the differences"


class Worked(NamedTuple):
    """A comparison, with all that takes time to derive from it."""

    comparison: Comparison
    made: Made
    asked: dict[str, Any]
    details: str
    plots: dict[str, Plot]
    findings: list[Finding]
    exhibit: Exhibit | None


class GroupsPanel(AnalysisPanel[Worked]):
    doing, on_distances = "Distances", True

    def build(self) -> None:
        add_options(self.options)
        self.attach = self.add_remedy(having(action_button(self.host.chrome.actions["subjects"]), objectName="tool"))
        self.plot = self.add_plot(shape=0.42)
        self.options.add_choice("plot", "Plot", display=True, inside=self.add(Rows(self)))
        self.morph, self.save_branches = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus) for text in (_PLAY, "Save all branches…")
        )
        self.ends = DropDown(8)
        self.add(SideBySide(self.morph, self.ends))
        self.details = self.add(paragraph())
        self.tests = self.add(TestsTable(TESTS_EXPLAINED))
        self.pairs = TestsTable("Location, with p corrected for the number of pairs.", of_pairs=True)
        self._pairs_fold = self.add(Fold("Each two groups", self.pairs))
        self.table = self.add(FindingsTable())
        self.add(self.save_branches)

        self.morph.clicked.connect(lambda: self._show_differences() if self._morphing else self._play())
        self.ends.activated.connect(self._play)
        self.save_branches.clicked.connect(self._save_branches)
        self.table.pointed.connect(self._point_at)
        self.table.chosen.connect(self._choose)
        self.plot.hovered.connect(self._point_at)
        self.plot.clicked.connect(self._click)
        self.options.fields["plot"].activated.connect(self._colour_as_plotted)  # type: ignore[attr-defined]
        self.view.pointed.connect(self._link)
        self.view.picked.connect(self._link)
        self.view.changed.connect(lambda: self.morph.setText(_BACK if self._morphing else _PLAY))
        self.view.changed.connect(lambda: self.tell(self._report(self.result)) if self.result else None)
        self.workspace.looked.connect(self._link)

    def offer(self, cohort: Cohort | None) -> None:
        offer_options(self.options, cohort)
        self.attach.setVisible(bool(cohort and not questions(cohort)))

    def check(self, cohort: Cohort) -> None:
        if questions(cohort):
            return
        if self.workspace.study.table:
            raise TreeviewerError(
                "No column of the subject table parts these trees into groups, or gives them different numbers. "
                "See whether its ids match the trees' names."
            )
        raise TreeviewerError(
            "To compare groups, attach a subject table: a CSV or Excel file with a row for each person, a column of "
            "ids as in the trees' names, and columns such as diagnosis, sex or age. Or draw round trees on the Map."
        )

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Worked]:
        def announce(stage: str) -> None:
            job.title, job.total = stage, 0

        own = compared(cohort, **(question := asked(cohort, options)), progress=job.progress, announce=announce)
        lead, rest = _parted(own.sentences)
        made = Made.of(own, None, sentence=lead)
        found, exhibit = (findings(own.branches), differences_exhibit(own.branches)) if own.branches else ([], None)
        yield Worked(own, made, question, " ".join([*rest, *own.details]), comparison_plots(own), found, exhibit)

    def present(self, result: Worked) -> Report:
        self.options.offer("plot", list(result.plots))
        plot, ends = result.plots[self.options["plot"]], list(combinations(result.comparison.question.groups, 2))
        self.tests.fill(result.comparison)
        self.pairs.fill(result.comparison)
        self._pairs_fold.setVisible(bool(self.pairs.text()))
        self.ends.fill({pair: " to ".join(pair) for pair in ends})
        self.ends.setVisible(len(ends) > 1)
        self.morph.setVisible(bool(ends))
        self.table.fill(result.findings)
        self.plot.show_plot(plot)
        self.details.setText(result.details)
        self.details.setVisible(bool(result.details))
        self.save_branches.setVisible(bool(result.exhibit))
        if result.exhibit and not self.view.exhibit:
            self.view.show(result.exhibit)
            self.view.colour_by(result.exhibit.first_colouring or DEFAULT_COLOURING)
        self._link()
        return self._report(result)

    def forget(self) -> None:
        self.host.jobs.cancel(_MORPH_JOB)
        self.options.offer("plot", ())
        self.ends.fill({})
        self.table.fill([])
        self.tests.fill(None)
        self.pairs.fill(None)
        self.details.clear()

    @property
    def _morphing(self) -> bool:
        return bool(self.view.exhibit and self.view.exhibit.is_pair)

    def _report(self, result: Worked) -> Report:
        shown = {"plot": self.options["plot"], "morph": self.ends.currentData() if self._morphing else None}
        return self.report(result.made, "groups", f"tests by {result.asked['by']}", **result.asked, **shown)

    def _play(self) -> None:
        assert self.result
        comparison, ends = self.result.comparison, self.ends.currentData()

        def work(job: Job) -> Iterator[Exhibit]:
            yield morph_exhibit(comparison, ends, job.progress)

        def play(exhibit: Exhibit) -> None:
            self.view.show(exhibit)
            if self.isVisible():
                self.view.play()

        self.host.jobs.start(_MORPH_JOB, "Finding each group's mean", work, play)

    def _show_differences(self) -> None:
        self.host.jobs.cancel(_MORPH_JOB)
        self.view.show(self.result.exhibit if self.result else None)
        self.view.bring_back()

    def _point_at(self, which: int | str | None) -> None:
        if not self._morphing:
            self.view.light(which if isinstance(which, int) else None)

    def _click(self, which: int | str) -> None:
        if isinstance(which, str):
            self.workspace.browse_to(which)
        else:
            self._colour_as_plotted()
            self.view.light(which, pin=True)

    def _choose(self, finding: Finding) -> None:
        self._show_differences()
        self.view.colour_by(shading_title(finding.measure, of_subtrees=finding.of_subtree))
        self.view.light(finding.branch, pin=True)

    def _colour_as_plotted(self) -> None:
        for measure, name in enumerate(MEASURES):
            if self.options["plot"].casefold().startswith(name):
                self._show_differences()
                self.view.colour_by(shading_title(measure))

    def _link(self) -> None:
        """The table and the plot show what is lit in the view."""
        pointed, pinned = (None, None) if self._morphing else self.view.lit
        if not self.table.underMouse():
            self.table.mark(pinned if pointed is None else pointed)
        pair = self.workspace.study.pair if self.view.set_aside else ()
        self.plot.highlight({pointed, pinned, *pair} - {None})

    def _save_branches(self) -> None:
        if self.result and (branches := self.result.comparison.branches):
            self.parts.save_rows(f"branches by {branches.question.column}", branches.rows)


def _parted(headline: list[str]) -> tuple[str, list[str]]:
    """The verdict with as many further sentences as leave the plot in sight, and the sentences that go under it."""
    lead, *rest = headline
    while rest and len(lead) + len(rest[0]) < _LETTERS_ABOVE_THE_PLOT:
        lead += f" {rest.pop(0)}"
    return lead, rest
