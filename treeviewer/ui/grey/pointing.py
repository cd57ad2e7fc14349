"""The link between the diagram and the image: what is pointed at in one lights up in both."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from treeviewer.model.arrays import Ints
from treeviewer.render.grey_layers import Layer
from treeviewer.ui.grey.viewer import Lit, Viewer
from treeviewer.ui.grey.work import Work
from treeviewer.ui.jobs import Job, Jobs
from treeviewer.ui.plots.overlays import Pin

if TYPE_CHECKING:
    from treeviewer.study.grey_features import Feature, Finder
    from treeviewer.ui.grey.side import Side

_CHANNEL = "grey pointing"
_Question = Callable[["Finder"], "Feature | None"]


class Pointing(QObject):
    """One search runs at a time, and of those asked for meanwhile only the last follows it."""

    told = Signal(str)

    def __init__(self, work: Work, jobs: Jobs, viewer: Viewer, side: "Side") -> None:
        super().__init__(viewer)
        self._work, self._jobs, self._viewer, self._side = work, jobs, viewer, side
        self._pinned: Feature | None = None
        self._waiting: tuple[_Question, bool] | None = None
        self._finder: Finder | None = None
        self._lit_by: Finder | None = None
        side.plot.hovered.connect(self._hover)
        side.plot.clicked.connect(self._pin)
        side.plot.missed.connect(self._forget)
        viewer.pointed.connect(self._seek)
        work.analysis_changed.connect(self._forget)
        work.changed.connect(self._follow)
        jobs.changed.connect(self._start)

    def _forget(self) -> None:
        self._pinned = None
        self._hover(None)

    def _follow(self) -> None:
        """What is lit, and what is said of it, depend on the thresholds."""
        if (finder := self._work.masked.finder if self._work.masked else None) is not self._finder:
            self._finder = finder
            self._hover(None)

    def _pin(self, feature: "Feature") -> None:
        self._pinned = None if feature == self._pinned else feature

    def _hover(self, feature: "Feature | None") -> None:
        if wanted := feature or self._pinned:
            self._ask(lambda _: wanted, go_there=bool(feature))
        else:
            self._waiting = None
            self._jobs.cancel(*self._jobs.running.keys() & {_CHANNEL})
            self._show(None, go_there=False)

    def _seek(self, voxel: Ints | None, reach: float) -> None:
        dimensions = self._side.dimensions
        if voxel is None or self._pinned:
            self._hover(None)
        else:
            self._ask(lambda finder: finder.at(voxel, reach, dimensions), go_there=False)

    def _ask(self, question: _Question, *, go_there: bool) -> None:
        self._waiting = question, go_there
        self._start()

    def _start(self) -> None:
        if not (self._waiting and (finder := self._finder)) or _CHANNEL in self._jobs.running:
            return
        (question, go_there), self._waiting = self._waiting, None
        before = self._viewer.lit if self._lit_by is finder else None

        def find(job: Job) -> Iterator[Lit | None]:
            if (feature := question(finder)) is None:
                yield None
            elif before and feature == before.whereabouts.feature:
                yield before
            else:
                whereabouts = finder.where(feature)
                yield Lit(whereabouts, Layer.of(whereabouts.voxels.view(np.uint8)))

        def show(lit: Lit | None) -> None:
            if finder is self._finder and (go_there or lit is not self._viewer.lit):
                self._show(lit, go_there=go_there)

        self._jobs.start(_CHANNEL, "Finding the feature", find, show)

    def _show(self, lit: Lit | None, *, go_there: bool) -> None:
        pins, self._lit_by = [], self._finder
        if lit and self._work.analysed:
            dimension, number = lit.whereabouts.feature
            diagram = self._work.analysed.analysis.diagrams[dimension]
            pins = [Pin(float(diagram.births[number]), float(diagram.deaths[number]), "highlight")]
        self._viewer.light(lit, go_there=go_there)
        self._side.plot.pin(pins)
        self.told.emit(lit.whereabouts.sentence if lit else "")
