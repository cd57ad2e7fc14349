"""The Follow-up page: trees A and B as two scans of one patient."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.plots.change import change_shadings
from treeviewer.render.recipes.patients import followed, of_change
from treeviewer.study.anatomy.change import FollowUp
from treeviewer.study.anatomy.named import Named, names_of
from treeviewer.study.anatomy.profile_places import Places
from treeviewer.study.entry import Entry
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.measures_choices import b_is_earlier, order_words, set_b_earlier
from treeviewer.ui.panels.measures_profile import AlongPage
from treeviewer.ui.panels.report import Report
from treeviewer.ui.widgets import DropDown, having


class FollowUpPage(AlongPage[FollowUp]):
    doing = "Comparing the two scans"

    def build(self) -> None:
        self.open_scan = self.add_opener("open")
        self.order = self.add_remedy(having(DropDown(), accessibleName="Which scan is earlier"))
        self.order.activated.connect(self._take_order)
        self.plot = self.add_branch_plot(shape=0.55)
        self.add_plot_along(0.7)

    def offer(self) -> None:
        pair = self._pair()
        if pair:
            self.order.fill({None: "Which scan is earlier?", **order_words(pair[1])})
            self.order.select(b_is_earlier(self._analyses.options[self.tab], *pair))
        else:
            self.order.fill({})
        self.order.setVisible(bool(pair))
        self.open_scan.setVisible(not pair)

    def inputs(self) -> dict[str, Any]:
        pair = self._pair()
        earlier = {True: "B", False: "A"}.get(self.order.currentData())
        return {"other": pair and pair[1].tree, "earlier": earlier, "atlas": self.shared.atlas}

    def analyse(self, named: Named, options: Mapping[str, Any], job: Job) -> Iterator[FollowUp]:
        if not options["other"]:
            raise TreeviewerError("Open another scan of this patient, or pick one as B in the list.")
        other = names_of(options["other"], atlas=options["atlas"], progress=job.progress)
        yield followed(named, other, options["earlier"], job.progress)

    def places(self, result: FollowUp) -> Places:
        return result.shown.places

    def marks(self, result: FollowUp) -> Sequence[tuple[int, float]]:
        """Of the chosen branch, or else of all that changed: a short one's colour is lost among the rest."""
        side, flagged = result.shown.side, result.shown.flagged.tolist() * (result.same_person != "different")
        widths = np.maximum(side.own, side.other)
        return [(side.places[branch], widths[branch]) for branch in flagged if self.chosen in (None, branch)]

    def present(self, result: FollowUp) -> Report:
        one_person = result.same_person != "different"
        made = of_change(result, self.chosen)
        for view, plot in zip((self.plot, self.along), made.plots, strict=True):
            view.show_plot(plot)
            view.setVisible(one_person)
        self.plot.highlight([self.chosen])
        self.show_tree(change_shadings(result) if one_person else None)
        self.draw_rings()
        (a, b), earlier = self.workspace.study.pair, self.inputs()["earlier"]
        return self.report(made, "follow-up", "follow-up", a=a, b=b, earlier=earlier, through=self.chosen_in_words)

    def _pair(self) -> tuple[Entry, Entry] | None:
        a, b = self.workspace.a, self.workspace.b
        return (a, b) if a and b and a.key != b.key else None

    def _take_order(self) -> None:
        if pair := self._pair():
            set_b_earlier(self._analyses.options[self.tab], *pair, self.order.currentData())
            self.refresh()
