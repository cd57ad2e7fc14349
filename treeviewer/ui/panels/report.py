"""The words of an analysis, and the buttons that save it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QPushButton

from treeviewer.study.figures import Recipe
from treeviewer.ui.widgets import Fold, SideBySide, having, paragraph

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

Table = Callable[[], Iterable[Iterable[object]]]
PANEL_FIGURE = "Panel's figure"
"""Its title in the Export dialog."""


@dataclass(frozen=True)
class Report:
    sentence: str
    account: str = ""
    """The n, and who is left out."""
    method: str = ""
    table: Table | None = None
    """Rows, the headings first. It is called in a thread."""
    name: str = ""
    """Of the saved files; by default, that of the tab."""
    recipe: Recipe | None = None
    """What makes this result again, figure and all, from the study that is shown."""


class ReportParts(QObject):
    def __init__(self, window: "MainWindow", title: str, *further_saves: QPushButton) -> None:
        super().__init__(window)
        self._window, self._title = window, title.lower()
        self.report, self.ready = Report(""), False
        self.sentence, self.account, self.method = paragraph(), paragraph(style="muted"), paragraph(style="muted")
        self.save_figure, self.save_table, self._copy, self._copy_python = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus)
            for text in ("Save figure…", "Save table…", "Copy", "Copy Python")
        )
        self._copy_python.setToolTip("A script that makes this result again from the saved study.")
        self.method_fold = Fold("Method", self.method, SideBySide(self._copy, self._copy_python))
        self.saves = SideBySide(self.save_figure, self.save_table, *further_saves)
        self.save_figure.clicked.connect(lambda: window.exports.open_dialog(PANEL_FIGURE))
        self.save_table.clicked.connect(self._save_table)
        self._copy.clicked.connect(lambda: QApplication.clipboard().setText(self.method.text()))
        self._copy_python.clicked.connect(self._copy_script)

    @property
    def name(self) -> str:
        return self.report.name or self._title

    def show(self, report: Report) -> None:
        self.report = report
        self.sentence.setText(report.sentence)
        self.account.setText(report.account)
        self.account.setVisible(bool(report.account))
        self.method.setText(report.method)
        self._copy.setEnabled(bool(report.method))
        self._set_ready(False)

    def allow_saving(self) -> None:
        self._set_ready(True)

    def save_rows(self, name: str, table: Table) -> None:
        self._window.exports.save_rows(name, table)

    def _set_ready(self, ready: bool) -> None:
        self.ready, report = ready, self.report
        self.save_figure.setEnabled(ready and bool(report.recipe))
        self.save_table.setEnabled(ready and bool(report.table))
        self._copy_python.setEnabled(ready and bool(report.recipe))

    def _save_table(self) -> None:
        if self.report.table:
            self.save_rows(self.name, self.report.table)

    def _copy_script(self) -> None:
        if self.report.recipe:
            self._window.exports.copy_script(self.report.recipe, self.name)


def parts_in_sight(window: "MainWindow") -> ReportParts | None:
    """Those of the open panel."""
    every = window.findChildren(ReportParts, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return next((parts for parts in every if parts.save_figure.isVisible() or parts.save_table.isVisible()), None)
