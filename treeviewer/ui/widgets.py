"""Small widgets that the window's parts share."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QLocale, QSize, Qt
from PySide6.QtGui import QAction, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

_Widget = TypeVar("_Widget", bound=QWidget)
_COMBO_BOX = QStyle.ComplexControl.CC_ComboBox


def having(widget: _Widget, **properties: object) -> _Widget:
    """Set Qt properties in passing. A constructor would take them too, but its stub omits inherited ones."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def paragraph(text: str = "", style: str = "") -> QLabel:
    """Wrapped, selectable text that is never taken for markup and never widens its panel."""
    label = having(QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText), objectName=style)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label


def breakable(text: str) -> str:
    """A long name has no spaces to wrap at."""
    return re.sub(r"\S{20,}", lambda word: re.sub(r"([^_.]{1,14}[_.]?)", "\\1\u200b", word[0]), text)


def escaped(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def action_button(action: QAction) -> QToolButton:
    """With its words. A click leaves the keys with the view."""
    button = having(QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus, iconSize=QSize(22, 16))
    button.setDefaultAction(action)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class SideBySide(QWidget):
    """Where they do not fit so, one stands over the other."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._widgets, self._box = list[QWidget](), QHBoxLayout(self)
        self._box.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.add(widget)

    def add(self, widget: QWidget) -> None:
        self._widgets.append(widget)
        self._box.addWidget(widget, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(
            widget.sizeHint().width() + self._box.spacing() for widget in self._widgets if not widget.isHidden()
        )
        ways = QHBoxLayout.Direction
        self._box.setDirection(ways.TopToBottom if needed > self.width() else ways.LeftToRight)


class DropDown(QComboBox):
    """Its words never widen its panel, and the wheel scrolls past it."""

    def __init__(self, letters: int = 12) -> None:
        super().__init__()
        self._words: list[tuple[Any, str]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def fill(self, words: Mapping[Any, str]) -> None:
        if list(words.items()) != self._words:
            self._words = list(words.items())
            self.clear()
            for value, word in self._words:
                self.addItem(word, value)

    def select(self, *values: object) -> None:
        """The first of these that it has, or else its first."""
        own = [value for value, _ in self._words]
        self.setCurrentIndex(next((own.index(value) for value in values if value in own), 0))

    @property
    def shown_text(self) -> str:
        """Qt would cut a long one through a letter, with no sign that there is more."""
        self.initStyleOption(option := QStyleOptionComboBox())
        field = self.style().subControlRect(_COMBO_BOX, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        return self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideRight, field.width() - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.initStyleOption(option := QStyleOptionComboBox())
        option.currentText = self.shown_text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(_COMBO_BOX, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice(headings: Sequence[str], chosen: str | None, none: str | None = None) -> QComboBox:
    """Its data is a heading, or None for the entry worded `none`."""
    box = DropDown(18)
    box.fill({**({None: f"({none})"} if none else {}), **{heading: heading for heading in headings}})
    box.select(chosen)
    return box


class NumberBox(QDoubleSpinBox):
    """It shows no needless zeros, and takes a decimal point or comma in any locale."""

    def __init__(self, least: float, most: float, value: float, suffix: str = "") -> None:
        super().__init__(decimals=9, suffix=suffix)
        self.setLocale(QLocale.c())
        self.setRange(least, most)
        self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.9f}".rstrip("0").rstrip(".")

    def validate(self, text: str, position: int) -> Any:
        return super().validate(text.replace(",", "."), position)


class TickList(QListWidget):
    def __init__(self, texts: Mapping[str, str], ticked: Collection[str] = ()) -> None:
        super().__init__()
        self._keys = list(texts)
        self.setFixedHeight(8 * self.fontMetrics().lineSpacing())
        for key, text in texts.items():
            item = QListWidgetItem(text, self)
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)

    @property
    def ticked(self) -> list[str]:
        return [key for row, key in enumerate(self._keys) if self.item(row).checkState() is Qt.CheckState.Checked]


class Panel(QScrollArea):
    """A column that scrolls. In a narrow window its text wraps, and does not run out of sight."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidget(page := having(QWidget(), minimumWidth=1))
        self.column = QVBoxLayout(page)
        self.column.setContentsMargins(6, 2, 10, 8)


class Fold(QWidget):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, *contents: QWidget, is_open: bool = False) -> None:
        super().__init__()
        self.heading = having(QToolButton(), text=title, objectName="fold", checkable=True, checked=is_open)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._body = QWidget()
        inside = QVBoxLayout(self._body)
        inside.setContentsMargins(4, 0, 0, 4)
        for widget in contents:
            inside.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.heading)
        column.addWidget(self._body)
        self.heading.toggled.connect(self._set_open)
        self._set_open(is_open)

    def _set_open(self, is_open: bool) -> None:
        self.heading.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self._body.setVisible(is_open)


def fitting_screen(window: QWidget, wanted: QSize) -> QSize:
    """It leaves room for a title bar and a frame, whose size is not known until the window shows."""
    return (window.screen().availableSize() - QSize(8, 40)).boundedTo(wanted)
