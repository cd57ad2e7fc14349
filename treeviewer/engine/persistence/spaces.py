"""Trees as their persistence diagrams: spaces with a distance and no geodesic."""

from weakref import WeakKeyDictionary

import numpy as np

from treeviewer.engine.persistence.barcodes import barcode
from treeviewer.engine.persistence.functions import FUNCTIONS
from treeviewer.engine.persistence.matching import check_size, match, matching_method
from treeviewer.engine.statistics.fingerprints import cache_key, fingerprint, metric_version
from treeviewer.model.diagram import Diagram
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.memo import Memo
from treeviewer.runtime.result_cache import ResultCache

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
        return f"Each tree was described by the persistence diagram of {self._subject}. {matching_method(self._order)}"

    @property
    def _subject(self) -> str:
        return f"{FUNCTIONS[self._function].meaning} (Kanari et al. 2018)"

    def _diagram(self, tree: Tree, progress: Progress) -> Diagram:
        """Made once for each tree."""
        memo = _DIAGRAMS.get(tree) or _DIAGRAMS.setdefault(tree, Memo())
        diagram = memo(self._function, lambda: self._made(tree, progress), progress)
        check_size(diagram, f"That of {tree.name}")
        return diagram

    def _made(self, tree: Tree, progress: Progress) -> Diagram:
        return barcode(tree, self._function)


class LoopSpace(DiagramSpace):
    """Each tree is sampled at its own spacing, so that a distance depends on its two trees alone."""

    def __init__(self, function: str, order: float, results: ResultCache | None = None) -> None:
        super().__init__(function, order)
        self._results = results or ResultCache(enabled=False)

    def with_cache(self, results: ResultCache) -> "LoopSpace":
        """Finding a tree's loops takes far longer than a row of distances."""
        return LoopSpace(self._function, self._order, results)

    @property
    def _subject(self) -> str:
        return (
            "its loops (dimension 1 of the Vietoris–Rips filtration; Bendich et al. 2016), approximated from points "
            "at equal steps along its centreline, with a step that suits each tree"
        )

    def _made(self, tree: Tree, progress: Progress) -> Diagram:
        key = cache_key("diagram", metric_version("wasserstein-loops"), fingerprint(tree))  # for either order
        # The count comes first, since two runs may each have added the same diagram.
        if not len(record := np.frombuffer(self._results.read(key), "<f8")):
            from treeviewer.engine.persistence.loops import loops  # loads scipy

            found = loops(tree, progress=progress)
            record = np.concatenate([[len(found)], found.births, found.deaths], dtype="<f8")
            self._results.append(key, record.tobytes())
        return Diagram(*record[1 : 1 + 2 * int(record[0])].reshape(2, -1))
