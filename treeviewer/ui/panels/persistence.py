"""The Persistence tab: the trees in view or the cohort's images, and the way to the cohort's map."""

from typing import TYPE_CHECKING

from treeviewer.study.persistence.in_view import DISTANCES
from treeviewer.ui.panels.metric import choose_metric
from treeviewer.ui.panels.paged import PagedPanel
from treeviewer.ui.panels.persistence_choices import defaults_under, metric_in, nearest_metric
from treeviewer.ui.panels.persistence_images import PersistenceImagesPanel
from treeviewer.ui.panels.persistence_trees import BARCODE, DIAGRAM, TreesPage
from treeviewer.ui.panels.tabs import TABS

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

IMAGES, MAP = "Cohort images", "Cohort map →"
_PURPOSES = {
    DIAGRAM: "A point for each piece of the trees in view.",
    BARCODE: "A bar for each piece of the trees in view, longest first.",
    IMAGES: "The diagrams of the whole cohort, blurred and averaged, and how groups differ in them.",
    MAP: "Make the distance between diagrams the metric, and open the Map.",
}


class PersistencePanel(PagedPanel[TreesPage | PersistenceImagesPanel]):
    def __init__(self, window: "MainWindow") -> None:
        self.trees = TreesPage(window)
        super().__init__(window, self.trees.tab, _PURPOSES, {MAP: self._open_map})
        if not self.trees.parent():  # the tab opened on the images, and this page would outlive the window
            self.trees.setParent(self)
            self.trees.hide()

    def page_for(self, title: str) -> TreesPage | PersistenceImagesPanel:
        self.trees.show_bars(title == BARCODE)
        return (self.pages.get(title) or PersistenceImagesPanel(self._window)) if title == IMAGES else self.trees

    def _open_map(self) -> None:
        """Under the metric of this function and distance, or the nearest that there is."""
        window, chosen = self._window, self._window.analyses.options[self.trees.tab]
        function, distance = defaults_under(metric_in(window.workspace))
        function = self.page.options["function"] or function
        order = DISTANCES.get(str(chosen.get("distance")), DISTANCES[distance]).order
        metric = nearest_metric(function, order)
        choose_metric(window.workspace, metric.name)
        window.centre.side.open(next(tab for tab in TABS if tab.title == "Map"))
        lack = " There is none for what the diagram showed." * (metric.arguments != (function, order))
        window.job_bar.tell(f"The metric is now {metric.title}, in every tab.{lack}")
