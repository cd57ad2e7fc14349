"""The diagram of the morphing tree, which moves over those of A and B."""

import time

from PySide6.QtCore import QObject

from treeviewer.engine.persistence.barcodes import Barcode, barcode
from treeviewer.render.plots.description import Points
from treeviewer.render.theme import CLASSES
from treeviewer.study.persistence.barcodes import TreeBarcodes
from treeviewer.study.persistence.loops import TreeLoops
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.view_state import ViewState

MORPH_COLOUR = CLASSES[2]
_SECONDS_IN_ANY_FRAME, _MOST_OF_THE_TIME = 0.005, 0.08
_CROWD = 500


class MovingDiagram(QObject):
    """For large trees it skips frames, so that the morph does not. At rest it is always that of the tree in view."""

    def __init__(self, plot: PlotView, state: ViewState) -> None:
        super().__init__(plot)
        self._plot, self._state = plot, state
        self._like: Barcode | None = None
        self._due = 0.0
        state.time_changed.connect(self._move)

    def follow(self, found: TreeBarcodes | TreeLoops | None) -> bool:
        """Whether there is one. Loops are too slow to find, and a morph has no attributes of points."""
        stage, self._like, self._due = self._state.stage, None, 0.0
        if stage and stage.path and isinstance(found, TreeBarcodes):
            function = found.function
            if function.needs != "an attribute" or all(function.name in tree.attributes for tree in found.trees):
                self._like = found.bars[0]
        self._plot.show_moving(None)
        self._move()
        return self._like is not None

    def _move(self) -> None:
        state, like, started = self._state, self._like, time.monotonic()
        if like is None or not (state.stage and state.stage.path) or (state.time_moving and started < self._due):
            return
        spent, tree = time.thread_time(), state.stage.path.at(state.t)
        if state.t in (0, 1) or not like.function.applies_to(tree):  # at the ends it would only hide A's or B's
            self._plot.show_moving(None)
            return
        bars = barcode(tree, like.function.name, falls=like.falls)
        self._plot.show_moving(Points(bars.births, bars.deaths, MORPH_COLOUR, size=3.5 if len(bars) < _CROWD else 2))
        spent = time.thread_time() - spent
        self._due = started + (spent > _SECONDS_IN_ANY_FRAME) * spent / _MOST_OF_THE_TIME
