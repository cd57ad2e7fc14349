"""Trees as their persistence diagrams: spaces with a distance and no geodesic."""

from math import inf
from weakref import WeakKeyDictionary

from treeviewer.engine.persistence.barcodes import barcode
from treeviewer.engine.persistence.functions import FUNCTIONS
from treeviewer.engine.persistence.matching import check_size, match
from treeviewer.model.diagram import Diagram
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.memo import Memo

_DIAGRAMS: WeakKeyDictionary[Tree, Memo] = WeakKeyDictionary()


class DiagramSpace:
    def __init__(self, function: str, order: float) -> None:
        self._function, self._order = function, order

    def distance(
        self, a: Tree, b: Tree, *, thorough: bool = False, ordered: bool = False, progress: Progress = unwatched
    ) -> float:
        """It is exact, and a diagram keeps no order of children, so the options change nothing."""
        return match(self._diagram(a, progress), self._diagram(b, progress), self._order, progress=progress).distance

    @property
    def method(self) -> str:
        name, total = ("bottleneck", "longest move") if self._order == inf else ("1-Wasserstein", "sum of the moves")
        return (
            f"Each tree was summarised by the persistence diagram of {FUNCTIONS[self._function].meaning} (Kanari et "
            f"al., 2018). The diagrams were compared by the exact {name} distance: the least possible {total} when "
            "their points are matched to each other or to the diagonal, with the L∞ norm in the plane."
        )

    def _diagram(self, tree: Tree, progress: Progress) -> Diagram:
        """Made once for each tree."""
        memo = _DIAGRAMS.get(tree) or _DIAGRAMS.setdefault(tree, Memo())
        diagram = memo(self._function, lambda: barcode(tree, self._function), progress)
        check_size(diagram, f"That of {tree.name}")
        return diagram
