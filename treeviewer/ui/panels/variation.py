"""The Variation tab."""

from typing import TYPE_CHECKING, Any

from treeviewer.ui.panels.analysis import AnalysisPanel
from treeviewer.ui.panels.paged import PlainPages
from treeviewer.ui.panels.variation_geodesics import GeodesicsPage
from treeviewer.ui.panels.variation_lines import LinesPage

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_PAGES: dict[str, tuple[type[AnalysisPanel[Any]], str]] = {
    "Shape": (GeodesicsPage, "The main modes of the trees' shape, and how it changes with a covariate."),
    "Tree-lines": (LinesPage, "The paths along which the trees differ most in how far they branch."),
}


class VariationPanel(PlainPages[AnalysisPanel[Any]]):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, LinesPage.tab, _PAGES)
