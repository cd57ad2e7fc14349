"""The base of the panels that analyse the cohort.

class SizePanel(AnalysisPanel[Sizes]):
    doing = "Measuring"

    def build(self) -> None:
        self.options.add_choice("of", "Trees", top=True)
        self.options.add_number("bins", "Bins", 2, 100, 20, display=True)
        self.plot = self.add_plot()

    def offer(self, cohort: Cohort | None) -> None:
        self.options.offer("of", list(cohort.columns) if cohort else ())

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Sizes]:
        yield sizes(cohort, options["of"], progress=job.progress)

    def present(self, result: Sizes) -> Report:
        self.plot.show_plot(plot := sizes_plot(result, self.options["bins"]))
        self.view.show(Exhibit(result.largest, "The largest tree"))
        return Report(result.sentence, result.account, result.method, lambda: plot, result.rows)
"""

from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.render.theme import Theme
from treeviewer.study.cohort import Cohort
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.computation import Computation
from treeviewer.ui.panels.exhibiting import Exhibitor
from treeviewer.ui.panels.footer import Footer
from treeviewer.ui.panels.metric import MetricBox
from treeviewer.ui.panels.options import Options
from treeviewer.ui.panels.report import Report, ReportParts
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.widgets import DropDown, Fold, Panel, having

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

__all__ = ["AnalysisPanel", "Report"]

Result = TypeVar("Result")
_Widget = TypeVar("_Widget", bound=QWidget)


class _Request(NamedTuple):
    cohort: Cohort | None
    problem: str
    inputs: dict[str, Any]


class AnalysisPanel(Panel, Generic[Result]):
    """It computes while it is shown, and anew when the cohort or an option changes. A subclass has no `__init__`."""

    doing = "Computing"
    """The title of the job, which `analyse` may change as it goes."""
    tab = ""
    """The tab that it is a page of, and whose options it shares, if it has none of its own."""
    metric_in_sight = False
    """The metric is offered above the result, and not among the folded options."""
    _appeared = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self.host, self.workspace, self._analyses = window, window.workspace, window.analyses
        self.title = type(self).__name__.removesuffix("Panel")
        self.options = Options(self, lambda: self._analyses.options[self.tab or self.title])
        self.view = Exhibitor(self, window)
        self.result: Result | None = None
        """The latest. It is always of the present cohort and options."""
        self.finished = False
        self.parts = ReportParts(window, self.title)
        self.sentence, self.account, self.method = self.parts.sentence, self.parts.account, self.parts.method
        self.kind_box, self.metric_box = DropDown(), MetricBox(window.workspace)
        self.resume, self.bring_back = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus, visible=False)
            for text in ("Resume", "Show it again")
        )
        self._remedies: list[QWidget] = [self.resume, self.bring_back]
        self.content = having(QWidget(), visible=False)
        self._content = QVBoxLayout(self.content)
        self._computation, self._shown = Computation(self, window.jobs, self.title), False
        self._asked: _Request | None = None
        self.options.top.form.addRow("Kind", self.kind_box)
        self.build()
        self._lay_out()
        self._connect()

    def build(self) -> None:
        """Add the options, and with `add`, the content."""

    def offer(self, cohort: Cohort | None) -> None:
        """Fill or hide the options that depend on the cohort, or on each other. Without a cohort, empty them."""

    def check(self, cohort: Cohort) -> None:
        """Raise a `TreeviewerError` if it is plain, before the trees are prepared, that there can be no result."""

    def inputs(self) -> dict[str, Any]:
        """What `analyse` gets as its options. Add whatever else it needs, and call `refresh` when that changes."""
        return self.options.of_analysis

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Result]:
        """In a thread, so touch no widget. Yield the result, and before it any number of interim ones.

        The kernels are compiled and the cohort is prepared. A `TreeviewerError` becomes the panel's sentence.
        """
        raise NotImplementedError

    def present(self, result: Result) -> Report:
        """Fill the content. It is called for each result, and again when an option of the display changes."""
        raise NotImplementedError

    def forget(self) -> None:
        """Empty the content other than plots: its names may be ones that must no longer be seen."""

    @property
    def cohort(self) -> Cohort | None:
        return self._analyses.cohort

    @property
    def theme(self) -> Theme:
        return self.host.state.theme

    def add(self, widget: _Widget) -> _Widget:
        """To the content, which is hidden while there is no result."""
        self._content.addWidget(widget)
        return widget

    def add_remedy(self, button: _Widget) -> _Widget:
        """Under the sentence, for what would make the panel apply. Show and hide it in `offer`."""
        self._remedies.append(button)
        return button

    def add_plot(self, **options: Any) -> PlotView:
        """One that follows the theme, is linked with the list, and is emptied with the rest."""
        plot = self.add(PlotView(self.theme, **options))
        self.host.theme_changed.connect(plot.set_theme)
        plot.hovered.connect(lambda part: self.workspace.point_at(*self.keys_of(part)))
        self.workspace.pointed.connect(lambda: plot.point_out(map(self.part_of, self.workspace.under_pointer)))
        return plot

    def keys_of(self, part: Any) -> tuple[object, ...]:
        """Those of the trees that a part of a plot stands for. Its id is usually a key, or two."""
        return part if isinstance(part, tuple) else (part,)

    def part_of(self, key: str) -> Hashable:
        return key

    def keep(self, tree: Tree) -> None:
        """Add a tree that was made in the cohort's frame to the list."""
        self.host.keep(tree, "Add derived tree")

    def refresh(self) -> None:
        """Compute, if anything that the result depends on has changed."""
        self._offer_kinds()
        self.offer(self.cohort)
        before, asked = self._asked, _Request(self.cohort, self._analyses.problem, self.inputs())
        if asked == before:
            return
        self._asked = None
        self._computation.stop()
        self._withdraw(self._analyses.problem or "Waiting for the trees…", awaited=self._shown and not asked.problem)
        if self._shown and asked.cohort:
            self._asked = asked
            self._start(asked.cohort, asked.inputs)
            if before and before.cohort is asked.cohort:
                self.view.bring_back()

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = True
        self._appeared.emit()  # PySide crashes on an exception in an event, and only reports one in a slot

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # work goes on in a minimised window
            self._shown = False
            if self._computation.running:
                self._asked = None
                self._computation.stop()
            self.view.set_active(False)

    def _lay_out(self) -> None:
        (self.options.top if self.metric_in_sight else self.options.folded).form.addRow("Metric", self.metric_box)
        self._content.setContentsMargins(0, 0, 0, 0)
        for widget in (self.options.top, self.sentence, self.account, *self._remedies):
            self.column.addWidget(widget)
        self.column.addWidget(self.content, 100)
        self.column.addStretch(1)
        self.options_fold = Fold("Options", self.options.folded)
        Footer(self, [self.options_fold, self.parts.method_fold], self.parts.saves)

    def _connect(self) -> None:
        self.kind_box.activated.connect(lambda: self._analyses.choose_kind(self.kind_box.currentData()))
        self._appeared.connect(self.refresh)
        self._appeared.connect(lambda: self.view.set_active(True))
        self.resume.clicked.connect(self._resume)
        self.bring_back.clicked.connect(self.view.bring_back)
        self.view.changed.connect(lambda: self.bring_back.setVisible(self.view.set_aside))
        self.options.changed.connect(self._follow_options)
        self._analyses.changed.connect(self.refresh)
        self._analyses.restored.connect(self.options.recall)
        self._analyses.restored.connect(self._follow_options)
        self._computation.working.connect(self._tell_work)
        self._computation.yielded.connect(self._present)
        self._computation.finished.connect(self._finish)
        self._computation.refused.connect(self._withdraw)
        self._computation.interrupted.connect(self._interrupt)

    def _offer_kinds(self) -> None:
        self.kind_box.fill({kind: f"{kind} ({count:,})" for kind, count in self._analyses.kinds.items()})
        self.kind_box.select(self._analyses.kind)
        self.options.top.set_shown(self.kind_box, self.kind_box.count() > 1)

    def _follow_options(self) -> None:
        self.refresh()
        if self.result is not None:
            self._present(self.result)
        self.view.bring_back()

    def _start(self, cohort: Cohort, options: Mapping[str, Any]) -> None:
        try:
            self.check(cohort)
        except TreeviewerError as error:
            self._withdraw(str(error))
        else:
            self._computation.start(self.doing, cohort, partial(self.analyse, cohort, options))

    def _resume(self) -> None:
        self._asked = None
        self.host.staging.restage()
        self.refresh()

    def _tell_work(self, title: str) -> None:
        if self.result is None:
            self.sentence.setText(f"{title}…")

    def _interrupt(self) -> None:
        self._withdraw("Stopped before the end. Distances that were found are kept.")
        self.resume.show()

    def _finish(self) -> None:
        self.finished = True
        self.parts.allow_saving()

    def _present(self, result: Result) -> None:
        self.result = result
        self.parts.show(self.present(result))
        self.content.show()
        if self.finished:
            self.parts.allow_saving()

    def _withdraw(self, sentence: str, *, awaited: bool = False) -> None:
        self.content.hide()
        self.resume.hide()
        self.result, self.finished = None, False
        self.parts.show(Report(sentence))
        self.view.withdraw(awaited=awaited)
        for plot in self.content.findChildren(PlotView):
            plot.show_plot(None)
        self.forget()
