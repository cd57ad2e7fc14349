"""Small widgets that the window's parts share."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

_Widget = TypeVar("_Widget", bound=QWidget)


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
