"""The diagram of a grey image, with the thresholds of its segmentation. A point's id is (dimension, feature)."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.wording import capitalised, counted, listed
from treeviewer.render.plots.description import Mark, Plot, Points, Rule
from treeviewer.render.plots.persistence import Series, diagram_plot, limits_of
from treeviewer.study.grey_features import FEATURES

if TYPE_CHECKING:
    from treeviewer.tracing.grey.segmenting import Analysis
    from treeviewer.tracing.grey.settings import Thresholds

_COLOURS = ("#56b4e9", "#009e73", "#d9c916")
_CELLS_ACROSS = 160


def image_diagram_plot(analysis: "Analysis", thresholds: "Thresholds", dimensions: Collection[int] = (0, 1, 2)) -> Plot:
    """Each rule's id is the name of its threshold. Of points that would hide each other, the longest-lived is drawn."""
    diagrams = {dimension: own for dimension, own in analysis.diagrams.items() if dimension in dimensions}
    limits = limits_of(list(analysis.diagrams.values()))
    drawn = [(dimension, _apart(own, limits)) for dimension, own in diagrams.items()]
    series = [
        Series(Diagram(own.births[few], own.deaths[few]), capitalised(FEATURES[dimension][0]), _COLOURS[dimension])
        for own, (dimension, few) in zip(diagrams.values(), drawn, strict=True)
    ]
    counts = listed([counted(len(own), *FEATURES[dimension]) for dimension, own in diagrams.items()])
    thinned = sum(len(few) for _, few in drawn) < sum(map(len, diagrams.values()))
    note = f"{counts}." + " Where points overlap, one is drawn." * thinned
    plot = diagram_plot(series, capitalised(analysis.quantity), analysis.unit, limits=limits, note=note)

    def renumbered(mark: Mark) -> Mark:
        if not isinstance(mark, Points) or mark.ids is None:
            return mark
        ids = cast("Sequence[tuple[int, int]]", mark.ids)
        return replace(mark, ids=[(drawn[place][0], int(drawn[place][1][part])) for place, part in ids])

    life = "persistence" if 0 in diagrams else "loops"
    rules = [
        Rule(gap=getattr(thresholds, life), sides=(-1,), colour="warning", label="must last", id=life),
        Rule(x=thresholds.level, colour="text", label="level", id="level"),
    ]
    return replace(plot, marks=[*map(renumbered, plot.marks), *rules], title="Superlevel-set diagram")


def _apart(diagram: Diagram, limits: tuple[float, float]) -> Ints:
    """The first feature in each cell of a fine grid."""
    cells = ((diagram.points - limits[0]) * (_CELLS_ACROSS / (limits[1] - limits[0]))).astype(np.int32)
    firsts = np.full((_CELLS_ACROSS + 1) ** 2, len(diagram))
    np.minimum.at(firsts, cells @ (_CELLS_ACROSS + 1, 1), np.arange(len(diagram)))
    return np.sort(firsts[firsts < len(diagram)])
