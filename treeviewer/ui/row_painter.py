"""How a row of the list of trees is drawn."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from treeviewer.model.edits.frames import rename
from treeviewer.render.annotations import side_badge
from treeviewer.render.marks import Text
from treeviewer.render.stage import Role
from treeviewer.study.entry import Entry
from treeviewer.ui.painting import paint_marks
from treeviewer.ui.workspace import Mode, Workspace

if TYPE_CHECKING:
    from treeviewer.ui.tree_rows import TreeRows

DRAWN_MARK = "◌"
_ROW_HEIGHT = 26
_ENDING = 4  # letters, as in ".swc"
_Index = QModelIndex | QPersistentModelIndex


def badge_area(row: QRect, role: Role) -> QRect:
    return QRect(row.left() + 4 + 23 * (role is Role.B), row.top(), 23, row.height())


class RowPainter(QStyledItemDelegate):
    def __init__(self, rows: "TreeRows", workspace: Workspace) -> None:
        super().__init__(rows)
        self._rows, self._workspace = rows, workspace

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(120, _ROW_HEIGHT)

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: _Index
    ) -> bool:
        QToolTip.showText(event.globalPos(), self._rows.tip(self._rows.entries[index.row()]) if index.isValid() else "")
        return True

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: _Index) -> None:
        key, name = self._rows.entries[index.row()].key, editor.property("text")
        self._workspace.edit("Rename", lambda study: study.edited(key, rename, name))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        entry, row, palette = self._rows.entries[index.row()], option.rect, option.palette
        muted, comparing = palette.color(QPalette.ColorRole.PlaceholderText), self._workspace.mode is Mode.COMPARE
        selection = self._rows.selected_keys
        selected = entry.key in selection if selection else option.state & QStyle.StateFlag.State_Selected
        pointed = entry.key in self._workspace.under_pointer
        if selected or pointed:
            tint = QColor(palette.highlight().color())
            tint.setAlpha(80 if selected else 35)
            painter.fillRect(row, tint)
        painter.save()
        if pointed:
            painter.setPen(palette.highlight().color())
            painter.drawRect(row.adjusted(0, 0, -1, -1))
        if comparing:
            self._paint_badges(painter, entry, option)
        words, metrics = row.adjusted(56 if comparing else 8, 0, -6, 0), option.fontMetrics
        small = QFont(option.font)
        small.setPointSizeF(0.88 * small.pointSizeF())
        painter.setFont(small)
        marks, width_of = self._rows.marks(entry), painter.fontMetrics().horizontalAdvance
        notes = [*marks, *self._rows.groups(entry)]
        # A group as short as F or M always shows, or its absence would read as a missing value.
        spare = max(words.width() - metrics.horizontalAdvance(f"{entry.name}  "), words.width() // 6)
        while notes and width_of(", ".join(notes)) > spare:
            notes.pop()  # the name matters more than the group
        note = ", ".join(notes or marks[:1] or [DRAWN_MARK] * bool(entry.drawn_group))
        painter.setPen(muted)
        painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, note)
        room = words.width() - (width_of(note) + 6 if note else 0)
        painter.setFont(option.font)
        painter.setPen(palette.text().color() if entry.exclusion is None else muted)
        name = metrics.elidedText(entry.name, self._elision(index.row()), room)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
        painter.restore()

    def _elision(self, row: int) -> Qt.TextElideMode:
        """An ending that neighbours share tells nothing."""
        endings = [entry.name[-_ENDING:] for entry in self._rows.entries[max(row - 1, 0) : row + 2]]
        shared = endings.count(self._rows.entries[row].name[-_ENDING:]) > 1
        return Qt.TextElideMode.ElideRight if shared else Qt.TextElideMode.ElideMiddle

    def _paint_badges(self, painter: QPainter, entry: Entry, option: QStyleOptionViewItem) -> None:
        row, muted = option.rect, option.palette.color(QPalette.ColorRole.PlaceholderText)
        for role, key in zip((Role.A, Role.B), self._workspace.study.pair, strict=True):
            x, y = badge_area(row, role).left() + 2, row.top() + row.height() // 2
            if entry.key == key:
                paint_marks(painter, side_badge(role, x, y))
            else:
                painter.setPen(option.palette.mid().color())
                painter.drawRect(x, y - 9, 17, 17)
                paint_marks(painter, [Text(x + 9, y, role.value, muted.name(), 11, anchor=0.5)])
