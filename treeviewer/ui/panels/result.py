"""The base of the panels that compute a result in the background, and show it in words and plots."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from treeviewer.render.theme import Theme
from treeviewer.ui.panels.computation import Computation
from treeviewer.ui.panels.footer import Footer
from treeviewer.ui.panels.options import Options
from treeviewer.ui.panels.recipes import report_of
from treeviewer.ui.panels.report import Report, ReportParts
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.widgets import Fold, Panel, having

if TYPE_CHECKING:
    from treeviewer.render.recipes.made import Made
    from treeviewer.ui.main_window import MainWindow

Result = TypeVar("Result")
_Widget = TypeVar("_Widget", bound=QWidget)


def push_button(text: str, **properties: object) -> QPushButton:
    """A click leaves the keys with the view."""
    return having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus, **properties)


class ResultPanel(Panel, Generic[Result]):
    """It computes while it is shown, and anew when an input changes. A subclass has no `__init__`."""

    tab = ""
    """The tab that it is a page of, and whose options it shares, if it has none of its own."""
    _when_stopped = "Stopped before the end."
    _appeared, _left = Signal(), Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.host, self.workspace, self._analyses = window, window.workspace, window.analyses
        self.title = type(self).__name__.removesuffix("Panel")
        self.options = Options(self, lambda: self._analyses.options[self.tab or self.title])
        self.result: Result | None = None
        """The latest. It is always of the present trees and options."""
        self.finished = False
        self.parts = ReportParts(window, self.title)
        self.sentence, self.account, self.method = self.parts.sentence, self.parts.account, self.parts.method
        self.resume = push_button("Resume", visible=False)
        self._remedies: list[QWidget] = [self.resume]
        self._in_footer: list[QWidget] = []
        self.content = having(QWidget(), visible=False)
        self._content = QVBoxLayout(self.content)
        self._computation, self._shown = Computation(self, window.jobs, self.title), False
        self._asked: Any = None
        self._fill()
        self._lay_out()
        self._connect()

    def build(self) -> None:
        """Add the options, and with `add`, the content."""

    def refresh(self) -> None:
        """Compute, if anything that the result depends on has changed."""
        raise NotImplementedError

    def present(self, result: Result) -> Report:
        """Fill the content. It is called for each result, and again when an option of the display changes."""
        raise NotImplementedError

    def forget(self) -> None:
        """Empty the content other than plots: its names may be ones that must no longer be seen."""

    @property
    def theme(self) -> Theme:
        return self.host.state.theme

    def report(self, made: "Made", recipe: str, name: str = "", /, **options: Any) -> Report:
        """Of what the recipe of this name makes with these options."""
        return report_of(made, recipe, self.workspace.study.settings, name, options)

    def add(self, widget: _Widget) -> _Widget:
        """To the content, which is hidden while there is no result."""
        self._content.addWidget(widget)
        return widget

    def add_remedy(self, button: _Widget) -> _Widget:
        """Under the sentence, for what would make the panel apply. Show and hide it in `offer`."""
        self._remedies.append(button)
        return button

    def add_to_footer(self, widget: _Widget) -> _Widget:
        """It stays in sight however long the result is."""
        self._in_footer.append(widget)
        return widget

    def add_plot(self, **options: Any) -> PlotView:
        """One that follows the theme, and is emptied with the rest."""
        plot = self.add(PlotView(self.theme, **options))
        self.host.theme_changed.connect(plot.set_theme)
        return plot

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = True
        self._appeared.emit()  # PySide crashes on an exception in an event, and only reports one in a slot

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # work goes on in a minimised window
            self._shown = False
            if self._computation.running:
                self._asked = None
                self._computation.stop()
            self._left.emit()

    def _fill(self) -> None:
        self.build()

    def _lay_out(self) -> None:
        self._content.setContentsMargins(0, 0, 0, 0)
        for widget in (self.options.top, self.sentence, self.account, *self._remedies):
            if widget.parent() is not self.content:  # where a panel may have put its small print
                self.column.addWidget(widget)
        self.column.addWidget(self.content, 100)
        self.column.addStretch(1)
        self.options_fold = Fold("Options", self.options.folded)
        Footer(self, [self.options_fold, self.parts.method_fold], self.parts.saves, self._in_footer)

    def _connect(self) -> None:
        self._appeared.connect(self.refresh)
        self.resume.clicked.connect(self._resume)
        self.options.changed.connect(self._follow_options)
        self._analyses.restored.connect(self.options.recall)
        self._analyses.restored.connect(self._follow_options)
        self._computation.working.connect(self._tell_work)
        self._computation.yielded.connect(self._present)
        self._computation.finished.connect(self._finish)
        self._computation.refused.connect(self._withdraw)
        self._computation.interrupted.connect(self._interrupt)

    def _follow_options(self) -> None:
        self.refresh()
        if self.result is not None:
            self._present(self.result)

    def _resume(self) -> None:
        self._asked = None
        self.host.staging.restage()
        self.refresh()

    def _tell_work(self, title: str) -> None:
        if self.result is None:
            self.sentence.setText(f"{title}…")

    def _interrupt(self) -> None:
        self._withdraw(self._when_stopped)
        self.resume.show()

    def _finish(self) -> None:
        self.finished = True
        self.parts.allow_saving()

    def _present(self, result: Result) -> None:
        self.result = result
        self.tell(self.present(result))
        self.content.show()

    def tell(self, report: Report) -> None:
        """Call it if the report changes while the result stays, as when another of its parts is picked."""
        self.parts.show(report)
        if self.finished:
            self.parts.allow_saving()

    def _withdraw(self, sentence: str) -> None:
        self.content.hide()
        self.resume.hide()
        self.result, self.finished = None, False
        self.parts.show(Report(sentence))
        for plot in self.content.findChildren(PlotView):
            plot.show_plot(None)
        self.forget()
