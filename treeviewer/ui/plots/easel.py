"""Pyqtgraph draws a plot out of sight, into a picture. What follows the pointer is painted over it, which is quick."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from treeviewer.model.wording import one_line
from treeviewer.render.plots.description import (
    Axis,
    Bars,
    Image,
    Line,
    Mark,
    Plot,
    Points,
    Rule,
    Segments,
    Shapes,
    Texts,
)
from treeviewer.render.plots.layout import (
    MOST_RIMMED_BARS,
    Span,
    cells,
    colour_of,
    corners,
    fitting,
    label_corner,
    point_size,
    round_ticks,
    rule_ends,
    shown_parts,
)
from treeviewer.render.theme import Theme
from treeviewer.ui.plots.painted import Crowd, Drawing, brush_of

_SYMBOLS = {"circle": "o", "diamond": "d", "star": "star"}
_MARGINS = (4, 10, 12, 5)
_TICK_ROOM = 8
_CROWD = 1000


class Picture(NamedTuple):
    pixels: QPixmap
    box: QRectF
    """Where the marks are."""
    transform: QTransform
    """From the plot's units to the picture's."""


class Easel(QObject):
    """It is slow to build, so a window has one for all its plots."""

    @classmethod
    def of(cls, widget: QWidget) -> "Easel":
        window = widget.window()
        return window.findChild(cls, options=Qt.FindChildOption.FindDirectChildrenOnly) or cls(window)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._widget = pg.PlotWidget(parent, enableMenu=False)
        self._widget.hide()
        self._widget.setAntialiasing(True)
        self._chart = self._widget.getPlotItem()
        self._chart.hideButtons()
        self._chart.disableAutoRange()

    def draw(self, plot: Plot, spans: tuple[Span, Span], size: QSize, theme: Theme) -> Picture:
        box, spans = self._lay_out(plot, spans, size, theme)
        chart, view = self._chart, self._chart.getViewBox()
        self._widget.setBackground(theme.view)
        self._widget.resize(size)
        chart.setGeometry(0, 0, size.width(), size.height())
        chart.layout.activate()
        view.invertX(plot.x.reversed)
        view.invertY(plot.y.reversed)
        view.setRange(xRange=spans[0], yRange=spans[1], padding=0)
        for order, mark in enumerate(plot.marks):
            for item in _items(mark, plot, spans, theme):
                item.setZValue(order)
                chart.addItem(item, ignoreBounds=True)
        pixels = self._widget.grab()
        chart.clear()
        return Picture(pixels, box, view.childGroup.sceneTransform())

    def _lay_out(
        self, plot: Plot, spans: tuple[Span, Span], size: QSize, theme: Theme
    ) -> tuple[QRectF, tuple[Span, Span]]:
        """Make the axes. With equal units an image keeps its shape, and other plots show more of the plane."""
        metrics = self._widget.fontMetrics()
        line = metrics.height() + 2
        left, top, right, bottom = _MARGINS
        ticks = round_ticks(spans[1], 20) if plot.y.ticks is None else plot.y.ticks
        widest = min(max((metrics.horizontalAdvance(text) for _, text in ticks[:500]), default=0), size.width() // 3)
        beside = (widest + _TICK_ROOM + 4) * bool(widest) + line * bool(plot.y.title) + 1
        width = max(size.width() - left - right - beside, 1)
        # A few words out of many would seem to name the stretches around them.
        too_many = plot.x.ticks and 2 * len(_ticks(plot.x, spans[0], width, metrics, None)) < len(
            fitting(plot.x.ticks, spans[0], 0)
        )
        x_axis = replace(plot.x, ticks=()) if too_many else plot.x
        below = (line + _TICK_ROOM) * (x_axis.ticks is None or bool(x_axis.ticks)) + line * bool(x_axis.title) + 1
        height = max(size.height() - top - bottom - below, 1)
        if plot.equal:
            across, up = (high - low for low, high in spans)
            scale = min(width / across, height / up)
            if any(isinstance(mark, Image) for mark in plot.marks):
                spare = (int(width - scale * across) // 2, int(height - scale * up) // 2)
                left, right, top, bottom = left + spare[0], right + spare[0], top + spare[1], bottom + spare[1]
                width, height = width - 2 * spare[0], height - 2 * spare[1]
            else:
                spans = (_about(spans[0], width / scale), _about(spans[1], height / scale))
        self._chart.layout.setContentsMargins(left, top, right, bottom)
        self._axis("left", plot.y, _ticks(plot.y, spans[1], height, metrics, widest), height, theme).setWidth(beside)
        self._axis("bottom", x_axis, _ticks(x_axis, spans[0], width, metrics, None), width, theme).setHeight(below)
        return QRectF(left + beside, top, width, height), spans

    def _axis(self, side: str, axis: Axis, ticks: list[tuple[float, str]], length: int, theme: Theme) -> Any:
        item = self._chart.getAxis(side)
        item.enableAutoSIPrefix(False)
        item.setPen(theme.border if axis.ticks is None or axis.ticks else QColor(0, 0, 0, 0))
        item.setTextPen(theme.muted)
        item.setStyle(tickLength=3, hideOverlappingLabels=False, tickTextOffset=3, tickFont=self._widget.font())
        item.setTicks([ticks])
        title = self._widget.fontMetrics().elidedText(axis.title, Qt.TextElideMode.ElideMiddle, length + 20)
        item.setLabel(escape(title), color=theme.text)
        item.showLabel(bool(title))
        return item


def _about(span: Span, length: float) -> Span:
    return (sum(span) - length) / 2, (sum(span) + length) / 2


def _ticks(axis: Axis, span: Span, length: int, metrics: QFontMetrics, widest: int | None) -> list[tuple[float, str]]:
    """`widest` is the room for each text of an upright axis."""
    if axis.ticks is None:
        return round_ticks(span, length / (36 if widest else 55))
    units = (span[1] - span[0]) / length
    ticks = fitting([(place, one_line(text)) for place, text in axis.ticks], span, units * (metrics.height() - 2))
    if widest is None:
        wanted = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
        widest = min(wanted, max(length // max(len(ticks), 1) - 6, 60))
        ticks = fitting(ticks, span, units * widest)
        # Pyqtgraph drops a text that overhangs its axis.
        rooms = [min(widest, 2 * min(place - span[0], span[1] - place) / units) for place, _ in ticks]
    else:
        rooms = [widest] * len(ticks)
    ways = [
        [metrics.elidedText(text, cut, int(room) + 1) for (_, text), room in zip(ticks, rooms, strict=True)]
        for cut in (Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideLeft)
    ]
    most_telling = max(ways, key=lambda texts: len(set(texts)))
    return [(place, text) for (place, _), text in zip(ticks, most_telling, strict=True)]


def _items(mark: Mark, plot: Plot, spans: tuple[Span, Span], theme: Theme) -> Iterator[Any]:
    match mark:
        case Points(shape="circle", hollow=False) if np.size(mark.x) > _CROWD:
            yield Crowd(mark, theme)
        case Points():
            places, colours = shown_parts(mark, theme)
            size = point_size(mark) * (1 if mark.shape == "circle" else 1.4)
            pens = {colour: pg.mkPen(colour, width=1.2) for colour in set(colours) if mark.hollow}
            rim = pg.mkPen(theme.view, width=0.8) if size > 5 else None
            yield pg.ScatterPlotItem(
                *places.T[:2],
                size=size,
                symbol=_SYMBOLS[mark.shape],
                pen=[pens[colour] for colour in colours] if mark.hollow else rim,
                brush=None if mark.hollow else [brush_of(colour, mark.opacity) for colour in colours],
                antialias=True,
            )
        case Line(_, _, colour, width, dashed):
            style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
            pen = pg.mkPen(colour_of(colour, theme), width=width, style=style)
            yield pg.PlotCurveItem(*corners(mark).T[:2], pen=pen, connect="finite", antialias=True)
        case Segments():
            places, colours = shown_parts(mark, theme)
            each = np.array(colours)
            for colour in dict.fromkeys(colours):
                ends = places[each == colour].reshape(-1, 2)
                item = pg.PlotCurveItem(*ends.T, pen=pg.mkPen(colour, width=mark.width), connect="pairs")
                item.opts["antialias"] = len(places) < 2000
                item.setSegmentedLineMode("on")
                yield item
        case Bars():
            places, colours = shown_parts(mark, theme)
            if colours:
                sides = dict(zip(("x0", "y0", "x1", "y1"), places.T, strict=True))
                brushes = [brush_of(colour, mark.opacity) for colour in colours]
                rim = pg.mkPen(theme.view if len(colours) < MOST_RIMMED_BARS else None)
                yield pg.BarGraphItem(**sides, brushes=brushes, pen=rim)
        case Shapes() | Texts():
            yield Drawing(mark, theme)
        case Image():
            values, levels = cells(mark)
            left, bottom, right, top = corners(mark)[0]
            ramp = pg.ColorMap(None, list(mark.stops)).getLookupTable(nPts=255)
            rect = QRectF(left, bottom, right - left, top - bottom)
            yield pg.ImageItem(values, axisOrder="row-major", levels=levels, lut=ramp, rect=rect)
        case Rule(x, y, colour, label, id=None):
            pen = pg.mkPen(ink := colour_of(colour, theme), width=1.3, style=Qt.PenStyle.DashLine)
            for x0, y0, x1, y1 in rule_ends(mark, spans) if mark.gap is not None else ():
                yield pg.PlotCurveItem([x0, x1], [y0, y1], pen=pen, antialias=True)
            if x is not None and np.isfinite(x):
                yield pg.InfiniteLine(x, 90, pen)
                at_foot, on_left = label_corner(plot, mark, spans[0])
                yield _text(label, x, spans[1][at_foot == plot.y.reversed], ink, (on_left, at_foot))
            if y is not None and np.isfinite(y):
                yield pg.InfiniteLine(y, 0, pen)
                yield _text(label, spans[0][not plot.x.reversed], y, ink, (1, 1))


def _text(text: str, x: float, y: float, colour: str, anchor: tuple[float, float]) -> Any:
    item = pg.TextItem(text, colour, anchor=anchor)
    item.setPos(x, y)
    return item
