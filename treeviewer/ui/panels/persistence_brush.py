"""The link between a diagram's points and the pieces of the trees in view, both ways."""

from collections.abc import Collection, Mapping

import numpy as np
from PySide6.QtCore import QObject

from treeviewer.engine.persistence.barcodes import Barcode
from treeviewer.engine.persistence.loops import Loops
from treeviewer.model.arrays import Flags
from treeviewer.model.diagram import Diagram
from treeviewer.render.glow import Glow
from treeviewer.render.stage import Role
from treeviewer.study.persistence.in_view import Diagrams
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.view_state import ViewState

Feature = tuple[int, int]
"""0 for A or 1 for B, and its place in that diagram."""


class Brush(QObject):
    def __init__(self, plot: PlotView, state: ViewState) -> None:
        super().__init__(plot)
        self._plot, self._state = plot, state
        self._result: Diagrams | None = None
        self._chosen: Collection[Feature] = ()
        plot.hovered.connect(self._point_at)
        plot.clicked.connect(lambda feature: self._choose([feature]))
        plot.right_clicked.connect(lambda feature: self._choose({*self._chosen} ^ {feature}))
        plot.lassoed.connect(self._choose)
        plot.missed.connect(lambda: self._choose(()))
        state.picked.connect(self._follow_view)

    def follow(self, result: Diagrams | None) -> None:
        """What was chosen stays while the diagrams do."""
        before, self._result = self._result, result
        if not (before and result and before.found is result.found):
            self._point_at(None)
            self._choose(())
        self._follow_view()

    def _point_at(self, feature: Feature | None) -> None:
        """The feature that it is matched to lights up with it."""
        features = [feature] if feature and self._result else []
        if feature and self._result and (partner := int(self._result.partners(feature[0])[feature[1]])) >= 0:
            features.append((1 - feature[0], partner))
        self._plot.point_out(features)
        self._state.light("pointed", self._glow(features))

    def _choose(self, features: Collection[Feature]) -> None:
        self._chosen = features
        self._state.light("chosen", self._glow(features))
        self._follow_view()

    def _follow_view(self) -> None:
        if (lit := {*self._chosen, *self._features_of(self._state.pinned)}) != self._plot.highlighted:
            self._plot.highlight(lit)
        if not self._plot.under_pointer and (self._result or self._plot.pointed_out):
            self._plot.point_out(self._features_of(self._state.hovered))

    def _features_of(self, strands: Mapping[Role, int]) -> list[Feature]:
        result, stage = self._result, self._state.stage
        if not (result and stage and result.trees == stage.trees):
            return []
        sides = enumerate(zip(Role, result.found.bars, strict=False))
        return [
            (side, part) for side, (role, own) in sides if role in strands for part in _on_branch(own, strands[role])
        ]

    def _glow(self, features: Collection[Feature]) -> Glow | None:
        if not (features and self._result and (stage := self._state.stage)):
            return None
        found = self._result.found
        chosen = [[feature for side, feature in features if side == own] for own in range(len(found.bars))]
        sides = list(zip(found.bars, chosen, strict=True))
        rings = [[own.places[loop].curve for loop in loops] for own, loops in sides if isinstance(own, Loops)]
        return Glow.of(stage, [_branches(*side) for side in sides], rings)


def _on_branch(diagram: Diagram, branch: int) -> list[int]:
    if isinstance(diagram, Barcode):
        return [int(diagram.bar_of_branch[branch])]
    assert isinstance(diagram, Loops)
    return [loop for loop, place in enumerate(diagram.places) if branch in place.branches]


def _branches(diagram: Diagram, features: list[int]) -> Flags:
    if isinstance(diagram, Barcode):
        return diagram.piece(*features)
    assert isinstance(diagram, Loops)
    passed = np.zeros(len(diagram.tree), bool)
    for loop in features:
        passed[diagram.places[loop].branches] = True
    return passed
