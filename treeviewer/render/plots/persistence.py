"""Persistence diagrams and barcodes, of trees, loops or images.

    shown = [Series(a, "A", COLOUR_A), Series(b, "B", COLOUR_B)]
    diagram_plot(shown, "Radial distance", "mm", pairs=matching.pairs, threshold=2.5)

A feature's id is (its series' place in the list, its place in the diagram), in both plots.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, overload

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.topology import offsets_of
from treeviewer.model.wording import measured
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import Axis, Line, Mark, Plot, Points, Rule, Segments, Shape
from treeviewer.render.theme import FAINT

THRESHOLD = "threshold"
"""The id of the rule, which can be dragged: to a persistence in a diagram, and to a row in a barcode."""
_MARGIN = 0.05
_CROWD = 300


@dataclass(frozen=True, eq=False)
class Series:
    diagram: Diagram
    name: str = ""
    colour: str = "accent"
    shape: Shape = "circle"
    kept: Flags | None = None
    """The features that keep their colour. By default, those that last at least as long as the plot's threshold."""


def diagram_plot(
    series: Sequence[Series],
    quantity: str = "",
    unit: str = "",
    *,
    pairs: Ints | None = None,
    threshold: float | None = None,
    limits: tuple[float, float] | None = None,
    **fields: Any,
) -> Plot:
    """Birth across and death up. `pairs` match the first two series, with -1 for the diagonal.

    `limits` hold both axes still while a diagram moves. `fields` are those of `Plot`, such as its title.
    """
    low, high = limits or limits_of([own.diagram for own in series])
    marks: list[Mark] = [Line([low, high], [low, high], "muted", 1)]
    if pairs is not None:
        marks.append(_links(series[0].diagram, series[1].diagram, pairs))
    count = sum(len(own.diagram) for own in series)
    size, opacity = float(np.clip(24 / max(count, 1) ** 0.25, 3, 9)), 0.85 if count < _CROWD else 0.6
    for place, features, colour in _groups(series, threshold):
        own, parts = series[place], _parts(series, place, features, unit)
        births, deaths = own.diagram.points[features].T
        marks.append(Points(births, deaths, colour, own.shape, size, opacity=opacity, **parts))
    if threshold is not None:
        rises = np.concatenate([np.sign(own.diagram.deaths - own.diagram.births) for own in series])
        sides = tuple(side for side in (-1, 1) if side in rises) or (-1,)
        marks.append(Rule(gap=threshold, sides=sides, colour="warning", id=THRESHOLD))
    x, y = (Axis(_titled(f"{quantity} at {end}" if quantity else end.title(), unit), limits=(low, high))
            for end in ("birth", "death"))  # fmt: skip
    return Plot(marks, x, y, **{"legend": _legend(series), **fields})


def barcode_plot(
    series: Sequence[Series],
    quantity: str = "",
    unit: str = "",
    *,
    threshold: float | None = None,
    limits: tuple[float, float] | None = None,
    **fields: Any,
) -> Plot:
    """A row a feature, the longest of all series at the top. A rule lies under the last that reaches the threshold."""
    lengths = np.concatenate([own.diagram.persistences for own in series])
    rows = 1.0 + np.argsort(np.argsort(-lengths, kind="stable"))
    firsts = offsets_of(np.array([len(own.diagram) for own in series]))
    width = float(np.clip(160 / max(len(rows), 1), 1, 6))
    marks: list[Mark] = []
    for place, features, colour in _groups(series, threshold):
        births, deaths = series[place].diagram.points[features].T
        heights = rows[firsts[place] + features]
        marks.append(Segments(births, heights, deaths, heights, colour, width, **_parts(series, place, features, unit)))
    if threshold is not None:
        marks.append(Rule(y=int((lengths >= threshold).sum()) + 0.5, colour="warning", id=THRESHOLD))
    unseen = f"; {count:,} of no length" if (count := int((lengths == 0).sum())) else ""
    room = max(0.6, 0.02 * len(rows))
    return Plot(
        marks,
        Axis(_titled(quantity or "Value", unit), limits=limits or limits_of([own.diagram for own in series])),
        Axis(f"Bars, longest first ({len(rows):,}{unseen})", (), (1 - room, max(len(rows), 1) + room), reversed=True),
        **{"legend": _legend(series), **fields},
    )


def limits_of(diagrams: Sequence[Diagram]) -> tuple[float, float]:
    """What holds every birth and death, with a margin."""
    values = np.concatenate([diagram.points.ravel() for diagram in diagrams])
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = _MARGIN * ((high - low) or abs(high) or 1)
    return low - margin, high + margin


def _groups(series: Sequence[Series], threshold: float | None) -> list[tuple[int, Ints, str]]:
    """A series' place, some of its features and their colour. The faint ones come first, to lie underneath."""
    faint, plain = [], []
    for place, own in enumerate(series):
        kept = own.diagram.persistences >= (threshold or 0) if own.kept is None else own.kept
        faint.append((place, np.flatnonzero(~kept), FAINT))
        plain.append((place, np.flatnonzero(kept), own.colour))
    return [group for group in faint + plain if len(group[1])]


def _links(a: Diagram, b: Diagram, pairs: Ints) -> Segments:
    first, second = (np.vstack([own.points, [np.nan, np.nan]])[side] for own, side in zip((a, b), pairs.T, strict=True))
    starts, ends = _or_diagonal(first, second), _or_diagonal(second, first)
    return Segments(starts[:, 0], starts[:, 1], ends[:, 0], ends[:, 1], "muted", 1 if len(pairs) < _CROWD else 0.5)


def _or_diagonal(points: Floats, partners: Floats) -> Floats:
    return np.where(np.isnan(points), partners.mean(axis=1, keepdims=True), points)


def _parts(series: Sequence[Series], place: int, features: Ints, unit: str) -> dict[str, Any]:
    own = series[place]

    def label(part: int) -> str:
        birth, death = float(own.diagram.births[features[part]]), float(own.diagram.deaths[features[part]])
        lasts = measured(abs(birth - death), unit).strip()
        return f"{own.name}: " * bool(own.name) + f"born at {birth:.4g}, dies at {death:.4g}, lasts {lasts}"

    ids: list[Hashable] = list(zip(repeat(place), features.tolist()))
    return {"ids": ids, "labels": _Labels(label, len(features))}


class _Labels(Sequence[str]):
    """Worded when asked for, since of thousands only the one under the pointer is read."""

    def __init__(self, label: Callable[[int], str], count: int) -> None:
        self._label, self._parts = label, range(count)

    def __len__(self) -> int:
        return len(self._parts)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        parts = self._parts[index]
        return list(map(self._label, parts)) if isinstance(parts, range) else self._label(parts)


def _legend(series: Sequence[Series]) -> Legend | None:
    if len(series) < 2:
        return None
    key = dict.fromkeys((own.name, own.colour) for own in series)
    return Legend("", tuple(name for name, _ in key), tuple(colour for _, colour in key))


def _titled(words: str, unit: str) -> str:
    return f"{words} ({unit})" if unit else words
