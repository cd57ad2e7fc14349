"""A plot that answers to the pointer.

view = PlotView(theme)
view.show_plot(plot)
view.clicked.connect(pick)  # with the part's id
view.hovered.connect(light_up)  # with its id, or None
view.highlight([key])  # linked from elsewhere
view.dragged.connect(follow)  # with the id of a rule, and its value
view.set_theme(LIGHT)
"""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QWheelEvent,
)

from treeviewer.render.plots.description import Image, Plot
from treeviewer.render.theme import DARK, Theme
from treeviewer.ui.plots.canvas import PlotCanvas
from treeviewer.ui.plots.overlays import (
    paint_card,
    paint_highlight,
    paint_highlights,
)
from treeviewer.ui.plots.targets import Target, Targets

if TYPE_CHECKING:
    from treeviewer.ui.plots.easel import Picture

_LEAST_DRAG = 8
_LEAST_STRAIGHTNESS = 0.75


class PlotView(PlotCanvas):
    """Ctrl and the wheel zoom."""

    hovered = Signal(object)
    clicked = Signal(object)
    right_clicked = Signal(object)
    """Or clicked with Shift or Ctrl held."""
    missed = Signal()
    """A click on nothing."""
    joined = Signal(object, object)
    """The ids at the two ends of a straight drag, if `lasso` is on."""
    lassoed = Signal(object)
    """The ids of the points that a drag went round, if `lasso` is on."""
    dragged = Signal(object, float)
    """The id of a rule, and where it is now."""
    dropped = Signal(object, float)
    """The same, when it is let go."""

    def __init__(self, theme: Theme = DARK, *, shape: float = 0.62, lasso: bool = False) -> None:
        super().__init__(theme, shape)
        self.pointed_out: frozenset[Hashable] = frozenset()
        self.under_pointer: Target | None = None
        self.preview: QImage | None = None
        self._held: Hashable | None = None
        self._lasso, self._pointer, self._stroke = lasso, QPointF(), QPolygonF()
        self.setMouseTracking(True)

    def show_plot(self, plot: Plot | None) -> None:
        super().show_plot(plot)
        self._held = self._held if self._held in self.rules.by_id else None
        self._hover(self._at(self._pointer) if self.under_pointer else None)

    def point_out(self, ids: Iterable[Hashable]) -> None:
        """What the pointer is on elsewhere."""
        self.pointed_out = frozenset(ids)
        self.update()

    def show_preview(self, picture: QImage | None) -> None:
        """In the card at the pointer, until that moves to another part."""
        self.preview = picture
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._rule_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        self._pointer, self._stroke = event.position(), QPolygonF([event.position()])
        if self._held is not None and self.under_pointer:
            self._hover(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._held is not None:
            self.dragged.emit(self._held, self._drag_rule(self._held))
            return
        if self._lasso and event.buttons() & Qt.MouseButton.LeftButton:
            self._stroke.append(event.position())
        rule = None if event.buttons() else self._rule_at(self._pointer)
        self._hover(None if self._is_dragging() or rule is not None else self._at(self._pointer))
        if rule is not None:
            self.setCursor(self.rules.cursor(rule))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, stroke, self._stroke = self._is_dragging(), self._stroke, QPolygonF()
        held, self._held = self._held, None
        self.update()
        if held is not None:
            if self._pointer != stroke.first():
                self.dropped.emit(held, self._drag_rule(held))
        elif dragged and _is_straight(stroke):
            start, end = self._at(stroke.first()), self._at(event.position())
            if start and end and start.id != end.id:
                self.joined.emit(start.id, end.id)
            elif end:
                self.clicked.emit(end.id)
        elif dragged and self.plot:
            self.lassoed.emit(self._draw()[1].inside(stroke))
        elif (target := self._at(event.position())) and target.id is not None:
            plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
            (self.clicked if plain else self.right_clicked).emit(target.id)
        else:
            self.missed.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.plot and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(event.position(), 0.998 ** event.angleDelta().y())
            self._hover(None)
        else:
            event.ignore()

    def _paint_over(self, painter: QPainter, picture: "Picture", targets: Targets) -> None:
        super()._paint_over(painter, picture, targets)
        theme, target = self._theme, self.under_pointer
        if self._is_dragging():
            painter.setPen(QPen(QColor(theme.accent), 1.5))
            painter.setBrush(QColor(f"#30{theme.accent[1:]}"))
            painter.drawPolygon(self._stroke, Qt.FillRule.WindingFill)
            return
        if not target or target.id in self.pointed_out:  # what goes with it
            paint_highlights(painter, targets, self.pointed_out, picture.box, theme.text)
        if target:
            paint_highlight(painter, target, theme.text)
            if target.label:
                paint_card(painter, target.label, self.preview, self._pointer, self.rect(), theme)

    def _at(self, place: QPointF) -> Target | None:
        if not self.plot:
            return None
        picture, targets = self._draw()
        return targets.at(place) if picture.box.adjusted(-4, -4, 4, 4).contains(place) else None

    def _rule_at(self, place: QPointF) -> Hashable | None:
        """Among parts that can be pointed at, a rule is held by its grip alone."""
        if not self.rules.by_id:
            return None
        picture, target = self._draw()[0], self._at(place)
        crowded = target is not None and not isinstance(target.mark, Image)
        return self.rules.at(place, picture.transform, picture.box, grips_only=crowded)

    def _drag_rule(self, which: Hashable) -> float:
        picture = self._draw()[0]
        self.move_rule(which, value := self.rules.value_at(which, self._pointer, picture.transform, picture.box))
        return value

    def _is_dragging(self) -> bool:
        reach = self._stroke.boundingRect()
        return max(reach.width(), reach.height()) > _LEAST_DRAG

    def _hover(self, target: Target | None) -> None:
        before, now = (own.id if own else None for own in (self.under_pointer, target))
        self.under_pointer = target
        self.setCursor(Qt.CursorShape.ArrowCursor if now is None else Qt.CursorShape.PointingHandCursor)
        if now != before:
            self.preview = None
            self.hovered.emit(now)
        self.update()


def _is_straight(stroke: QPolygonF) -> bool:
    length = sum(QLineF(*step).length() for step in pairwise(stroke.toList()))
    return QLineF(stroke.first(), stroke.last()).length() > _LEAST_STRAIGHTNESS * length
