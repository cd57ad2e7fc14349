"""The rows of the list of trees: what each says, and what a click or a key does to it."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QListWidget,
    QListWidgetItem,
)

from treeviewer.render.stage import Role
from treeviewer.study.entry import Entry
from treeviewer.study.summary import description
from treeviewer.ui.row_painter import DRAWN_MARK, RowPainter, badge_area
from treeviewer.ui.workspace import Mode, Workspace

_SCROLL_AFTER_MS = 400
_CONTROL, _SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


class TreeRows(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.entries: tuple[Entry, ...] = ()
        self.selected_keys: frozenset[str] = frozenset()
        self._workspace = workspace
        self._pressed: Entry | None = None
        self.setItemDelegate(RowPainter(self, workspace))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        workspace.looked.connect(self._select_current)
        workspace.subjects_changed.connect(self.viewport().update)
        workspace.selected.connect(self._follow_selection)
        workspace.replaced.connect(self._follow_selection)
        # The list follows a pointer that rests on a plot, and not one that only passes over it.
        self._rest = QTimer(self, singleShot=True, interval=_SCROLL_AFTER_MS)
        self._rest.timeout.connect(self._scroll_to_pointed)
        workspace.pointed.connect(self._rest.start)
        workspace.pointed.connect(self.viewport().update)

    def show_entries(self, entries: tuple[Entry, ...]) -> None:
        """The rows are reused, so that the list stays where it was scrolled to."""
        before, self.entries = self.entries, entries
        if len(entries) < len(before):
            self.model().removeRows(len(entries), len(before) - len(entries))
        for row, entry in enumerate(() if entries is before else entries):
            if row >= len(before):
                item = QListWidgetItem(entry.name, self)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            elif entry is not before[row] and entry.name != before[row].name:
                self.item(row).setText(entry.name)

    def marks(self, entry: Entry) -> list[str]:
        applies = {"excluded": entry.exclusion is not None, "derived": entry.derived, "edited": entry.edited}
        return [mark for mark, holds in applies.items() if holds]

    def groups(self, entry: Entry) -> list[str]:
        """The drawn one, then that of the subject table."""
        return [
            *filter(None, [entry.drawn_group and f"{DRAWN_MARK} {entry.drawn_group}", self._workspace.group_of(entry)])
        ]

    def tip(self, entry: Entry) -> str:
        lines = [description(entry.tree), ", ".join([*self.groups(entry), *self.marks(entry)])]
        return f"<b>{html.escape(entry.name)}</b><br>" + "<br>".join(
            html.escape(line) for line in (*lines, entry.exclusion) if line
        )

    def rename(self) -> None:
        for dock in self.window().findChildren(QDockWidget):
            dock.setVisible(dock.isVisible() or dock.isAncestorOf(self))
        self.setFocus()
        if self.state() is not self.State.EditingState:
            self.editItem(self.currentItem())

    def remove(self) -> None:
        workspace, row = self._workspace, self.currentRow()
        if chosen := workspace.chosen:
            rest = workspace.study.removed(*(entry.key for entry in chosen))
            workspace.do("Remove tree" + "s" * (len(chosen) > 1), rest)
            workspace.look_at(rest.entries[min(row, len(rest.entries) - 1)].key if rest.entries else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace, entry, left = self._workspace, self._entry_at(event), event.button() == Qt.MouseButton.LeftButton
        self._pressed = None
        if entry and left and event.modifiers() & _CONTROL:
            workspace.select({own.key for own in workspace.chosen} ^ {entry.key})
        elif entry and left and event.modifiers() & _SHIFT:
            self._select_range(self.currentRow(), self.entries.index(entry))
        else:
            super().mousePressEvent(event)
            if entry and not self._badge_at(event) and (left or entry.key not in workspace.selection):
                workspace.select(())
            if entry:
                workspace.look_at(entry.key)
            self._pressed = entry if left else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._workspace.point_at((entry := self._entry_at(event)) and entry.key)

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.point_at()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, released, self._pressed = self._pressed, self._entry_at(event), None
        if not (pressed and released and pressed.key in self._workspace.study):
            self._select_current()
        elif self._workspace.mode is Mode.COMPARE and pressed.key != released.key:
            self._workspace.set_pair(pressed.key, released.key)
        elif badge := self._badge_at(event):
            self._workspace.pick(released.key, as_b=badge is Role.B)
        else:
            self._workspace.browse_to(released.key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() & (_CONTROL | _SHIFT):
            self.mousePressEvent(event)
        elif (entry := self._entry_at(event)) and not self._badge_at(event):
            self._workspace.look_at(entry.key, Mode.CHECK)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        workspace, before, letter = self._workspace, self.currentRow(), event.text().upper()
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_range(0, self.count() - 1)
        elif event.key() == Qt.Key.Key_Escape:
            workspace.select(())
        elif before >= 0 and letter in ("A", "B") and workspace.mode is Mode.COMPARE:
            workspace.pick(self.entries[before].key, as_b=letter == "B")
        else:
            super().keyPressEvent(event)
        if (row := self.currentRow()) in (before, -1):
            return
        if event.modifiers() & _SHIFT and not letter:
            self._select_range(before, row, workspace.selection)
            workspace.look_at(self.entries[row].key)
        else:
            workspace.select(())
            workspace.browse_to(self.entries[row].key)

    def _select_range(self, first: int, last: int, also: Iterable[str] = ()) -> None:
        """Without the rows that the search hides."""
        rows = range(min(first, last), max(first, last) + 1) if self.entries else ()
        self._workspace.select([*also, *(self.entries[row].key for row in rows if not self.isRowHidden(row))])

    def _follow_selection(self) -> None:
        self.selected_keys = frozenset(self._workspace.selection)
        self.viewport().update()

    def _select_current(self) -> None:
        if current := self._workspace.current:
            self.setCurrentRow(next(row for row, entry in enumerate(self.entries) if entry.key == current.key))
        self.viewport().update()

    def _scroll_to_pointed(self) -> None:
        if len(keys := self._workspace.under_pointer) == 1 and not self.underMouse():
            for row in (row for row, entry in enumerate(self.entries) if entry.key in keys):
                self.scrollToItem(self.item(row))

    def _entry_at(self, event: QMouseEvent) -> Entry | None:
        index = self.indexAt(event.position().toPoint())
        return self.entries[index.row()] if index.isValid() else None

    def _badge_at(self, event: QMouseEvent) -> Role | None:
        point = event.position().toPoint()
        row, roles = self.visualRect(self.indexAt(point)), (Role.A, Role.B) * (self._workspace.mode is Mode.COMPARE)
        return next((role for role in roles if badge_area(row, role).contains(point)), None)
