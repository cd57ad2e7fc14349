"""The Persistence tab: the trees in view or the cohort's images, and the way to the cohort's map."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QVBoxLayout, QWidget

from treeviewer.study.persistence.in_view import DISTANCES
from treeviewer.ui.panels.persistence_choices import defaults_under, metric_in, nearest_metric
from treeviewer.ui.panels.persistence_images import PersistenceImagesPanel
from treeviewer.ui.panels.persistence_trees import BARCODE, DIAGRAM, TreesPage
from treeviewer.ui.panels.tabs import TABS
from treeviewer.ui.tab_rows import TabRows
from treeviewer.ui.widgets import having

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

IMAGES, MAP = "Cohort images", "Cohort map →"
_PURPOSES = {
    DIAGRAM: "A point for each piece of the trees in view.",
    BARCODE: "A bar for each piece of the trees in view, longest first.",
    IMAGES: "The diagrams of the whole cohort, blurred and averaged, and how groups differ in them.",
    MAP: "Make the distance between diagrams the metric, and open the Map.",
}


class PersistencePanel(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.trees = TreesPage(window)
        self.pages: dict[str, TreesPage | PersistenceImagesPanel] = {DIAGRAM: self.trees, BARCODE: self.trees}
        self.buttons = {title: self._button(title) for title in _PURPOSES}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(TabRows([*self.buttons.values()]))
        self._column.addWidget(self.trees, 1)
        window.analyses.restored.connect(self._follow)
        self._follow()

    def _button(self, title: str) -> QToolButton:
        button = having(QToolButton(), text=title, toolTip=_PURPOSES[title], focusPolicy=Qt.FocusPolicy.TabFocus)
        button.setObjectName("tab")
        button.setCheckable(title != MAP)
        button.clicked.connect(self._open_map if title == MAP else lambda: self._turn_to(title))
        return button

    def _turn_to(self, title: str) -> None:
        self._window.analyses.options[self.trees.tab]["page"] = title
        self._follow()

    def _follow(self) -> None:
        chosen = self._window.analyses.options[self.trees.tab].get("page")
        title = chosen if chosen in (BARCODE, IMAGES) else DIAGRAM
        if title not in self.pages:
            self.pages[title] = PersistenceImagesPanel(self._window)
            self._column.addWidget(self.pages[title], 1)
        for own, button in self.buttons.items():
            button.setChecked(own == title)
        for page in self.pages.values():
            if page is not self.pages[title]:
                page.hide()
        self.trees.show_bars(title == BARCODE)
        self.pages[title].show()

    def _open_map(self) -> None:
        """Under the metric of this function and distance, or the nearest that there is."""
        window, chosen = self._window, self._window.analyses.options[self.trees.tab]
        function, distance = defaults_under(metric_in(window.workspace))
        page = next(page for page in self.pages.values() if not page.isHidden())
        function = page.options["function"] or function
        order = DISTANCES.get(str(chosen.get("distance")), DISTANCES[distance]).order
        metric, study = nearest_metric(function, order), window.workspace.study
        window.workspace.do("Change metric", study.with_settings(replace(study.settings, metric=metric.name)))
        window.centre.side.open(next(tab for tab in TABS if tab.title == "Map"))
        lack = " There is none for what the diagram showed." * (metric.arguments != (function, order))
        window.job_bar.tell(f"The metric is now {metric.title}, in every tab.{lack}")
