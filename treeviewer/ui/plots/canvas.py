"""Drawing a plot in a widget: a picture that is kept, and over it whatever moves."""

from collections.abc import Hashable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from treeviewer.render.plots.description import Plot, Points
from treeviewer.render.plots.layout import Span, colour_of, corners, point_size, spans
from treeviewer.render.theme import Theme
from treeviewer.ui.plots.overlays import Pin, key_height, paint_highlights, paint_key, paint_pin
from treeviewer.ui.plots.rules import Rules
from treeviewer.ui.plots.stamps import paint_discs
from treeviewer.ui.plots.targets import Targets, on_screen

if TYPE_CHECKING:
    from treeviewer.ui.plots.easel import Picture

_MOST_ZOOM = 1000
_SLACK, _LEAST_IN_SIGHT = 48, 180


def load_drawing() -> None:
    """Call this in the job that makes a plot: importing pyqtgraph at the first paint would stall the window."""
    import_module("treeviewer.ui.plots.easel")


def set_up_drawing(widget: QWidget) -> None:
    """After `load_drawing`, and ahead of the first plot, so that the two waits do not add up."""
    from treeviewer.ui.plots.easel import Easel

    Easel.of(widget)


class PlotCanvas(QWidget):
    """`shape` is its least height over its width; with room it grows to a square."""

    def __init__(self, theme: Theme, shape: float) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.highlighted: frozenset[Hashable] = frozenset()
        self.pins: list[Pin] = []
        self.moving: Points | None = None
        self.rules = Rules(None)
        self._theme, self._shape = theme, shape
        self._drawn: tuple[object, Picture, Targets] | None = None
        self._backdrop: QPixmap | None = None
        self._whole = self._spans = ((0.0, 1.0), (0.0, 1.0))
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_plot(self, plot: Plot | None) -> None:
        """The zoom stays if the plot covers the same ground as the last."""
        self.plot, self._drawn, self.rules = plot, None, Rules(plot)
        if plot and (whole := spans(plot)) != self._whole:
            self._whole = self._spans = whole
        self._limit_height()
        self.updateGeometry()

    def zoom(self, about: QPointF, factor: float) -> None:
        pivot = self._draw()[0].transform.inverted()[0].map(about)
        self._spans = (
            _zoomed(self._spans[0], self._whole[0], pivot.x(), factor),
            _zoomed(self._spans[1], self._whole[1], pivot.y(), factor),
        )
        self._drawn = None
        self.update()

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._drawn = theme, None
        self.update()

    def highlight(self, ids: Iterable[Hashable]) -> None:
        self.highlighted, self._backdrop = frozenset(ids), None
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
        key = key_height(self.plot.legend, self.fontMetrics(), width, self._theme)
        shaped = round(min(width, 620) * (self.plot.shape or self._shape))
        if not self.plot.shape:  # in a low window, it can still be seen whole
            shaped = min(shaped, self._height_in_sight() - key)
        return key + max(shaped, (rows + 4) * line, min(title + 3 * line, width))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height(slack=_SLACK)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.plot:
            return
        picture, targets = self._draw()
        self._backdrop = self._backdrop or self._still_parts()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_over(painter, picture, targets)

    def _paint_over(self, painter: QPainter, picture: "Picture", targets: Targets) -> None:
        if moving := self.moving:
            centres, radius = on_screen(corners(moving)[:, :2], picture.transform), point_size(moving) / 2
            ink = colour_of(str(moving.colours), self._theme)
            paint_discs(painter, centres, picture.box, ink, radius)
        self.rules.paint(painter, picture.transform, picture.box, self._theme)
        for pin in self.pins:
            if picture.box.contains(place := picture.transform.map(QPointF(pin.x, pin.y))):
                paint_pin(painter, pin, place, self._theme)

    def _height_in_sight(self) -> int:
        around = self.parentWidget()
        while around and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        return max((around or self.screen().size()).height(), _LEAST_IN_SIGHT)

    def _limit_height(self, slack: int = 0) -> None:
        """Without slack, a scroll bar that comes and goes could resize it for ever."""
        square = self.width() if self.plot and not self.plot.shape else 0
        most = max(square, self.heightForWidth(self.width()))
        if not most <= self.maximumHeight() <= most + slack:
            self.setMaximumHeight(most)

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


def _zoomed(span: Span, whole: Span, pivot: float, factor: float) -> Span:
    length = min(max((span[1] - span[0]) * factor, (whole[1] - whole[0]) / _MOST_ZOOM), whole[1] - whole[0])
    low = min(max(pivot - (pivot - span[0]) * length / (span[1] - span[0]), whole[0]), whole[1] - length)
    return low, low + length
