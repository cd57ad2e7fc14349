"""How the cohort varies. The timeline slides the mean along a mode, or through a covariate's values."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from treeviewer.engine.statistics.variation import Sweep
from treeviewer.engine.statistics.variation.modes import REACH
from treeviewer.model.tree import Tree
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.variation import trend_line
from treeviewer.render.recipes.variation import of_variation
from treeviewer.render.sweeps import sweep_exhibit
from treeviewer.study.cohort import Cohort
from treeviewer.study.members import DRAWN
from treeviewer.study.variation.modes import COMPONENTS, Modes, check_varies, modes_of
from treeviewer.study.variation.trend import Trend, numeric_columns, trend_of, trend_question
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.panels.map_previews import Previews
from treeviewer.ui.plots.overlays import Pin
from treeviewer.ui.widgets import SideBySide, having

_MOST_MODES = 20


class Shown(NamedTuple):
    found: Modes | Trend
    exhibits: list[Exhibit]
    """One for each mode, or the regression's."""


class GeodesicsPage(AnalysisPanel[Shown]):
    tab, doing = "Variation", "Finding the mean and how the trees vary"

    def build(self) -> None:
        self.options.add_choice("on", "Show", top=True)
        self.options.add_choice("mode", "Mode", top=True, display=True)
        self.options.add_ticks("adjust", "Adjust for", tip="They are held at their means while the covariate slides.")
        self.options.add_number("count", "Modes", 1, _MOST_MODES, COMPONENTS)
        self.options.add_number("reach", "Sweep to ± SD", 1, 5, REACH)
        self.options.add_choice("colour", "Colour points by", display=True)
        self.sweep_button, self.keep_button = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tip)
            for text, tip in (
                ("Sweep", "Play from end to end. The slider under the view holds the tree anywhere."),
                ("Add to list", "Add the tree in view to the list, to compare or save it."),
            )
        )
        self.add(SideBySide(self.sweep_button, self.keep_button))
        self._trees: dict[str, Tree] = {}
        self.scores, self.scree = self.add_plot(shape=0.5), self.add_plot(shape=0.3)
        self.sweep_button.clicked.connect(self.view.play)
        self.keep_button.clicked.connect(lambda: self.keep(self._sweep.at(self.host.state.t)))
        self.view.changed.connect(lambda: self.keep_button.setEnabled(not self.view.set_aside))
        self.view.moved.connect(self._mark)
        self.scores.clicked.connect(self.workspace.browse_to)
        self.scores.right_clicked.connect(partial(self.workspace.pick, as_b=False))
        Previews(self.host, self.scores, lambda key: self._trees.get(key))
        self.scree.clicked.connect(lambda component: self.options.choose("mode", component))

    def offer(self, cohort: Cohort | None) -> None:
        numeric = numeric_columns(cohort) if cohort else []
        self.options.offer("on", {None: "Main modes"} | {heading: f"Change with {heading}" for heading in numeric})
        self.options.set_shown("on", bool(numeric))
        on, columns = self.options["on"], list(cohort.columns) if cohort else []
        self.options.offer("adjust", [heading for heading in columns if on and heading not in (on, DRAWN)])
        self.options.offer("colour", {None: "Group"} | {heading: heading for heading in columns} if columns else {})
        for name in ("count", "reach"):
            self.options.set_shown(name, not on)

    def check(self, cohort: Cohort) -> None:
        check_varies(cohort)
        if self.options["on"]:
            trend_question(cohort, self.options["on"], self.options["adjust"])

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Shown]:
        if options["on"]:
            trend = trend_of(cohort, options["on"], options["adjust"], job.progress)
            yield Shown(trend, [sweep_exhibit(trend)])
        else:
            modes = modes_of(cohort, options["count"], job.progress)
            yield Shown(modes, [sweep_exhibit(modes, own, options["reach"]) for own in range(len(modes.variation))])

    def present(self, result: Shown) -> Report:
        found = result.found
        titles = [exhibit.title for exhibit in result.exhibits if isinstance(found, Modes)]
        self.options.offer("mode", dict(enumerate(titles)))
        component = self.options["mode"] or 0
        made = of_variation(found, result.exhibits[component], component, self.options["colour"])
        plots = made.plots
        self._trees = dict(zip(found.keys, found.cohort.prepared(), strict=True))
        self.scores.show_plot(plots[0])
        self.scree.show_plot(plots[1] if titles else None)
        self.scree.setVisible(bool(titles))
        if (exhibit := result.exhibits[component]) is not self.view.exhibit:
            first = self.view.exhibit is None
            self.view.show(exhibit)
            if first and not (self.host.player.playing or self.view.set_aside):
                self.view.seek(self._sweep.time_of_mean)
        self._mark(self.host.state.t)
        names = ("count", "reach") if isinstance(found, Modes) else ("on", "adjust")
        options = {name: self.options[name] for name in names} | {"colour_by": self.options["colour"]}
        if isinstance(found, Modes):
            return self.report(made, "modes", "variation", mode=component + 1, **options)
        return self.report(made, "trend", "variation", **options)

    def forget(self) -> None:
        self._trees = {}
        self.options.offer("mode", {})

    @property
    def _sweep(self) -> Sweep:
        assert self.view.exhibit and isinstance(self.view.exhibit.subject, Sweep)
        return self.view.exhibit.subject

    def _mark(self, t: float) -> None:
        """Where the tree in view lies among the cohort's."""
        if self.result and self.view.exhibit and (scale := self.view.exhibit.scale):
            found, x = self.result.found, (1 - t) * scale.low + t * scale.high
            self.scores.pin([Pin(x, float(trend_line(found)(x)) if isinstance(found, Trend) else 0, "text")])
