"""The mean, or another centre, of the cohort or a part of it. It takes shape in the main view."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from treeviewer.engine.statistics.centre_kinds import CENTRES
from treeviewer.engine.statistics.centres.centre import Centre, Watch
from treeviewer.model.errors import TreeviewerError
from treeviewer.render.plots.means import convergence_plot, distances_plot
from treeviewer.render.recipes.means import COLOURS, centre_exhibit, members_of, of_centre
from treeviewer.study.cohort import Cohort
from treeviewer.study.means import CohortCentre, centre_of, check_centre, cost_of, maker_of
from treeviewer.study.members import DRAWN
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.widgets import having

_SELECTION = "selection"
_SECONDS_BETWEEN_STATES = 1.0  # the search waits while one is drawn
_MOST_LEVELS = 12


class Shown(NamedTuple):
    found: CohortCentre
    settled: bool


class MeanPanel(AnalysisPanel[Shown]):
    doing = "Finding the centre"

    def build(self) -> None:
        self.options.add_choice("centre", "Centre", {name: kind.title for name, kind in CENTRES.items()}, top=True)
        self.options.add_choice("of", "Of", top=True)
        self.options.add_choice("colour", "Colour by", {0: "Prevalence", 1: "Variability"}, top=True, display=True)
        tip = "Add this tree to the list, to compare or save it. It stays out of the cohort."
        self.keep_button = self.add(
            having(QPushButton("Add to list"), focusPolicy=Qt.FocusPolicy.TabFocus, toolTip=tip)
        )
        self.convergence, self.distances = self.add_plot(shape=0.33), self.add_plot(shape=0.4)
        self._groups: dict[str, tuple[str, str]] = {}
        self.keep_button.clicked.connect(lambda: self.keep(self.result.found.tree) if self.result else None)
        self.distances.clicked.connect(self.workspace.browse_to)
        self.distances.right_clicked.connect(partial(self.workspace.pick, as_b=False))
        self.workspace.selected.connect(self.refresh)
        self.options.fields["colour"].activated.connect(self._colour_view)  # type: ignore[attr-defined]
        self.host.chrome.colouring.activated.connect(self._follow_toolbar)

    def offer(self, cohort: Cohort | None) -> None:
        self._groups = _groups_of(cohort) if cohort else {}
        self.options.offer(
            "of", {None: "The cohort", _SELECTION: "The selected trees"} | {own: own for own in self._groups}
        )
        kind = CENTRES[self.options["centre"]]
        self.options.fields["centre"].setToolTip(f"{kind.meaning.capitalize()}.")
        maker = maker_of(cohort, self.options["centre"]) if cohort else None
        self.options.set_shown("colour", not maker or maker.settings.has_geodesic)

    def inputs(self) -> dict[str, Any]:
        selection = self.workspace.selection if self.options["of"] == _SELECTION else None
        return {**super().inputs(), "selection": selection, "group": self._groups.get(self.options["of"])}

    def check(self, cohort: Cohort) -> None:
        check_centre(_part(cohort, self.inputs()), self.options["centre"])

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Shown]:
        part, kind, of = _part(cohort, options), options["centre"], " ".join(options["group"] or ())
        history, due = [], 0.0
        for news in _as_it_goes(partial(centre_of, part, kind, job.progress)):
            if isinstance(news, CohortCentre):
                found = replace(news, of=of)
            else:
                history.append(cost_of(news, kind))
                if time.monotonic() < due:
                    continue
                due = time.monotonic() + _SECONDS_BETWEEN_STATES
                found = CohortCentre(part, kind, news, tuple(history), of)
            found.tree  # noqa: B018  (built here, and not on the GUI thread)
            yield Shown(found, found.centre is not news)

    def present(self, result: Shown) -> Report:
        found, colour = result.found, COLOURS[self.options["colour"]]
        self.convergence.show_plot(plot := convergence_plot(found))
        self.convergence.setVisible(bool(plot) or not result.settled)
        self.distances.show_plot(distances_plot(found))
        self.keep_button.setEnabled(result.settled)
        self.view.show(centre_exhibit(found, colour))
        if not result.settled:
            return Report(f"Converging, with {len(found.tree):,} branches so far…", found.account)
        inputs = self.inputs()
        by, group = inputs["group"] or (None, None)
        part = {"by": by, "group": group, "trees": found.keys if inputs["selection"] else None}
        return self.report(of_centre(found, colour), "mean", centre=found.kind, colour=colour, **part)

    def _colour_view(self) -> None:
        """It overrules what was chosen in the toolbar."""
        if (exhibit := self.view.exhibit) and exhibit.colouring:
            self.view.colour_by(exhibit.colouring)

    def _follow_toolbar(self) -> None:
        shadings = [*self.view.exhibit.shadings] if self.view.exhibit and self.view.in_view else []
        if (chosen := self.host.chrome.colouring.currentData()) in shadings:
            self.options.choose("colour", shadings.index(chosen))


def _groups_of(cohort: Cohort) -> dict[str, tuple[str, str]]:
    """By the words in the menu, a column and one of its few values. The groups come first."""
    headings = sorted(cohort.columns, key=lambda heading: heading not in (DRAWN, cohort.group_column))
    levels = {heading: cohort.levels(heading) for heading in headings}
    return {
        f"{heading}: {level}": (heading, level)
        for heading, own in levels.items()
        if heading in (DRAWN, cohort.group_column) or 1 < len(own) <= min(_MOST_LEVELS, len(cohort) - 1)
        for level in own
    }


def _part(cohort: Cohort, options: Mapping[str, Any]) -> Cohort:
    if options["selection"] is not None and len(options["selection"]) < 2:
        raise TreeviewerError("Select two trees or more in the list, with Ctrl or Shift.")
    by, group = options["group"] or (None, None)
    return members_of(cohort, by, group, options["selection"])


def _as_it_goes(compute: Callable[[Watch], CohortCentre]) -> Iterator[Centre | CohortCentre]:
    """The states that a search reports, and then its result. Cancelling the job ends the search."""
    states: SimpleQueue[Centre | None] = SimpleQueue()
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(compute, states.put)
        result.add_done_callback(lambda _: states.put(None))
        yield from iter(states.get, None)
    yield result.result()
