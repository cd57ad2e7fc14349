"""Finding the controls in sight, and working one at random with the mouse and the keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

from tests.journeys.user import LEFT, NO_KEY
from treeviewer.ui.panels.options import TickMenu

RIGHT, NO_BUTTON = Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
_STANDARD = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
_HELD = (NO_KEY, NO_KEY, NO_KEY, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier)
_WORDS = ("", "a", "1", "Secret01", "flat", "ill", "RB1", "length > 3", "<b>&", "two words")


def controls_in(widget):
    """Qt's own kinds, and any widget of ours that takes the mouse. A button for an action is left to the table."""
    return [own for own in widget.findChildren(QWidget) if own.isVisible() and own.isEnabled() and _is_control(own)]


def _is_control(widget):
    if isinstance(widget, QScrollBar) or isinstance(widget.parent(), QAbstractSpinBox):
        return False
    if isinstance(widget, _STANDARD):
        return not (hasattr(widget, "defaultAction") and widget.defaultAction())
    return any("mousePressEvent" in vars(kind) for kind in type(widget).__mro__ if "treeviewer" in kind.__module__)


def work(control, user, random):
    """Returns what was done, in words."""
    name = f"{type(control).__name__} {control.accessibleName()}".strip()
    match control:
        case QAbstractButton() if hasattr(control, "menu") and control.menu():
            control.menu().popup(control.mapToGlobal(QPoint()))  # a click would not return until the menu closes
            return f"open the menu {control.text()}"
        case QAbstractButton():
            text = control.text()
            user.click(control, QPoint(min(8, control.width() // 2), control.height() // 2))
            return f"push {text}"
        case TickMenu():
            control.showPopup()
            return f"open {name}"
        case QComboBox():
            rows = [row for row in range(control.count()) if _is_enabled(control.model(), row)]
            text = control.itemText(random.choice(rows)) if rows else ""
            if rows:
                user.select(control, text)
            return f"choose {text!r} in {name}"
        case QAbstractSpinBox():
            control.stepBy(steps := random.choice((-100, -10, -1, -1, 1, 1, 3)))
            return f"step {name} by {steps}"
        case QLineEdit():
            control.setFocus()
            control.selectAll()
            QTest.keyClick(control, Qt.Key.Key_Backspace)
            QTest.keyClicks(control, text := random.choice(("", *_WORDS)))
            QTest.keyClick(control, random.choice((Qt.Key.Key_Return, Qt.Key.Key_Tab)))
            return f"type {text!r} in {name}"
        case QAbstractItemView():
            return f"{_point_at(control.viewport(), _on_a_row(control, random), user, random)} in {name}"
    return f"{_point_at(control, _anywhere(control.rect(), random), user, random)} in {name}"


def _is_enabled(model, row):
    return bool(model.flags(model.index(row, 0)) & Qt.ItemFlag.ItemIsEnabled)


def _anywhere(box, random):
    return box.topLeft() + QPoint(int(random.random() * box.width()), int(random.random() * box.height()))


def _on_a_row(view, random):
    for _ in range(5):
        if view.indexAt(point := _anywhere(view.viewport().rect(), random)).isValid():
            break
    return point


def _point_at(widget, point, user, random):
    gesture = random.choice(("click", "click", "click", "double-click", "right-click", "drag", "hover", "scroll"))
    match gesture:
        case "click":
            QTest.mouseClick(widget, LEFT, random.choice(_HELD), point)
        case "double-click":
            user.click(widget, point)
            if widget.isVisible():
                QTest.mouseDClick(widget, LEFT, NO_KEY, point)
                QTest.mouseRelease(widget, LEFT, NO_KEY, point)
        case "right-click":
            QTest.mouseClick(widget, RIGHT, NO_KEY, point)
            QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
        case "drag":
            user.drag(widget, point, _anywhere(widget.rect(), random))
        case "hover":
            place = QPointF(point)
            QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, place, place, *[NO_BUTTON] * 2, NO_KEY))
        case "scroll":
            user.scroll(widget, point, random.choice((-3, -1, 1, 3)))
    return f"{gesture} at {point.x()}, {point.y()}"
