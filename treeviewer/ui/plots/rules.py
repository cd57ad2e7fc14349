"""The rules that can be dragged. They are painted over the picture, so moving one redraws nothing else."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from treeviewer.render.plots.description import Plot, Rule
from treeviewer.render.plots.layout import Span, colour_of, rule_ends
from treeviewer.render.theme import Theme

_REACH, _GRIP = 6, 6


class Rules:
    """`seen` is the transform from the plot's units to the screen, and `box` is where the marks are."""

    def __init__(self, plot: Plot | None) -> None:
        marks = plot.marks if plot else ()
        self.by_id = {mark.id: mark for mark in marks if isinstance(mark, Rule) and mark.id is not None}

    def move(self, which: Hashable, value: float, label: str | None = None) -> None:
        if rule := self.by_id.get(which):
            kind = "x" if rule.x is not None else "y" if rule.y is not None else "gap"
            self.by_id[which] = replace(rule, **{kind: value}, label=rule.label if label is None else label)  # type: ignore[arg-type]

    def value_at(self, which: Hashable, place: QPointF, seen: QTransform, box: QRectF) -> float:
        inside = QPointF(min(max(place.x(), box.left()), box.right()), min(max(place.y(), box.top()), box.bottom()))
        rule, at = self.by_id[which], seen.inverted()[0].map(inside)
        return at.x() if rule.x is not None else at.y() if rule.y is not None else abs(at.y() - at.x())

    def at(self, place: QPointF, seen: QTransform, box: QRectF, *, grips_only: bool) -> Hashable | None:
        """The nearest within reach."""
        gaps = [
            (QLineF(line.center(), place).length() - _GRIP / 2 if grips_only else _gap(line, place), which)
            for which, rule in self.by_id.items()
            for line in _lines(rule, seen, box)
        ]
        gap, which = min(gaps, key=lambda found: found[0], default=(0, None))
        return which if gap <= _REACH else None

    def grip_of(self, which: Hashable, seen: QTransform, box: QRectF) -> QPointF:
        return next(_lines(self.by_id[which], seen, box)).center()

    def cursor(self, which: Hashable) -> Qt.CursorShape:
        rule, shapes = self.by_id[which], Qt.CursorShape
        return (
            shapes.SplitHCursor
            if rule.x is not None
            else shapes.SplitVCursor
            if rule.y is not None
            else shapes.SizeFDiagCursor
        )

    def paint(self, painter: QPainter, seen: QTransform, box: QRectF, theme: Theme) -> None:
        for rule in self.by_id.values():
            ink, lines = colour_of(rule.colour, theme), list(_lines(rule, seen, box))
            if rule.gap:
                _paint_band(painter, [side * rule.gap for side in rule.sides], seen, box, ink)
            for line in lines:
                painter.setPen(QPen(QColor(ink), 1.6, Qt.PenStyle.DashLine))
                painter.drawLine(line)
                painter.setPen(QPen(QColor(theme.view), 1.5))
                painter.setBrush(QColor(ink))
                painter.drawRoundedRect(QRectF(-_GRIP, -_GRIP, 2 * _GRIP, 2 * _GRIP).translated(line.center()), 2, 2)
            if lines and rule.label:
                words = QRectF(painter.fontMetrics().boundingRect(rule.label).adjusted(-3, 0, 3, 0))
                words.moveTopLeft(lines[0].center() + QPointF(_GRIP + 2, _GRIP))
                words.moveRight(min(words.right(), box.right()))
                words.moveBottom(min(words.bottom(), box.bottom()))
                painter.fillRect(words, QColor(f"#c8{theme.view[1:]}"))
                painter.setPen(QColor(ink))
                painter.drawText(words, Qt.AlignmentFlag.AlignCenter, rule.label)


def _spans(seen: QTransform, box: QRectF) -> tuple[Span, Span]:
    shown = seen.inverted()[0].mapRect(box)
    return (shown.left(), shown.right()), (shown.top(), shown.bottom())


def _lines(rule: Rule, seen: QTransform, box: QRectF) -> Iterator[QLineF]:
    return (seen.map(QLineF(*ends)) for ends in rule_ends(rule, _spans(seen, box)))


def _gap(line: QLineF, place: QPointF) -> float:
    share = QPointF.dotProduct(place - line.p1(), line.p2() - line.p1()) / max(line.length() ** 2, 1e-9)
    return QLineF(line.pointAt(min(max(share, 0), 1)), place).length()


def _paint_band(painter: QPainter, shifts: list[float], seen: QTransform, box: QRectF, ink: str) -> None:
    above, below = max(0, *shifts), min(0, *shifts)
    sides = zip(_spans(seen, box)[0] * 2, (above, above, below, below), strict=True)
    corners = [QPointF(x, x + shift) for x, shift in sides]
    painter.save()
    painter.setClipRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(f"#28{ink[1:]}"))
    painter.drawPolygon(seen.map(QPolygonF([corners[place] for place in (0, 1, 3, 2)])))
    painter.restore()
