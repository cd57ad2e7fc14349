"""The Branching tab."""

from typing import TYPE_CHECKING, Any

from treeviewer.ui.panels.branching_fit import FitPage
from treeviewer.ui.panels.branching_groups import GroupsPage
from treeviewer.ui.panels.branching_page import BranchingPage
from treeviewer.ui.panels.branching_simulation import SimulationPage
from treeviewer.ui.panels.branching_zones import ZonesPage
from treeviewer.ui.panels.paged import PlainPages

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_PAGES: dict[str, tuple[type[BranchingPage[Any]], str]] = {
    "Model": (FitPage, "How many children of each state a branch bears."),
    "Simulation": (SimulationPage, "Trees grown from the model, beside the observed ones."),
    "Two groups": (GroupsPage, "Whether groups, or trees A and B, branch differently."),
    "Zones": (ZonesPage, "The parts of a tree whose states differ from the rest."),
}


class BranchingPanel(PlainPages[BranchingPage[Any]]):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window, BranchingPage.tab, _PAGES)
