"""The test of the column that colours the map. It follows the map, which need not wait for it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from treeviewer.model.progress import Progress
from treeviewer.study.cohort import Cohort
from treeviewer.ui.jobs import Job, Jobs
from treeviewer.ui.widgets import paragraph

if TYPE_CHECKING:
    from treeviewer.study.groups.column_tests import ColumnTest

_CHANNEL = "association"


class ColourTest(QObject):
    found = Signal()

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self.label, self._jobs = paragraph(), jobs
        self.result: ColumnTest | None = None
        self._asked: tuple[Cohort, str] | None = None
        jobs.changed.connect(self._follow_job)

    def follow(self, cohort: Cohort, column: str | None) -> None:
        def work(job: Job) -> Iterator["ColumnTest"]:
            assert column
            yield _tested(cohort, column, job.progress)

        if (cohort, column) == self._asked and (self.result or _CHANNEL in self._jobs.running):
            return
        self.clear()
        if column:
            self._jobs.hold_until_painted()
            self._jobs.start(_CHANNEL, f"Testing {column}", work, self._take)
            self._asked = cohort, column
            self.label.setText(f"Testing {column}…")
            self.label.show()

    def clear(self) -> None:
        self.result = self._asked = None
        self.label.clear()
        self.label.hide()
        if _CHANNEL in self._jobs.running:
            self._jobs.cancel(_CHANNEL)

    def _take(self, result: "ColumnTest") -> None:
        self.result = result
        self.label.setText(result.sentence)
        self.found.emit()

    def _follow_job(self) -> None:
        if self._asked and not self.result and _CHANNEL not in self._jobs.running:
            self.label.setText("The test was stopped. Choose the colour again to resume it.")


def _tested(cohort: Cohort, column: str, progress: Progress) -> "ColumnTest":
    from treeviewer.study.groups.column_tests import column_test

    progress(0, 0)  # the map is painted first
    return column_test(cohort, column, progress)
