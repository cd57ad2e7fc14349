"""The Distances tab: every pair of the cohort as a cell of a heat map."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from treeviewer.study.cohort import Cohort
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.widgets import paragraph

if TYPE_CHECKING:
    from treeviewer.render.recipes.made import Made

_HINT = "Like trees lie together. Click a cell to see that pair."


class _HeatMap(NamedTuple):
    made: "Made"
    keys: list[str]
    """Of the rows, from the top."""


class DistancesPanel(AnalysisPanel[_HeatMap]):
    doing, on_distances = "Distances", True

    def build(self) -> None:
        self.why = self.add(paragraph(style="muted"))
        self.plot = self.add_plot(shape=0.65)
        self.add(paragraph(_HINT, "muted"))
        self.plot.clicked.connect(self._pick)
        self.workspace.looked.connect(self._mark)

    def offer(self, cohort: Cohort | None) -> None:
        self.why.setText(cohort.pair_note if cohort else "")
        self.why.setVisible(bool(self.why.text()))

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[_HeatMap]:
        from treeviewer.render.recipes.cohorts import of_distances
        from treeviewer.study.distance_table import distance_table

        table = distance_table(cohort, job.progress)
        yield _HeatMap(of_distances(table), [table.cohort.entries[place].key for place in table.order])

    def present(self, result: _HeatMap) -> Report:
        self.plot.show_plot(result.made.plots[0])
        self._mark()
        return self.report(result.made, "distances")

    def keys_of(self, part: tuple[int, int] | None) -> tuple[str, ...]:
        return tuple(self.result.keys[place] for place in part) if self.result and part else ()

    def part_of(self, key: str) -> tuple[int, int] | None:
        """Its cell on the diagonal."""
        keys = self.result.keys if self.result else []
        return (place := keys.index(key), place) if key in keys else None

    def _pick(self, cell: tuple[int, int]) -> None:
        if self.result:
            a, b = self.keys_of(cell)
            self.workspace.look_at(b)
            if a != b:
                self.workspace.set_pair(a, b)

    def _mark(self) -> None:
        keys = self.result.keys if self.result else []
        self.plot.highlight([tuple(keys.index(key) for key in self.workspace.study.pair if key in keys)])
