"""The list of open trees, in which A and B are picked."""

import html

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPalette, QShortcut
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
)

from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted
from treeviewer.render.annotations import Text, side_badge
from treeviewer.render.stage import Role
from treeviewer.study.summary import description
from treeviewer.ui.painting import paint_marks
from treeviewer.ui.widgets import paragraph
from treeviewer.ui.workspace import Workspace

_HINT = "Click A or B beside a tree, or drag from one tree to another."
_ROW_HEIGHT = 26
_NAME_LEFT = 56
_Index = QModelIndex | QPersistentModelIndex


def badge_area(row: QRect, role: Role) -> QRect:
    return QRect(row.left() + 4 + 23 * (role is Role.B), row.top(), 23, row.height())


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: "TreeRows", workspace: Workspace) -> None:
        super().__init__(rows)
        self._rows, self._workspace = rows, workspace

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(120, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        workspace, tree, row, palette = (self._workspace, self._rows.trees[index.row()], option.rect, option.palette)
        muted = palette.color(QPalette.ColorRole.PlaceholderText)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            tint = QColor(palette.highlight().color())
            tint.setAlpha(80 if option.state & QStyle.StateFlag.State_Selected else 35)
            painter.fillRect(row, tint)
        painter.save()
        for role, picked in ((Role.A, workspace.a), (Role.B, workspace.b)):
            x, y = badge_area(row, role).left() + 2, row.top() + row.height() // 2
            if tree is picked:
                paint_marks(painter, side_badge(role, x, y))
            else:
                painter.setPen(palette.mid().color())
                painter.drawRect(x, y - 9, 17, 17)
                paint_marks(painter, [Text(x + 9, y, role.value, muted.name(), 11, anchor=0.5)])
        painter.restore()
        note = workspace.groups.get(tree, "interpolated" if tree.interpolated else "")
        words, metrics = row.adjusted(_NAME_LEFT, 0, -6, 0), option.fontMetrics
        if tree in workspace.groups and metrics.horizontalAdvance(f"{tree.name}  {note}") > words.width():
            note = ""  # the name matters more
        painter.setPen(muted)
        painter.drawText(words, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, note)
        room = words.width() - (metrics.horizontalAdvance(note) + 6 if note else 0)
        painter.setPen(palette.text().color())
        name = metrics.elidedText(tree.name, Qt.TextElideMode.ElideMiddle, room)
        painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)


class TreeRows(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.trees: list[Tree] = []
        self._workspace = workspace
        self._pressed: Tree | None = None
        self.setItemDelegate(_RowPainter(self, workspace))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        workspace.pair_changed.connect(self.viewport().update)

    @property
    def current(self) -> Tree | None:
        return self.trees[self.currentRow()] if self.selectedItems() else None

    def show_trees(self, trees: list[Tree]) -> None:
        if trees[: len(self.trees)] != self.trees:
            self.clear()
        self.trees = trees
        for tree in trees[self.count() :]:
            item = QListWidgetItem(tree.name, self)
            item.setToolTip(f"<b>{html.escape(tree.name)}</b><br>{html.escape(description(tree))}")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._tree_at(event) if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, released, self._pressed = self._pressed, self._tree_at(event), None
        if not (pressed and released):
            return
        point = event.position().toPoint()
        row = self.visualRect(self.indexAt(point))
        badges = [role for role in (Role.A, Role.B) if badge_area(row, role).contains(point)]
        if pressed is not released:
            self._workspace.set_pair(pressed, released)
        elif badges:
            self._workspace.pick(badges[0], released)
        else:
            self._browse_to(released)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.current
        if before and event.text().upper() in ("A", "B"):
            self._workspace.pick(Role(event.text().upper()), before)
            return
        super().keyPressEvent(event)
        if self.current and self.current is not before:
            self._browse_to(self.current)

    def _browse_to(self, tree: Tree) -> None:
        if tree is not self._workspace.a:
            self._workspace.pick(Role.B, tree)

    def _tree_at(self, event: QMouseEvent) -> Tree | None:
        index = self.indexAt(event.position().toPoint())
        return self.trees[index.row()] if index.isValid() else None


class TreeList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.search = QLineEdit(clearButtonEnabled=True)
        self.rows = TreeRows(workspace)
        self.hint = paragraph(style="muted")
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 2, 4, 8)
        for widget in (self.search, self.rows, self.hint):
            column.addWidget(widget)
        escape = QShortcut(Qt.Key.Key_Escape, self.search, context=Qt.ShortcutContext.WidgetShortcut)
        escape.activated.connect(self.search.clear)
        escape.activated.connect(self.rows.setFocus)
        self.search.textChanged.connect(self._refresh)
        workspace.trees_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        trees, wanted = self._workspace.trees, self.search.text().strip().casefold()
        self.rows.show_trees(trees)
        self.search.setPlaceholderText(f"Search {counted(len(trees), 'tree')}")
        for row, tree in enumerate(trees):
            self.rows.setRowHidden(row, wanted not in f"{tree.name} {self._workspace.groups.get(tree, '')}".casefold())
        found = not trees or not all(self.rows.isRowHidden(row) for row in range(len(trees)))
        self.hint.setText(_HINT if found else "No tree has that name. Esc clears the search.")
