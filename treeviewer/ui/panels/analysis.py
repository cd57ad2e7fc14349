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
        made = of_sizes(result, self.options["bins"])  # the function with which the recipe "sizes" ends
        self.plot.show_plot(made.plots[0])
        self.view.show(made.exhibit)
        return self.report(made, "sizes", **self.options.of_analysis, bins=self.options["bins"])
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.study.cohort import Cohort
from treeviewer.ui.jobs import Job, prepare_shown
from treeviewer.ui.panels.exhibiting import Exhibitor
from treeviewer.ui.panels.in_full import InFullBox
from treeviewer.ui.panels.metric import MetricBox
from treeviewer.ui.panels.report import Report
from treeviewer.ui.panels.result import Result, ResultPanel, push_button
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.widgets import DropDown

if TYPE_CHECKING:
    from treeviewer.render.recipes.made import Made

__all__ = ["AnalysisPanel", "Report"]


class _Request(NamedTuple):
    cohort: Cohort | None
    problem: str
    inputs: dict[str, Any]


class AnalysisPanel(ResultPanel[Result]):
    """It computes anew when the cohort or an option changes."""

    doing = "Computing"
    """The title of the job, which `analyse` may change as it goes."""
    metric_in_sight = False
    """The metric is offered above the result, and not among the folded options."""
    on_distances = False
    """It rests on the cohort's distances, for which the automatic metric may be another than for pairs and means."""
    needs_frame = True
    """The trees are prepared before `analyse`, and a metric is offered."""
    _when_stopped = "Stopped before the end. Distances that were found are kept."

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

    @property
    def cohort(self) -> Cohort | None:
        return self._analyses.cohort

    def report(self, made: "Made", recipe: str, name: str = "", /, **options: Any) -> Report:
        kind = self._analyses.kind if len(self._analyses.kinds) > 1 else None
        return super().report(made, recipe, name, **{"kind": kind} | options)

    def add_plot(self, **options: Any) -> PlotView:
        """It is also linked with the list."""
        plot = super().add_plot(**options)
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
        self._offer_kinds()
        self.metric_box.offer_for(self.cohort.trees if self.cohort else (), of_cohort=self.on_distances)
        if self.needs_frame:
            self.options.folded.set_shown(self.in_full_box, self.in_full_box.offer_for(self.cohort))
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

    def _fill(self) -> None:
        self.view = Exhibitor(self, self.host)
        self.kind_box, self.metric_box = DropDown(), MetricBox(self.workspace)
        self.bring_back = self.add_remedy(push_button("Show it again", visible=False))
        self.options.top.form.insertRow(0, "Kind", self.kind_box)
        super()._fill()
        if self.needs_frame:
            rows = self.options.top if self.metric_in_sight else self.options.folded
            rows.form.addRow("Metric", self.metric_box)
            self.in_full_box = InFullBox(self.workspace)
            self.options.folded.form.addRow(self.in_full_box)
        elif not self.metric_box.parent():
            self.metric_box.setParent(self)  # or it would outlive the window
            self.metric_box.hide()

    def _connect(self) -> None:
        super()._connect()
        self.kind_box.activated.connect(lambda: self._analyses.choose_kind(self.kind_box.currentData()))
        self._appeared.connect(lambda: self.view.set_active(True))
        self._left.connect(lambda: self.view.set_active(False))
        self.bring_back.clicked.connect(self.view.bring_back)
        self.view.changed.connect(lambda: self.bring_back.setVisible(self.view.set_aside))
        self._analyses.changed.connect(self.refresh)

    def _offer_kinds(self) -> None:
        self.kind_box.fill({kind: f"{kind} ({count:,})" for kind, count in self._analyses.kinds.items()})
        self.kind_box.select(self._analyses.kind)
        self.options.top.set_shown(self.kind_box, self.kind_box.count() > 1)

    def _follow_options(self) -> None:
        super()._follow_options()
        self.view.bring_back()

    def _start(self, cohort: Cohort, options: Mapping[str, Any]) -> None:
        def work(job: Job) -> Iterator[Result]:
            if self.needs_frame:
                prepare_shown(cohort if self.on_distances else cohort.as_chosen, job)
            yield from self.analyse(cohort, options, job)

        try:
            if self.needs_frame:
                cohort.check_layouts()
            self.check(cohort)
        except TreeviewerError as error:
            self._withdraw(str(error))
        else:
            self._computation.start(self.doing, work)

    def _withdraw(self, sentence: str, *, awaited: bool = False) -> None:
        super()._withdraw(sentence)
        self.view.withdraw(awaited=awaited)
