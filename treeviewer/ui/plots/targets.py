"""Where on the screen the parts of a plot lie, and which one is under the pointer."""

from collections.abc import Collection, Hashable, Iterator
from functools import cached_property
from math import floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainterPath, QPolygonF, QTransform

from treeviewer.model.arrays import Floats, Ints
from treeviewer.render.plots.description import Bars, Image, Plot, Points, Segments, Shapes
from treeviewer.render.plots.layout import corners

_REACH = 9
Pointable = Points | Segments | Bars | Shapes


class Target(NamedTuple):
    id: Hashable
    label: str
    mark: Pointable | Image
    diagonal: QLineF
    """From one corner to the other, on the screen."""
    outline: QPainterPath | None = None


class Targets:
    def __init__(self, plot: Plot, transform: QTransform) -> None:
        self._outlines: dict[Pointable, list[QPolygonF]] = {
            mark: [polygon(own, transform) for own in mark.outlines]
            for mark in plot.marks
            if isinstance(mark, Shapes) and (mark.ids is not None or mark.labels is not None)
        }
        self._images = [(mark, _from_cells(mark) * transform) for mark in plot.marks if isinstance(mark, Image)]
        self._marks = [
            (mark, on_screen(corners(mark), transform))
            for mark in plot.marks
            if isinstance(mark, Pointable) and (mark.ids is not None or mark.labels is not None)
        ]

    def at(self, place: QPointF) -> Target | None:
        """The nearest within reach, and of equals the one on top. Points go before what they lie on."""
        best, least = None, float(_REACH)
        for mark, places in self._marks:
            gaps = _gaps(mark, places, np.array([place.x(), place.y()]))
            for near in np.flatnonzero(gaps <= least).tolist() if isinstance(mark, Shapes) else ():
                gaps[near] = _gap_to_outline(self._outlines[mark][near], place)
            if (gaps <= least).any():
                part = len(gaps) - 1 - int(np.nanargmin(gaps[::-1]))
                best, least = self._target(mark, places, part), gaps[part]
        cells = [seen.inverted()[0].map(place) for _, seen in self._images]
        return best or next(self.cells([(floor(cell.y()), floor(cell.x())) for cell in cells]), None)

    def having(self, ids: Collection[Hashable]) -> Iterator[Target]:
        for mark, places, parts in self.parts_of(ids):
            yield from (self._target(mark, places, part) for part in parts.tolist())
        yield from self.cells(ids)

    def parts_of(self, ids: Collection[Hashable]) -> Iterator[tuple[Pointable, Floats, Ints]]:
        """Each mark that has any of these, the corners of all its parts on the screen, and the parts that they are."""
        for (mark, places), index in zip(self._marks, self._indices, strict=True) if ids else ():
            parts = np.array([part for own in ids for part in index.get(own, ())], np.int64)
            if len(parts := parts[np.isfinite(places[parts]).all(axis=1)]):
                yield mark, places, parts

    def inside(self, outline: QPolygonF) -> list[Hashable]:
        """The ids of points."""
        found: list[Hashable] = []
        box = outline.boundingRect()
        low, high = (box.left(), box.top()), (box.right(), box.bottom())
        for mark, places in self._marks:
            if isinstance(mark, Points) and mark.ids is not None:
                near = ((places[:, :2] >= low) & (places[:, :2] <= high)).all(axis=1)
                found += [
                    mark.ids[part]
                    for part, (x, y) in zip(np.flatnonzero(near).tolist(), places[near, :2].tolist(), strict=True)
                    if outline.containsPoint(QPointF(x, y), Qt.FillRule.WindingFill)
                ]
        return found

    def _target(self, mark: Pointable, places: Floats, part: int) -> Target:
        own, label = None if mark.ids is None else mark.ids[part], "" if mark.labels is None else mark.labels[part]
        return Target(own, label, mark, QLineF(*places[part]), self._outline(own) if mark in self._outlines else None)

    def _outline(self, which: Hashable) -> QPainterPath:
        """Around all the shapes that have this id, so that it crosses none of them."""
        whole = QPainterPath()
        for mark, _, parts in self.parts_of([which]):
            for part in parts.tolist() if mark in self._outlines else ():
                piece = QPainterPath()
                piece.addPolygon(self._outlines[mark][part])
                piece.closeSubpath()
                whole = whole.united(piece)
        return whole

    @cached_property
    def _indices(self) -> list[dict[Hashable, list[int]]]:
        indices: list[dict[Hashable, list[int]]] = [{} for _ in self._marks]
        for index, (mark, _) in zip(indices, self._marks, strict=True):
            for part, own in enumerate(() if mark.ids is None else mark.ids):
                index.setdefault(own, []).append(part)
        return indices

    def cells(self, ids: Collection[Hashable]) -> Iterator[Target]:
        for image, seen in self._images:
            rows, columns = np.shape(image.values)
            for own in ids:
                match own:
                    case (int(row), int(column)) if 0 <= row < rows and 0 <= column < columns:
                        diagonal = seen.map(QLineF(column, row, column + 1, row + 1))
                        yield Target(own, image.label(row, column) if image.label else "", image, diagonal)


def _from_cells(image: Image) -> QTransform:
    (left, bottom, right, top), (rows, columns) = corners(image)[0].tolist(), np.shape(image.values)
    return QTransform((right - left) / columns, 0, 0, (top - bottom) / rows, left, bottom)


def on_screen(places: Floats, seen: QTransform) -> Floats:
    """Of rows that hold one or more pairs of x and y."""
    pairs = places.shape[1] // 2
    return places * np.tile((seen.m11(), seen.m22()), pairs) + np.tile((seen.dx(), seen.dy()), pairs)


def polygon(outline: Floats, seen: QTransform) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in on_screen(outline, seen).tolist()])


def _gap_to_outline(outline: QPolygonF, place: QPointF) -> float:
    """To the nearest corner. A thin shape needs many."""
    if outline.containsPoint(place, Qt.FillRule.WindingFill):
        return _REACH / 2
    return _REACH / 2 + min(QLineF(corner, place).length() for corner in outline.toList()) / 2


def _gaps(mark: Pointable, places: Floats, pointer: Floats) -> Floats:
    start, end = places[:, :2], places[:, 2:]
    if isinstance(mark, Segments):
        along = ((pointer - start) * (end - start)).sum(axis=1) / ((end - start) ** 2).sum(axis=1).clip(1e-9)
        nearest = start + along.clip(0, 1)[:, None] * (end - start)
    else:
        nearest = pointer.clip(np.minimum(start, end), np.maximum(start, end))
    gaps: Floats = np.linalg.norm(nearest - pointer, axis=1) + (0 if isinstance(mark, Points) else _REACH / 2)
    return gaps
