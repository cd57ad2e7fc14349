"""The Map tab: the cohort as points, how true those are, and its clusters and outliers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QHideEvent, QShowEvent

from treeviewer.model.tree import Tree
from treeviewer.render.plots.description import Plot
from treeviewer.render.plots.layout import place_in
from treeviewer.render.plots.map_guests import guest_key, with_guests
from treeviewer.render.theme import COLOUR_A, COLOUR_B
from treeviewer.study.cohort import Cohort
from treeviewer.study.members import DRAWN
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.analysis import AnalysisPanel, Report
from treeviewer.ui.panels.map_association import ColourTest
from treeviewer.ui.panels.map_groups import DrawnGroups
from treeviewer.ui.panels.map_guests import Guests
from treeviewer.ui.panels.map_options import (
    BY_CLUSTER,
    CLUSTERS,
    MAP,
    OUTLIERS,
    SHEPARD,
    Findings,
    ViewButtons,
    add_options,
    needs,
    offer_options,
)
from treeviewer.ui.panels.map_previews import Previews
from treeviewer.ui.panels.options import Rows
from treeviewer.ui.plots.overlays import Pin
from treeviewer.ui.widgets import paragraph

if TYPE_CHECKING:
    from treeviewer.study.maps import CohortMap

_PICKING = "Click a tree for B, right-click for A, or drag from A to B."
_HINTS = {
    MAP: f"{_PICKING} Draw round trees to make a group.",
    SHEPARD: "Each point is a pair: click one to see it. In a true map, all would lie on the dashes.",
    CLUSTERS: f"{_PICKING} Draw round leaves to make a group.",
    OUTLIERS: _PICKING,
}


class MapPanel(AnalysisPanel[Findings]):
    doing = "Distances"
    metric_in_sight = on_distances = True

    def build(self) -> None:
        self.views = ViewButtons(self.options)
        self.options.top.form.addRow(self.views)
        self.why, under_plot = paragraph(style="muted"), Rows(self)
        add_options(self.options, under_plot)
        self.test = ColourTest(self, self.host.jobs)
        self.add(self.test.label)
        self.plot = self.add_plot(shape=0.56, lasso=True)
        self.add(self.account)  # it may be long, and must not push the key out of sight
        self.add(under_plot)
        self.hint = self.add(paragraph(style="muted"))
        self.groups = self.add(DrawnGroups(self.workspace))
        self.guests = Guests(self, self.workspace, self.host.jobs)
        self._bare: Plot | None = None
        self._first_map: CohortMap | None = None
        self._trees: dict[Any, Tree] = {}
        self._ends: list[Pin] = []
        Previews(self.host, self.plot, self._tree_of)
        self.groups.refresh()
        self.groups.made.connect(lambda: self.options.choose("colour", DRAWN))
        self.guests.changed.connect(self._draw)
        for signal in (self.guests.changed, self.test.found):
            signal.connect(lambda: self.tell(self._report(self.result)) if self.result else None)
        self.plot.clicked.connect(self._click)
        self.plot.right_clicked.connect(lambda which: self._click(which, as_a=True))
        self.plot.joined.connect(self._join)
        self.plot.lassoed.connect(self._lasso)
        self.host.state.time_changed.connect(self._move)
        self.workspace.changed.connect(self._invite)
        self.workspace.looked.connect(self._mark)
        self.workspace.selected.connect(self._mark)
        self.workspace.replaced.connect(lambda: setattr(self, "_first_map", None))

    def offer(self, cohort: Cohort | None) -> None:
        offer_options(self.options, cohort)
        self.why.setText(cohort.pair_note if cohort else "")
        self.options.top.set_shown(self.why, bool(self.why.text()))
        self.views.buttons[self.options["view"]].setChecked(True)

    def inputs(self) -> dict[str, Any]:
        return needs(self.options)

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator[Findings]:
        from treeviewer.render.recipes import cohorts  # noqa: F401  (here, so that the window does not wait)
        from treeviewer.study.clusters import clusters_of, outliers_of
        from treeviewer.study.maps import map_of

        cohort.measured(job.progress)
        job.title, job.total = "Mapping" if options["map"] else "Clustering", 0
        found = map_of(cohort, job.progress, **options["map"]) if options["map"] else None
        shown = found.turned_like(self._first_map) if found else None
        _ = shown and (shown.headcount, shown.distance_method)  # these look at every tree, and are remembered
        yield Findings(
            {entry.key: tree for entry, tree in zip(cohort.entries, cohort.compared(job.progress), strict=True)},
            found,
            shown,
            clusters_of(cohort, job.progress, **options["clusters"]) if options["clusters"] else None,
            outliers_of(cohort, job.progress) if options["outliers"] else None,
        )

    def present(self, result: Findings) -> Report:
        from treeviewer.render.plots.maps import map_plot

        mapped = result.map if self.options["view"] == MAP else None
        self._bare = map_plot(mapped, result.clusters or self.options["colour"]) if mapped else None
        self._first_map, self._trees = self._first_map or result.map, result.trees
        self._invite()
        report = self._report(result)
        self._draw()
        return report

    def tell(self, report: Report) -> None:
        """The metric's name is in its box."""
        credit = self.cohort.settings.for_distances.row.credit if self.cohort else ""
        super().tell(replace(report, account=" ".join(report.account.replace(credit, "").split())))

    def forget(self) -> None:
        self._bare, self._trees = None, {}
        self._dismiss()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._invite()
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous():
            self._dismiss()

    def _fill(self) -> None:
        super()._fill()
        self.options.top.form.addRow(self.why)

    def _report(self, result: Findings) -> Report:
        """It also makes the plot of a view other than the map."""
        from treeviewer.render.recipes import cohorts

        view, colour, asked = self.options["view"], self.options["colour"], needs(self.options)
        options = {**(asked["map"] or {}), **(asked["clusters"] or {})}
        colours = {"colour_by": None if colour == BY_CLUSTER else colour, "by_cluster": colour == BY_CLUSTER}
        if result.map and view == MAP:
            assert self._bare
            made = cohorts.of_map(result.map, self._bare, result.clusters, self.guests.all, self.test.result)
            return self.report(
                made, "map", "map", **options | colours | self.guests.options | result.map.placing._asdict()
            )
        if result.as_found:
            made, kind = cohorts.of_shepard(result.as_found), "shepard"
        elif result.clusters:
            made, kind, options = cohorts.of_clusters(result.clusters, **colours), "clusters", options | colours
        else:
            assert result.outliers
            made, kind = cohorts.of_outliers(result.outliers), "outliers"
        self._bare = made.plots[0]
        return self.report(made, kind, view.lower(), **options)

    def _invite(self) -> None:
        """Start what the map does not wait for."""
        if not (self.result and self.result.map and self.options["view"] == MAP and self.isVisible()):
            self._dismiss()
            return
        from treeviewer.study.map_guests import groups_by

        on, colour = self.result.map, self.options["colour"]
        column = colour if colour in on.cohort.columns else None
        self.test.follow(on.cohort, column)
        self.guests.follow(on, groups_by(on.cohort, self.result.clusters or column), compute=self.options["means"])

    def _dismiss(self) -> None:
        self.guests.clear()
        self.test.clear()

    def _draw(self) -> None:
        if self._bare and (cohort := self.cohort):
            guests, track = self.guests.all, self.guests.track
            self.plot.show_plot(with_guests(self._bare, guests, cohort, track))
            hints = guest_key(guests, cohort, track), _HINTS[self.options["view"]]
            self.hint.setText(" ".join(filter(None, hints)))
            self._mark()

    def _mark(self) -> None:
        (a, b), current, plot = self.workspace.study.pair, self.workspace.current, self.plot.plot
        ends = zip((a, b), (COLOUR_A, COLOUR_B), "AB", strict=True)
        self._ends = [Pin(*at, colour, side) for key, colour, side in ends if plot and (at := place_in(plot, key))]
        if len(self._ends) == 2 and self.options["view"] == MAP:  # so that no letter hides the other end
            top = max(pin.y for pin in self._ends)
            self._ends = [pin._replace(hanging=pin.y < top) for pin in self._ends]
        lit = {*self.workspace.selection, current and current.key} - ({a, b} if self._ends else set())
        self.plot.highlight([*lit, (a, b), (b, a)])
        self._move()

    def _move(self) -> None:
        morph = self.guests.at(self.host.state.t)
        self.plot.pin([*self._ends, *([Pin(*morph, "text")] if morph else [])])

    def _tree_of(self, which: Any) -> Tree | None:
        return self.guests.placed[which].tree if which in self.guests.placed else self._trees.get(which)

    def _key_of(self, which: str) -> str:
        """A mean joins the list when it is picked."""
        if not (guest := self.guests.placed.get(which)) or guest.id != guest.tree.name:
            return which
        self.keep(guest.tree)
        return self.workspace.study.entries[-1].key

    def _click(self, which: str | tuple[str, str], *, as_a: bool = False) -> None:
        if isinstance(which, tuple):
            self.workspace.set_pair(*which)
        elif as_a:
            self.workspace.pick(key := self._key_of(which), as_b=False)
            self.workspace.look_at(key)
        else:
            self.workspace.browse_to(self._key_of(which))

    def _join(self, a: object, b: object) -> None:
        if isinstance(a, str) and isinstance(b, str):
            self.workspace.set_pair(self._key_of(a), self._key_of(b))

    def _lasso(self, ids: Sequence[Any]) -> None:
        self.groups.draw([which for which in ids if which in self._trees])
