"""The widget that shows a plot.

view = PlotView(theme)
view.show_plot(plot)
view.clicked.connect(pick)  # with the part's id
view.hovered.connect(light_up)  # with its id, or None
view.highlight([key])  # linked from elsewhere
view.dragged.connect(follow)  # with the id of a rule, and its value
view.set_theme(LIGHT)
"""

from collections.abc import Hashable, Iterable
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from treeviewer.render.plots.description import Image, Plot, Points
from treeviewer.render.plots.layout import Span, colour_of, corners, point_size, spans
from treeviewer.render.theme import DARK, Theme
from treeviewer.ui.plots.overlays import (
    Pin,
    key_height,
    paint_card,
    paint_highlight,
    paint_highlights,
    paint_key,
    paint_pin,
)
from treeviewer.ui.plots.rules import Rules
from treeviewer.ui.plots.stamps import paint_discs
from treeviewer.ui.plots.targets import Target, Targets, on_screen

if TYPE_CHECKING:
    from treeviewer.ui.plots.easel import Picture

_LEAST_DRAG = 8
_LEAST_STRAIGHTNESS = 0.75
_MOST_ZOOM = 1000


def load_drawing() -> None:
    """Call this in the job that makes a plot: importing pyqtgraph at the first paint would stall the window."""
    import_module("treeviewer.ui.plots.easel")


def set_up_drawing(widget: QWidget) -> None:
    """After `load_drawing`, and ahead of the first plot, so that the two waits do not add up."""
    from treeviewer.ui.plots.easel import Easel

    Easel.of(widget)


class PlotView(QWidget):
    """`shape` is its least height over its width; with room it grows to a square. Ctrl and the wheel zoom."""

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
        super().__init__()
        self.plot: Plot | None = None
        self.highlighted: frozenset[Hashable] = frozenset()
        self.pins: list[Pin] = []
        self.pointed_out: frozenset[Hashable] = frozenset()
        self.under_pointer: Target | None = None
        self.preview: QImage | None = None
        self.moving: Points | None = None
        self.rules = Rules(None)
        self._held: Hashable | None = None
        self._theme, self._shape, self._lasso = theme, shape, lasso
        self._drawn: tuple[object, Picture, Targets] | None = None
        self._backdrop: QPixmap | None = None
        self._whole = self._spans = ((0.0, 1.0), (0.0, 1.0))
        self._pointer = QPointF()
        self._stroke = QPolygonF()
        self.setMouseTracking(True)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_plot(self, plot: Plot | None) -> None:
        """The zoom stays if the plot covers the same ground as the last."""
        self.plot, self._drawn, self.rules = plot, None, Rules(plot)
        self._held = self._held if self._held in self.rules.by_id else None
        if plot and (whole := spans(plot)) != self._whole:
            self._whole = self._spans = whole
        self._hover(self._at(self._pointer) if self.under_pointer else None)
        self._limit_height()
        self.updateGeometry()

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._drawn = theme, None
        self.update()

    def highlight(self, ids: Iterable[Hashable]) -> None:
        self.highlighted, self._backdrop = frozenset(ids), None
        self.update()

    def point_out(self, ids: Iterable[Hashable]) -> None:
        """What the pointer is on elsewhere."""
        self.pointed_out = frozenset(ids)
        self.update()

    def pin(self, pins: Iterable[Pin]) -> None:
        """Quick enough for every frame of a motion."""
        self.pins = list(pins)
        self.update()

    def show_moving(self, points: Points | None) -> None:
        """Discs of one colour over the plot. Thousands are quick enough for every frame of a motion."""
        self.moving = points
        self.update()

    def move_rule(self, which: Hashable, value: float, label: str | None = None) -> None:
        """One with an id. Nothing else is drawn anew, and no signal is sent."""
        self.rules.move(which, value, label)
        self.update()

    def show_preview(self, picture: QImage | None) -> None:
        """In the card at the pointer, until that moves to another part."""
        self.preview = picture
        self.update()

    def place_of(self, which: Hashable) -> QPoint:
        picture, targets = self._draw()
        if which in self.rules.by_id:
            return self.rules.grip_of(which, picture.transform, picture.box).toPoint()
        return next(targets.having({which})).diagonal.center().toPoint()

    def heightForWidth(self, width: int) -> int:
        if not self.plot:
            return 0
        rows = min(len(self.plot.y.ticks or ()), 24) * (not self.plot.equal)
        line, title = self.fontMetrics().height() + 1, self.fontMetrics().horizontalAdvance(self.plot.y.title)
        plain = max(round(min(width, 620) * self._shape), (rows + 4) * line, min(title + 3 * line, width))
        return plain + key_height(self.plot.legend, self.fontMetrics(), width, self._theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.plot:
            return
        (picture, targets), theme = self._draw(), self._theme
        self._backdrop = self._backdrop or self._still_parts()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if moving := self.moving:
                centres, radius = on_screen(corners(moving)[:, :2], picture.transform), point_size(moving) / 2
                ink = colour_of(str(moving.colours), theme)
                paint_discs(painter, centres, picture.box, ink, radius)
            self.rules.paint(painter, picture.transform, picture.box, theme)
            for pin in self.pins:
                if picture.box.contains(place := picture.transform.map(QPointF(pin.x, pin.y))):
                    paint_pin(painter, pin, place, theme)
            if self._is_dragging():
                painter.setPen(QPen(QColor(theme.accent), 1.5))
                painter.setBrush(QColor(f"#30{theme.accent[1:]}"))
                painter.drawPolygon(self._stroke, Qt.FillRule.WindingFill)
            elif self.under_pointer:
                if self.under_pointer.id in self.pointed_out:  # what goes with it
                    paint_highlights(painter, targets, self.pointed_out, picture.box, theme.text)
                paint_highlight(painter, self.under_pointer, theme.text)
                if self.under_pointer.label:
                    paint_card(painter, self.under_pointer.label, self.preview, self._pointer, self.rect(), theme)
            else:
                paint_highlights(painter, targets, self.pointed_out, picture.box, theme.text)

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
        if not self.plot or not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
            return
        pivot, factor = self._draw()[0].transform.inverted()[0].map(event.position()), 0.998 ** event.angleDelta().y()
        self._spans = (
            _zoomed(self._spans[0], self._whole[0], pivot.x(), factor),
            _zoomed(self._spans[1], self._whole[1], pivot.y(), factor),
        )
        self._drawn = None
        self._hover(None)

    def _limit_height(self) -> None:
        self.setMaximumHeight(max(self.width(), self.heightForWidth(self.width())) if self.plot else 0)

    def _draw(self) -> tuple["Picture", Targets]:
        assert self.plot
        look = self.size(), self.devicePixelRatioF()
        if not self._drawn or self._drawn[0] != look:
            from treeviewer.ui.plots.easel import Easel

            key = QSize(0, key_height(self.plot.legend, self.fontMetrics(), self.width(), self._theme))
            picture = Easel.of(self).draw(
                self.plot, self._spans, (self.size() - key).expandedTo(QSize(60, 60)), self._theme
            )
            self._drawn, self._backdrop = (look, picture, Targets(self.plot, picture.transform)), None
        return self._drawn[1:]

    def _still_parts(self) -> QPixmap:
        """The picture, its legend and the highlights, which may be thousands."""
        assert self.plot
        (picture, targets), theme = self._draw(), self._theme
        backdrop = QPixmap(self.size() * self.devicePixelRatioF())
        backdrop.setDevicePixelRatio(self.devicePixelRatioF())
        backdrop.fill(QColor(theme.view))
        with QPainter(backdrop) as painter:
            painter.drawPixmap(0, 0, picture.pixels)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self.font())
            if self.plot.legend:
                top = round(picture.pixels.deviceIndependentSize().height())
                paint_key(painter, self.plot.legend, top, self.width(), theme)
            paint_highlights(painter, targets, self.highlighted, picture.box, theme.highlight)
        return backdrop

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


def _zoomed(span: Span, whole: Span, pivot: float, factor: float) -> Span:
    length = min(max((span[1] - span[0]) * factor, (whole[1] - whole[0]) / _MOST_ZOOM), whole[1] - whole[0])
    low = min(max(pivot - (pivot - span[0]) * length / (span[1] - span[0]), whole[0]), whole[1] - length)
    return low, low + length
