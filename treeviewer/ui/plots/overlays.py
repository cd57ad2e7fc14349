"""What is painted beside a plot's picture and over it: the legend, highlights, pins and the card at the pointer."""

from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPen

from treeviewer.model.wording import one_line
from treeviewer.render.colouring import Legend
from treeviewer.render.dots import coverage, line_dots
from treeviewer.render.plots.description import Points, Segments, Shapes
from treeviewer.render.plots.layout import colour_of, key_entries, point_size
from treeviewer.render.theme import DARK, Theme
from treeviewer.ui.painting import paint_coverage
from treeviewer.ui.plots.stamps import paint_discs
from treeviewer.ui.plots.targets import Target, Targets

_CROWD = 200
_EDGE = 10
_SWATCH = 14
_CARD_WIDTH = 220
_CARD_PADDING = 6
_STALK = 19
_DIAGONALS = [QPointF(x, y) for x in (-0.8, 0.8) for y in (-0.8, 0.8)]


class Pin(NamedTuple):
    """A letter on a stalk, or without one a cross, which no plot uses for data."""

    x: float
    y: float
    colour: str
    letter: str = ""
    hanging: bool = False
    """The letter is under its place."""


def key_height(legend: Legend | None, metrics: QFontMetrics, width: int, theme: Theme) -> int:
    if not legend:
        return 0
    rows = 1 if legend.continuous else max((row for _, _, _, row in _flow(legend, metrics, width, theme)), default=0)
    return (rows + 1) * (metrics.height() + 2) + 6


def paint_key(painter: QPainter, legend: Legend, top: int, width: int, theme: Theme) -> None:
    metrics = painter.fontMetrics()
    line, middle = metrics.height() + 2, Qt.AlignmentFlag.AlignVCenter
    if not legend.continuous:
        for text, colour, left, row in _flow(legend, metrics, width, theme):
            if colour:
                _disc(painter, QPointF(left + 5, top + (row + 0.5) * line), 4.5, colour, theme.view)
            painter.setPen(QColor(theme.text if colour else theme.muted))
            painter.drawText(QRectF(left + _SWATCH * bool(colour), top + row * line, width, line), middle, text)
        return
    bar = QRectF(width * 0.12, top + 5, width * 0.76, line - 8)
    bands = QImage(len(legend.colours), 1, QImage.Format.Format_RGB32)
    for place, colour in enumerate(legend.colours):
        bands.setPixelColor(place, 0, QColor(colour))
    painter.drawImage(bar, bands)
    under = QRectF(bar.left(), top + line, bar.width(), line)
    painter.setPen(QColor(theme.muted))
    painter.drawText(under, middle | Qt.AlignmentFlag.AlignLeft, legend.labels[0])
    painter.drawText(under, middle | Qt.AlignmentFlag.AlignRight, legend.labels[-1])
    room = int(bar.width()) - 2 * max(map(metrics.horizontalAdvance, legend.labels)) - _EDGE
    painter.setPen(QColor(theme.text))
    title = metrics.elidedText(one_line(legend.title), Qt.TextElideMode.ElideMiddle, room)
    painter.drawText(under, Qt.AlignmentFlag.AlignCenter, title)


def paint_highlight(painter: QPainter, target: Target, colour: str) -> None:
    painter.setPen(QPen(QColor(colour), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    match target.mark:
        case Points():
            radius = point_size(target.mark) / 2 + 3.5
            painter.drawEllipse(target.diagonal.p1(), radius, radius)
        case Shapes() if target.outline is not None:
            painter.drawPath(target.outline)
        case Segments():
            painter.setPen(QPen(QColor(colour), target.mark.width + 2))
            painter.drawLine(target.diagonal)
        case _:
            painter.drawRect(QRectF(target.diagonal.p1(), target.diagonal.p2()).normalized() + QMarginsF(1, 1, 1, 1))


def paint_highlights(painter: QPainter, targets: Targets, ids: Collection[Hashable], box: QRectF, colour: str) -> None:
    """Qt would be slow to draw a crowd of rings or lines one by one, so numpy does."""
    painter.save()
    painter.setClipRect(box.adjusted(-6, -6, 6, 6))
    for target in targets.having(ids) if len(ids) <= _CROWD else targets.cells(ids):
        paint_highlight(painter, target, colour)
    for mark, places, parts in targets.parts_of(ids) if len(ids) > _CROWD else ():
        if isinstance(mark, Points):
            radius = point_size(mark) / 2 + 2.5
            paint_discs(painter, places[parts, :2], box, colour, radius, hole=radius - 1.5)
        else:
            size = round(box.right()), round(box.bottom())
            paint_coverage(painter, coverage(line_dots(places[parts, :2], places[parts, 2:], size)[0], size), colour)
    painter.restore()


def paint_pin(painter: QPainter, pin: Pin, place: QPointF, theme: Theme) -> None:
    """It leaves the place itself bare, so that it hides no point there."""
    colour = colour_of(pin.colour, theme)
    if not pin.letter:
        arms = [QLineF(place + way * 3, place + way * 8) for way in _DIAGONALS]
        for ink, width in ((theme.view, 3.5), (colour, 2)):
            painter.setPen(QPen(QColor(ink), width))
            painter.drawLines(arms)
        return
    onward = QPointF(0, 1 if pin.hanging else -1)
    if (place + onward * (_STALK + 8)).y() < 0:  # it would be cut off
        onward = QPointF(-1, 0)
    head = place + onward * _STALK
    painter.setPen(QPen(QColor(colour), 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(place, 7, 7)
    painter.drawLine(place + onward * 7, head)
    badge = QRectF(head - QPointF(8, 8), QSizeF(16, 16))
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(badge.adjusted(1, 1, -1, -1), 2, 2)
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(QColor(DARK.view))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, pin.letter)
    painter.restore()


def paint_card(painter: QPainter, text: str, picture: QImage | None, at: QPointF, within: QRect, theme: Theme) -> None:
    """On whichever side of the pointer has more room."""
    wrap = Qt.TextFlag.TextWordWrap
    words = painter.fontMetrics().boundingRect(QRect(0, 0, _CARD_WIDTH, 0), wrap, text).size()
    shown = picture.deviceIndependentSize() if picture else QSizeF(0, 0)
    card = QRectF(0, 0, max(words.width(), shown.width()), words.height() + shown.height())
    card += QMarginsF(*[_CARD_PADDING] * 4)
    left = at.x() + 14 if at.x() < within.center().x() else at.x() - 14 - card.width()
    top = at.y() + 14 if at.y() < within.center().y() else at.y() - 14 - card.height()
    card.moveTo(max(min(left, within.right() - card.width()), 1), max(min(top, within.bottom() - card.height()), 1))
    painter.setPen(QColor(theme.muted))
    painter.setBrush(QColor(theme.view))
    painter.drawRoundedRect(card, 4, 4)
    inside = card - QMarginsF(*[_CARD_PADDING] * 4)
    if picture:
        painter.drawImage(QPointF(inside.center().x() - shown.width() / 2, inside.top()), picture)
    painter.setPen(QColor(theme.text))
    painter.drawText(inside.adjusted(0, shown.height(), 1, 1), wrap, text)


def _disc(painter: QPainter, centre: QPointF, radius: float, colour: str, rim: str) -> None:
    painter.setPen(QPen(QColor(rim), 1))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


def _flow(
    legend: Legend, metrics: QFontMetrics, width: int, theme: Theme
) -> Iterator[tuple[str, str | None, int, int]]:
    """The title and the entries, each with its colour, its left edge and its row."""
    left, row = _EDGE, 0
    for whole, colour in [*[(legend.title, None)] * bool(legend.title), *key_entries(legend, theme)]:
        text = metrics.elidedText(one_line(whole), Qt.TextElideMode.ElideMiddle, width - 2 * _EDGE - _SWATCH)
        needed = metrics.horizontalAdvance(text) + _SWATCH * bool(colour)
        if left > _EDGE and left + needed > width - _EDGE:
            left, row = _EDGE, row + 1
        yield text, colour, left, row
        left += needed + _EDGE
