"""Drawing annotations with Qt."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from treeviewer.render.annotations import Box, Line, Mark, Text


def paint_marks(painter: QPainter, marks: Iterable[Mark]) -> None:
    font = painter.font()
    for mark in marks:
        match mark:
            case Box(x, y, width, height, colour):
                painter.fillRect(QRectF(x, y, width, height), QColor(colour))
            case Line(start, end, colour, width):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLine(QPointF(*start), QPointF(*end))
            case Text(x, y, text, colour, size, anchor):
                font.setPixelSize(size)
                painter.setFont(font)
                painter.setPen(QColor(colour))
                metrics = QFontMetricsF(font)
                painter.drawText(
                    QPointF(x - anchor * metrics.horizontalAdvance(text), y + metrics.capHeight() / 2), text
                )
