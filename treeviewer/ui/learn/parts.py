"""Words and buttons that grow with the window."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAction, QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from treeviewer.render.plots.layout import colour_of
from treeviewer.render.theme import DARK, Theme
from treeviewer.ui.widgets import having


class Words(QWidget):
    """Plain text in a box that it never changes. What would not fit is set smaller."""

    def __init__(self, pixels: int, ink: str = "text", *, bold: bool = False, right: bool = False) -> None:
        super().__init__()
        self.text, self.ink, self.zoom, self.theme = "", ink, 1.0, DARK
        self._pixels, self._bold = pixels, bold
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        self._flags = (side | Qt.AlignmentFlag.AlignVCenter).value | Qt.TextFlag.TextWordWrap.value

    def say(self, text: str, ink: str = "") -> None:
        if (text, ink or self.ink) != (self.text, self.ink):
            self.text, self.ink = text, ink or self.ink
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        font = self.font()
        font.setBold(self._bold)
        least = 5 if self.devicePixelRatioF() >= 2 else 7
        for pixels in range(max(round(self._pixels * self.zoom), 7), least - 1, -1):
            font.setPixelSize(pixels)
            needed = QFontMetrics(font).boundingRect(QRect(0, 0, self.width(), 0), self._flags, self.text)
            if needed.height() <= self.height() and needed.width() <= self.width():
                break
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(colour_of(self.ink, self.theme)))
            painter.drawText(self.rect(), self._flags, self.text)


def button(does: QAction | Callable[[], object], text: str = "") -> QToolButton:
    """It never takes the focus, so that a clicker's keys always mean the same."""
    made = having(QToolButton(), objectName="lesson", focusPolicy=Qt.FocusPolicy.NoFocus, text=text)
    if isinstance(does, QAction):
        made.setDefaultAction(does)
    else:
        made.clicked.connect(lambda: does())
    return made


def style_sheet(theme: Theme, zoom: float) -> str:
    """It leaves the application's palette alone, which the main window shares."""

    def px(size: float) -> str:
        return f"{max(round(size * zoom), 1)}px"

    knob = 2 * max(round(15 * zoom), 5)
    return f"""
        QWidget#lessons {{ background: {theme.view}; }}
        QWidget#blank {{ background: black; }}
        QToolButton#lesson {{ color: {theme.text}; background: {theme.panel}; border: 1px solid {theme.border}; }}
        QToolButton#lesson {{ border-radius: {px(8)}; padding: {px(6)} {px(14)}; font-size: {px(22)}; }}
        QToolButton#lesson:hover {{ background: {theme.border}; }}
        QToolButton#lesson:disabled {{ color: {theme.border}; }}
        QToolButton#lesson::menu-indicator {{ image: none; }}
        QMenu#lessons {{ color: {theme.text}; background: {theme.raised}; border: 1px solid {theme.border}; }}
        QMenu#lessons {{ font-size: {px(24)}; }}
        QMenu#lessons::item {{ padding: {px(7)} {px(24)}; }}
        QMenu#lessons::item:selected {{ color: white; background: {theme.accent}; }}
        QLabel#dial {{ color: {theme.text}; font-size: {px(23)}; }}
        QSlider#dial {{ min-height: {knob}px; }}
        QSlider#dial::groove {{ height: 8px; border-radius: 4px; background: {theme.border}; }}
        QSlider#dial::sub-page {{ border-radius: 4px; background: {theme.accent}; }}
        QSlider#dial::handle {{ width: {knob}px; margin: {4 - knob // 2}px 0; border-radius: {knob // 2}px; }}
        QSlider#dial::handle {{ background: {theme.text}; }}
    """
