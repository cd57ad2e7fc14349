"""Playing and scrubbing the morph."""

import time

from PySide6.QtCore import QObject, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QToolButton, QWidget

from treeviewer.render.annotations import end_badges
from treeviewer.render.marks import Box, Text, fitted
from treeviewer.study.pair import readout
from treeviewer.ui.painting import paint_marks
from treeviewer.ui.view_state import ViewState
from treeviewer.ui.widgets import action_button, having

_SECONDS_ONE_WAY = 4.0
_SECONDS_AT_EACH_END = 0.6
_TICK_MS = 25
_INSET, _GAPS = 30, 28
_SNAP_PIXELS = 4
_WIDTH_FOR_WORDS, _WIDTH_TO_SCRUB = 480, 160


class Player(QObject):
    """Plays there and back by the clock, so a slow machine drops frames and keeps the pace."""

    toggled = Signal()
    moved = Signal()
    """The user has started playing, or has chosen a time."""

    def __init__(self, state: ViewState) -> None:
        super().__init__(state)
        self.playing = False
        self._state = state
        self._position, self._direction, self._ticked_at = 0.0, 1, 0.0
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def set_playing(self, playing: bool) -> None:
        if playing == self.playing:
            return
        self.playing, self._position, self._ticked_at = playing, self._state.t, time.monotonic()
        if self._state.t in (0, 1):
            self._direction = -1 if self._state.t else 1
        if playing:
            self._timer.start()
            self.moved.emit()
        else:
            self._timer.stop()
        self.toggled.emit()

    def seek(self, t: float) -> None:
        self.set_playing(False)
        self._state.set_time(t)
        self.moved.emit()

    def seek_transition(self, direction: int) -> None:
        """Go to the next transition in this direction, or else to the end."""
        ahead = [t for t in transitions(self._state) if direction * (t - self._state.t) > 0]
        self.seek(min(ahead, default=1) if direction > 0 else max(ahead, default=0))

    def _tick(self) -> None:
        elapsed, self._ticked_at = time.monotonic() - self._ticked_at, time.monotonic()
        if not (self._state.stage and self._state.stage.path):
            return
        # The position runs a little past each end, which is the pause there.
        overrun = _SECONDS_AT_EACH_END / _SECONDS_ONE_WAY / 2
        self._position += self._direction * min(elapsed, 0.25) / _SECONDS_ONE_WAY
        if not -overrun < self._position < 1 + overrun:
            self._direction = 1 if self._position < 0 else -1
        self._state.set_time(self._position)


def transitions(state: ViewState) -> list[float]:
    return state.stage.path.transitions.tolist() if state.stage and state.stage.path else []


class Track(QWidget):
    def __init__(self, state: ViewState, player: Player) -> None:
        super().__init__()
        self._state, self._player = state, player
        self.setMinimumSize(96, 40)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setToolTip("Drag to scrub. Each triangle marks a topological transition, where forks rearrange.")
        state.changed.connect(self.update)
        state.time_changed.connect(self.update)

    def x_of(self, t: float) -> float:
        return _INSET + t * (self.width() - 2 * _INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        stage, theme, middle = self._state.stage, self._state.theme, self.height() / 2
        left, here, right = self.x_of(0), self.x_of(self._state.t), self.x_of(1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.4)
            bars = [
                Box(left, middle - 2, right - left, 4, theme.border),
                Box(left, middle - 2, here - left, 4, theme.accent),
            ]
            paint_marks(painter, [*bars, *end_badges(stage, 0, self.width(), middle)])
            if stage and stage.exhibit and stage.path:
                for anchor, name in enumerate(stage.exhibit.ends):
                    words = fitted(name, (right - left) / 2 - _INSET / 4, 11)
                    paint_marks(painter, [Text(self.x_of(anchor), middle + 14, words, theme.text, 11, anchor)])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.muted))
            for x in {round(self.x_of(t)) for t in transitions(self._state)}:
                painter.drawPolygon(
                    QPolygonF([QPointF(x, middle - 4), QPointF(x - 3.5, middle - 12), QPointF(x + 3.5, middle - 12)])
                )
            painter.setBrush(QColor(theme.text))
            painter.drawEllipse(QPointF(here, middle), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        near = [t for t in transitions(self._state) if abs(self.x_of(t) - x) <= _SNAP_PIXELS]
        self._player.seek(min(near, key=lambda t: abs(self.x_of(t) - x), default=self._time_at(x)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._player.seek(self._time_at(event.position().x()))

    def _time_at(self, x: float) -> float:
        return (x - self.x_of(0)) / (self.x_of(1) - self.x_of(0))


class Timeline(QWidget):
    def __init__(self, state: ViewState, player: Player, play: QAction, edit_path: QAction) -> None:
        super().__init__()
        self._state = state
        self.button = having(QToolButton(), iconSize=QSize(24, 24))
        self.button.setDefaultAction(play)
        self.edit_button = having(action_button(edit_path), objectName="tool", iconSize=QSize(16, 16))
        self.edit_button.setMinimumWidth(28)  # or its words would keep the window from growing narrow
        self.track = Track(state, player)
        self.result = having(
            QLabel(textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignCenter), objectName="result"
        )
        self.result.setMinimumWidth(130)
        self.result.setToolTip(
            "How far apart the trees are. = marks the distance itself, ≤ an upper bound, ≈ an estimate."
        )
        row = QHBoxLayout()
        row.addWidget(self.button)
        row.addWidget(self.track, 1)
        row.addSpacing(6)
        row.addWidget(self.edit_button)
        self._parts = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._parts.setContentsMargins(8, 4, 8, 4)
        self._parts.addLayout(row, 1)
        self._parts.addWidget(self.result)
        state.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """A distance that would be cut short, or leave little of the track, goes under it."""
        styles, roomy = Qt.ToolButtonStyle, self.width() >= _WIDTH_FOR_WORDS
        self.edit_button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly)
        needed = self.button.sizeHint().width() + _WIDTH_TO_SCRUB + self.result.sizeHint().width() + _GAPS
        needed += 0 if self.edit_button.isHidden() else self.edit_button.sizeHint().width() + 12
        ways = QBoxLayout.Direction
        self._parts.setDirection(ways.TopToBottom if self.result.text() and needed > self.width() else ways.LeftToRight)

    def _refresh(self) -> None:
        stage = self._state.stage
        if stage and stage.is_complete:
            self.edit_button.setVisible(stage.may_show_edits)
        self.track.setEnabled(bool(stage and stage.path))
        lines = readout(stage.path) if stage and stage.path and stage.is_pair else [stage.reading if stage else ""]
        self.result.setText("\n".join(lines))
        self._arrange()
