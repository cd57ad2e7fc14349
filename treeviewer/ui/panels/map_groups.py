"""The groups that are drawn on the map: naming, renaming and removing them."""

from collections.abc import Sequence
from itertools import count

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLineEdit, QPushButton, QWidget

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.wording import counted
from treeviewer.study.study import LONGEST_GROUP_NAME
from treeviewer.ui.dialogs import Form
from treeviewer.ui.widgets import DropDown, having
from treeviewer.ui.workspace import Workspace


class DrawnGroups(QWidget):
    """A row that is shown while there are any."""

    made = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.chosen = workspace, DropDown(8)
        rename, remove = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus) for text in ("Rename…", "Remove")
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (QLabel("Drawn"), self.chosen, rename, remove):
            row.addWidget(widget, widget is self.chosen)
        self.chosen.activated.connect(lambda: workspace.select(self._members()))
        rename.clicked.connect(lambda: self._name(self._members(), self.chosen.currentData(), "Rename group"))
        remove.clicked.connect(lambda: workspace.do("Remove group", workspace.study.ungrouped(*self._members())))
        workspace.changed.connect(self.refresh)

    def refresh(self) -> None:
        groups, before = self._workspace.study.drawn_groups, self.chosen.currentData()
        self.chosen.fill({name: f"{name} ({len(keys):,})" for name, keys in groups.items()})
        self.chosen.select(before)
        self.setVisible(bool(groups))

    def draw(self, keys: Sequence[str]) -> None:
        """Select these trees, and offer to make them a group."""
        self._workspace.select(keys)
        if keys:
            taken = {name.casefold() for name in self._workspace.study.drawn_groups}
            self._name(keys, next(f"Group {n}" for n in count(1) if f"group {n}" not in taken), "Make group")

    def _members(self) -> list[str]:
        return self._workspace.study.drawn_groups[self.chosen.currentData()]

    def _name(self, keys: Sequence[str], suggestion: str, step: str) -> None:
        workspace = self._workspace
        sentence = (
            f"A name for the group of {counted(len(keys), 'tree')}. The name of another drawn group joins the two."
        )
        form = Form(self.window(), step, sentence, step, width=380)
        form.fields.addRow("Name", name := QLineEdit(suggestion, maxLength=LONGEST_GROUP_NAME))

        def check() -> None:
            try:
                workspace.study.grouped(name=name.text())
            except TreeviewerError as error:
                form.sentence.setText(str(error))
            else:
                form.sentence.setText(sentence)
            form.confirm.setEnabled(form.sentence.text() == sentence)

        def confirm() -> None:
            if listed := [key for key in keys if key in workspace.study]:
                workspace.select(())
                workspace.do(step, workspace.study.grouped(*listed, name=name.text()))
                self.chosen.select(workspace.study[listed[0]].drawn_group)
                self.made.emit()

        name.textChanged.connect(check)
        form.accepted.connect(confirm)
        name.selectAll()
        name.setFocus()
        form.open()
