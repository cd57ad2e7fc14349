"""The options of an analysis: their widgets, and their values, which the study's view keeps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu, QWidget

from treeviewer.ui.widgets import DropDown, NumberBox, escaped, having

Choices = Mapping[Any, str] | Iterable[str]
"""Words by value, or words that are their own values. A value is text, a number or None."""


class Rows(QWidget):
    """Labelled fields, which go under their labels in a narrow panel."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def set_shown(self, field: QWidget, shown: bool) -> None:
        self.form.setRowVisible(field, shown)
        self.setVisible(any(map(self.form.isRowVisible, range(self.form.rowCount()))))


class TickMenu(DropDown):
    """One line that lists what is ticked in its menu."""

    ticked_changed = Signal()

    def __init__(self, none: str) -> None:
        super().__init__()
        self.menu, self._none = QMenu(self), none
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.triggered.connect(self.ticked_changed)
        self.boxes: dict[Any, QAction] = {}

    @property
    def ticked(self) -> tuple[Any, ...]:
        return tuple(value for value, box in self.boxes.items() if box.isChecked())

    def offer(self, words: Mapping[Any, str]) -> None:
        if list(words) != list(self.boxes):
            self.menu.clear()
            self.boxes = {value: self.menu.addAction(escaped(word)) for value, word in words.items()}
            for value, box in self.boxes.items():
                box.setCheckable(True)
                box.setData(words[value])

    def tick(self, values: Sequence[Any]) -> None:
        for value, box in self.boxes.items():
            box.setChecked(value in values)
        self.fill({None: ", ".join(self.boxes[value].data() for value in self.ticked) or f"({self._none})"})

    def showPopup(self) -> None:
        self.menu.setMinimumWidth(self.width())
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class Options(QObject):
    """`options[name]` is the value.

    Each adder takes `display=True` for an option that only changes how the result is shown. An option is folded
    away, unless it is given `top=True` to stand above the result, or `inside` with `Rows` of the content.
    """

    changed = Signal()

    def __init__(self, parent: QWidget, chosen: Callable[[], dict[str, Any]]) -> None:
        super().__init__(parent)
        self.top, self.folded = Rows(parent), Rows(parent)
        self.fields: dict[str, QWidget] = {}
        self._chosen = chosen
        self._rows: dict[str, Rows] = {}
        self._defaults: dict[str, Any] = {}
        self._of_display: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        match self.fields[name]:
            case TickMenu() as ticks:
                return ticks.ticked
            case DropDown() as box:
                return box.currentData()
            case NumberBox() as number:
                return type(self._defaults[name])(number.value())
            case QLineEdit() as line:
                return line.text().strip()
            case switch:
                return switch.property("checked")

    @property
    def of_analysis(self) -> dict[str, Any]:
        return {name: self[name] for name in self.fields if name not in self._of_display}

    def add_choice(self, name: str, label: str, choices: Choices = (), default: Any = None, **how: Any) -> None:
        self._add(name, label, box := DropDown(), default, **how)
        box.activated.connect(partial(self._take, name))
        self.offer(name, choices, default)

    def add_ticks(self, name: str, label: str, none: str = "nothing", **how: Any) -> None:
        """Any number of what is offered. The value is a tuple."""
        self._add(name, label, ticks := TickMenu(none), (), **how)
        ticks.ticked_changed.connect(partial(self._take, name))

    def add_switch(self, name: str, label: str, default: bool = False, **how: Any) -> None:
        self._add(name, "", box := QCheckBox(label), default, **how)
        box.clicked.connect(partial(self._take, name))

    def add_number(self, name: str, label: str, least: float, most: float, default: float, **how: Any) -> None:
        """The value is of the default's type."""
        box = having(NumberBox(least, most, default), keyboardTracking=False, focusPolicy=Qt.FocusPolicy.StrongFocus)
        box.setDecimals(0 if isinstance(default, int) else box.decimals())
        self._add(name, label, box, default, **how)
        box.valueChanged.connect(partial(self._take, name))

    def add_text(self, name: str, label: str, example: str, **how: Any) -> None:
        self._add(name, label, line := having(QLineEdit(), placeholderText=example, maxLength=200), "", **how)
        line.editingFinished.connect(partial(self._take, name))

    def offer(self, name: str, choices: Choices, default: Any = None) -> None:
        """Fill a choice or ticks. The user's choice holds where it is on offer; else the default, else the first."""
        field, self._defaults[name] = self.fields[name], default
        assert isinstance(field, DropDown)
        words = choices if isinstance(choices, Mapping) else {word: word for word in choices}
        (field.offer if isinstance(field, TickMenu) else field.fill)(words)
        self.set_shown(name, bool(words))
        self._recall(name)

    def set_shown(self, name: str, shown: bool) -> None:
        self._rows[name].set_shown(self.fields[name], shown)

    def choose(self, name: str, value: Any) -> None:
        """As if the user had."""
        self._chosen()[name] = value
        self._recall(name)
        self.changed.emit()

    def recall(self) -> None:
        for name in self.fields:
            self._recall(name)

    def _add(
        self,
        name: str,
        label: str,
        field: QWidget,
        default: Any,
        *,
        tip: str = "",
        top: bool = False,
        display: bool = False,
        inside: Rows | None = None,
    ) -> None:
        self.fields[name], self._defaults[name] = having(field, toolTip=tip, accessibleName=label), default
        self._of_display |= {name} if display else set()
        self._rows[name] = inside or (self.top if top else self.folded)
        form = self._rows[name].form
        form.addRow(label, field) if label else form.addRow(field)
        self.set_shown(name, True)
        self._recall(name)

    def _take(self, name: str, *_: object) -> None:
        self.choose(name, self[name])

    def _recall(self, name: str) -> None:
        field, default = self.fields[name], self._defaults[name]
        value = self._chosen().get(name, default)
        field.blockSignals(True)
        match field:
            case TickMenu():
                field.tick(value if isinstance(value, list | tuple) else default or ())
            case DropDown():
                field.select(value, default)
            case NumberBox():
                fits = isinstance(value, int | float) and field.minimum() <= value <= field.maximum()
                field.setValue(value if fits else default)
            case QLineEdit():
                field.setText(value if isinstance(value, str) else default)
            case _:
                field.setProperty("checked", value if isinstance(value, bool) else default)
        field.blockSignals(False)
