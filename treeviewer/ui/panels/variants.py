"""The Variants tab."""

from typing import TYPE_CHECKING, Any

from treeviewer.ui.panels.analysis import AnalysisPanel
from treeviewer.ui.panels.paged import PlainPages
from treeviewer.ui.panels.variants_clusters import ClustersPage
from treeviewer.ui.panels.variants_modes import ModesPage
from treeviewer.ui.panels.variants_network import NetworkPage
from treeviewer.ui.panels.variants_patterns import PatternsPage

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_PAGES: dict[str, tuple[type[AnalysisPanel[Any]], str]] = {
    "Patterns": (PatternsPage, "The ways in which each lobe divides, and how many people have each."),
    "Clusters": (ClustersPage, "The trees that branch alike throughout, each kind with its consensus tree."),
    "Modes": (ModesPage, "Which variants come together: the well-separated combinations, and who has each."),
    "Network": (NetworkPage, "A planar split network, in which boxes show where groupings conflict."),
}


class VariantsPanel(PlainPages[AnalysisPanel[Any]]):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, PatternsPage.tab, _PAGES)
