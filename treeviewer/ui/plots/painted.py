"""Marks that paint themselves, where pyqtgraph has no item for them or a slow one."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontInfo, QFontMetricsF, QPainter, QPen, QTransform

from treeviewer.render.plots.callouts import placed_callouts
from treeviewer.render.plots.description import (
    Callouts,
    Points,
    Shapes,
    Texts,
)
from treeviewer.render.plots.layout import (
    colour_of,
    corners,
    fitted_lines,
    point_size,
    shown_parts,
)
from treeviewer.render.plots.word_places import WordPlaces, shifts_of
from treeviewer.render.theme import Theme
from treeviewer.ui.plots.stamps import paint_discs
from treeviewer.ui.plots.targets import on_screen, polygon


class _Painted(pg.GraphicsObject):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())


class Drawing(_Painted):
    def __init__(self, mark: Shapes | Texts, theme: Theme) -> None:
        super().__init__()
        self._mark, self._theme = mark, theme

    def paint(self, painter: QPainter, *_: object) -> None:
        mark, seen = self._mark, painter.transform()
        places, colours = shown_parts(mark, self._theme)
        painter.setTransform(QTransform())
        if isinstance(mark, Shapes):
            painter.setPen(Qt.PenStyle.NoPen)
            for outline, colour in zip(mark.outlines, colours, strict=True):
                painter.setBrush(brush_of(colour, mark.opacity))
                painter.drawPolygon(polygon(outline, seen), Qt.FillRule.WindingFill)
            return
        font = self.getViewWidget().font()
        lines, size = fitted_lines(mark, QFontMetricsF(font).horizontalAdvance, abs(seen.m11()))
        font.setPointSizeF(size * QFontInfo(font).pointSizeF())
        painter.setFont(font)
        metrics = QFontMetricsF(font)
        if isinstance(mark, Callouts):
            self._call_out(painter, mark, seen, metrics)
            return
        box, shifts = seen.mapRect(self.boundingRect()), shifts_of(mark)
        taken = WordPlaces(box.width(), box.height())
        for (x, y), line, colour in zip(on_screen(places[:, :2], seen).tolist(), lines, colours, strict=True):
            width = metrics.horizontalAdvance(line)
            left = x - mark.anchor * width
            if shifts and box.contains(x, y):
                spot = taken.take(left - box.left(), box.bottom() - y, width, QFontInfo(font).pixelSize(), shifts)
                if not spot:
                    continue
                left, y = box.left() + spot.left, box.bottom() - spot.middle
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(left, y + metrics.capHeight() / 2), line)

    def _call_out(self, painter: QPainter, mark: Callouts, seen: QTransform, metrics: QFontMetricsF) -> None:
        shown, ink = seen.mapRect(self.boundingRect()), QColor(colour_of(str(mark.colours), self._theme))
        box, height = np.array([shown.topLeft().toTuple(), shown.bottomRight().toTuple()]), metrics.height()
        for text, (x, y), leader in placed_callouts(
            mark, lambda places: on_screen(places, seen), box, height, metrics.horizontalAdvance
        ):
            if leader is not None:
                painter.setPen(QPen(QColor(self._theme.accent), 0.7))
                painter.drawLine(QLineF(*leader.ravel()))
            width = metrics.horizontalAdvance(text)
            painter.fillRect(
                QRectF(x - width / 2, y - 0.4 * height, width, 0.8 * height), brush_of(self._theme.view, 0.8)
            )
            painter.setPen(ink)
            painter.drawText(QPointF(x - width / 2, y + metrics.capHeight() / 2), text)


class Crowd(_Painted):
    """Discs. Pyqtgraph spends some microseconds of Python on each point, and this spends none."""

    def __init__(self, points: Points, theme: Theme) -> None:
        super().__init__()
        own = points.colours
        self._points = points
        self._colour = colour_of(own, theme) if isinstance(own, str) else [colour_of(each, theme) for each in own]

    def paint(self, painter: QPainter, *_: object) -> None:
        points, seen = self._points, painter.transform()
        centres, box = on_screen(corners(points)[:, :2], seen), seen.mapRect(self.boundingRect())
        painter.setTransform(QTransform())
        paint_discs(painter, centres, box, self._colour, point_size(points) / 2, opacity=points.opacity)


@cache
def brush_of(colour: str, opacity: float) -> QBrush:
    """Pyqtgraph draws a symbol once for each brush object, so equal ones are shared."""
    return QBrush(QColor(f"#{round(255 * opacity):02x}{colour[1:]}"))
