"""Tabs that are never cut short."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

_LOW_SCREEN, _PADDING = 500, 8


class TabRows(QFrame):
    """Buttons in as many rows as they need. On a low screen they leave their padding to the panel."""

    def __init__(self, buttons: list[QWidget]) -> None:
        super().__init__()
        self.setObjectName("modes")
        self._buttons = buttons
        for button in buttons:
            button.setParent(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        widths = {button: button.sizeHint().width() for button in self._buttons}
        height = self._buttons[0].sizeHint().height() + _PADDING * (self.screen().size().height() >= _LOW_SCREEN)
        rows = self._rows(widths, self.width())
        # The narrowest room that needs no further row evens the rows out.
        for room in range(sum(widths.values()) // len(rows), self.width(), 4):
            if len(even := self._rows(widths, room)) == len(rows):
                rows = even
                break
        for place, row in enumerate(rows):
            x, spare = 0.0, (self.width() - sum(widths[button] for button in row)) / len(row)
            for button in row:
                left, x = round(x), x + widths[button] + spare
                button.setGeometry(left, place * height, round(x) - left, height)
        self.setFixedHeight(len(rows) * height + 1)

    @staticmethod
    def _rows(widths: dict[QWidget, int], room: int) -> list[list[QWidget]]:
        rows: list[list[QWidget]] = []
        for button, width in widths.items():
            if not rows or sum(widths[other] for other in rows[-1]) + width > room:
                rows.append([])
            rows[-1].append(button)
        return rows
