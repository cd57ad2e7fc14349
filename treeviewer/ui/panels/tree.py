"""The panel beside the tree that is being checked: its facts, its subject, and its repairs."""

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from treeviewer.study.entry import Entry
from treeviewer.study.summary import tree_facts
from treeviewer.ui.grey.offers import is_segmented
from treeviewer.ui.panels.branch import BranchTable
from treeviewer.ui.panels.repairs import RepairList
from treeviewer.ui.widgets import Fold, Panel, action_button, breakable, having, paragraph

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_MOST_COVARIATES = 30


class TreePanel(Panel):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._workspace = window.workspace
        self.name, self.standing = paragraph(style="result"), paragraph(style="muted")
        self.facts, self.subject = (having(paragraph(), textFormat=Qt.TextFormat.RichText) for _ in range(2))
        self.repairs = RepairList(window.state)
        self.repairs.mark_all.setChecked(False)  # hundreds of rings would hide the tree
        self.repairs.rows.setMinimumHeight(130)
        self._switches = []
        for action in map(window.chrome.actions.__getitem__, ("source", "true_radii")):
            box = having(QCheckBox(action.text()), checked=action.isChecked(), toolTip=action.toolTip())
            box.toggled.connect(action.setChecked)
            action.toggled.connect(box.setChecked)
            self._switches.append(box)
        self.adjust = having(action_button(window.chrome.actions["adjust"]), objectName="tool")
        self._subject_fold = Fold("Subject", self.subject, is_open=True)
        self._repairs_heading = paragraph(style="result")
        column = self.column
        column.setSpacing(4)
        for widget in (self.name, self.standing, self.adjust, self.facts, *self._switches, self._subject_fold):
            column.addWidget(widget)
        column.addWidget(Fold("Branch", BranchTable(window.state)))
        column.addWidget(self._repairs_heading)
        column.addWidget(self.repairs, 1)
        self._workspace.looked.connect(self._refresh)
        self._workspace.subjects_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        entry = self._workspace.current
        self.name.setText(breakable(entry.name) if entry else "No tree is open.")
        self.standing.setText(" ".join(_standing(entry)) if entry else "")
        self.facts.setText(_table(tree_facts(entry)) if entry else "")
        self._repairs_heading.setText(f"Repairs and edits ({len(entry.tree.repairs) if entry else 0})")
        self.adjust.setVisible(bool(entry and is_segmented(entry) and not self._workspace.presented))
        for box in self._switches:
            box.setVisible(bool(entry and entry.tree.source))
        table, subject = self._workspace.study.table, entry and self._workspace.subjects.get(entry.key)
        self._subject_fold.setVisible(bool(entry and table))
        if table and subject:
            cells = list({table.key: subject.id, **subject.covariates}.items())[:_MOST_COVARIATES]
            self.subject.setText(_table({heading: "" if value is None else str(value) for heading, value in cells}))
        else:
            self.subject.setText("It has no row in the subject table.")


def _standing(entry: Entry) -> Iterator[str]:
    yield "Edited." if entry.edited else "As it was read."
    if entry.exclusion is not None:
        yield f"Excluded: {entry.exclusion.rstrip('.')}."
    else:
        yield "Derived, so not in the cohort." if entry.derived else "In the cohort."


def _table(facts: dict[str, str]) -> str:
    cell = '<td style="padding-right: 8px">{}</td><td>{}</td>'
    rows = (cell.format(html.escape(breakable(name)), html.escape(breakable(value))) for name, value in facts.items())
    return f'<table cellspacing="1"><tr>{"</tr><tr>".join(rows)}</tr></table>'
