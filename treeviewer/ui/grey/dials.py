"""A threshold as a slider and a number."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from treeviewer.ui.grey.work import Work
from treeviewer.ui.widgets import NumberBox, having

_STOPS = 400
_WORDS = {
    "level": ("Level", "The outline of the mask: what is at least this strong."),
    "persistence": (
        "Must last",
        "A component that lasts less, from its peak down to where it meets an elder, is dropped.",
    ),
    "loops": ("Loops must last", "A narrow loop or cavity that lasts less is filled."),
    "saddle": ("Join down to", "A join between two pieces goes no lower."),
    "gap": ("Longest join", "Pieces that lie further apart stay apart."),
}


class Dial(QWidget):
    """The slider moves by squares, since the thresholds that matter lie near the noise."""

    def __init__(self, work: Work, name: str) -> None:
        super().__init__()
        self._work, self._name = work, name
        self.label, tip = _WORDS[name]
        self.slider = having(QSlider(Qt.Orientation.Horizontal), maximum=_STOPS, accessibleName=self.label)
        self.number = having(NumberBox(0, 1, 0), keyboardTracking=False, accessibleName=self.label)
        self.number.setFixedWidth(9 * self.fontMetrics().horizontalAdvance("0") + 14)
        self.setToolTip(tip)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.slider, 1)
        row.addWidget(self.number)
        self.slider.valueChanged.connect(lambda stop: work.set_threshold(name, self._value_at(stop)))
        self.number.valueChanged.connect(lambda value: work.set_threshold(name, value))
        work.changed.connect(self._refresh)
        self._refresh()

    def choose(self, value: float) -> None:
        self._work.set_threshold(self._name, self._rounded(value))

    @property
    def _span(self) -> tuple[float, float]:
        analysed = self._work.analysed
        assert analysed
        if self._name == "gap":
            image = analysed.analysis.image
            return 0, float((image.spacing * image.values.shape).max()) / 2
        low, high = analysed.span
        if self._name == "level":  # a volume's diagram ends above its background
            return analysed.floor, high
        return (low, high) if self._name == "saddle" else (0, high - low)

    @property
    def _length(self) -> float:
        return self._span[1] - self._span[0] or 1.0

    @property
    def _magnitude(self) -> int:
        return math.floor(math.log10(self._length))

    def _refresh(self) -> None:
        self.setEnabled(bool(thresholds := self._work.thresholds))
        if not thresholds:
            self.number.clear()
            return
        value, (low, high) = getattr(thresholds, self._name), self._span
        for field in (self.slider, self.number):
            field.blockSignals(True)
        if self._name == "gap" and self._work.opened:
            self.number.setSuffix(f" {self._work.opened.image.frame.unit}")
        self.number.setRange(min(low, value), max(high, value))
        self.number.setSingleStep(10 ** (self._magnitude - 2))
        self.number.setValue(round(value, 4 - self._magnitude))
        if value != self._value_at(self.slider.value()):  # near 0, several stops have one value
            self.slider.setValue(round(_STOPS * math.sqrt(max(value - low, 0) / self._length)))
        for field in (self.slider, self.number):
            field.blockSignals(False)

    def _value_at(self, stop: int) -> float:
        return self._rounded(self._span[0] + self._length * (stop / _STOPS) ** 2)

    def _rounded(self, value: float) -> float:
        """To no more digits than a drag can mean."""
        return min(max(round(value, 3 - self._magnitude), self._span[0]), self._span[1])
