"""The list of open trees, with its search and what it says of the cohort."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget

from treeviewer.model.wording import counted
from treeviewer.ui.tree_rows import TreeRows
from treeviewer.ui.widgets import action_button, having, paragraph
from treeviewer.ui.workspace import Mode, Workspace

_HINTS = {
    Mode.COMPARE: "Click A or B beside a tree to pick it. Ctrl-click selects several.",
    Mode.CHECK: "Click a tree to check it, or leaf through with the arrow keys.",
    Mode.QUALITY: "Double-click a tree to check it.",
    Mode.SEGMENT: "Click a tree from a grey image to segment that image again.",
}
_MENU = ("rename", "exclude", "include", "revert", "save_tree", "remove")


class TreeList(QWidget):
    def __init__(self, workspace: Workspace, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._filtered = workspace, False
        self.search = QLineEdit(clearButtonEnabled=True)
        self.rows = TreeRows(workspace)
        self.cohort, self.hint = paragraph(), paragraph(style="muted")
        self.table_button = having(action_button(actions["subjects"]), objectName="tool")
        self.menu = QMenu(self)
        self.menu.addActions([actions[name] for name in _MENU])
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 2, 4, 8)
        for widget in (self.search, self.rows, self.cohort, self.hint, self.table_button):
            column.addWidget(widget)
        escape = QShortcut(Qt.Key.Key_Escape, self.search, context=Qt.ShortcutContext.WidgetShortcut)
        escape.activated.connect(self.search.clear)
        escape.activated.connect(self.rows.setFocus)
        self.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.rows.customContextMenuRequested.connect(lambda point: self.menu.popup(self.rows.mapToGlobal(point)))
        self.search.textChanged.connect(self._refresh)
        workspace.replaced.connect(lambda: self.search.setText(""))  # unlike `clear`, this cannot be undone
        workspace.changed.connect(self._refresh)
        workspace.subjects_changed.connect(self._refresh)
        workspace.looked.connect(self._refresh_hint)
        workspace.selected.connect(self._refresh_hint)
        self._refresh()

    def _refresh(self) -> None:
        entries, wanted = self._workspace.study.entries, self.search.text().strip().casefold()
        self.rows.show_entries(entries)
        self.search.setPlaceholderText(f"Search {counted(len(entries), 'tree')}")
        for row, entry in enumerate(entries if wanted or self._filtered else ()):
            words = [entry.name, *self.rows.groups(entry), *self.rows.marks(entry)]
            self.rows.setRowHidden(row, wanted not in " ".join(words).casefold())
        self._filtered = bool(wanted)
        counts = {
            "excluded": sum(entry.exclusion is not None for entry in entries),
            "derived": sum(entry.derived and entry.exclusion is None for entry in entries),
        }
        others = "".join(f", {count:,} {kind}" for kind, count in counts.items() if count)
        self.cohort.setText(f"{len(entries) - sum(counts.values()):,} in the cohort{others}")
        self.cohort.setVisible(bool(others))
        self._refresh_hint()

    def _refresh_hint(self) -> None:
        found = not self.rows.count() or not all(map(self.rows.isRowHidden, range(self.rows.count())))
        count = len(self._workspace.selection)
        hint = (
            f"{counted(count, 'tree')} selected. Esc or a click ends that." if count else _HINTS[self._workspace.mode]
        )
        self.hint.setText(hint if found else "No tree has that name. Esc clears the search.")
