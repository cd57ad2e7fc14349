"""The table of the laws that were compared for each parent state."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from treeviewer.model.wording import capitalised, counted
from treeviewer.study.branching.fit import Branching

MODEL_TITLES = {
    "auto": "Best by BIC",
    "saturated": "Saturated",
    "split": "Total and split",
    "independent": "Independent",
    "undirected": "Undirected graph",
    "directed": "Directed graph",
    "mixed": "Mixed graph",
}
_COLUMNS = {
    "Model": "Point at a row for its law.",
    "Par.": "The number of parameters.",
    "Log-lik.": "The log-likelihood: the higher, the closer the fit.",
    "ΔBIC": "How much more its BIC is than the least. BIC weighs the fit against the number of parameters.",
}


class ModelsTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHeaderLabels(list(_COLUMNS))
        self.setRootIsDecorated(False)
        self.setIndentation(8)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.header().setStretchLastSection(False)
        for column, tip in enumerate(_COLUMNS.values()):
            self.headerItem().setToolTip(column, tip)
            way = QHeaderView.ResizeMode.ResizeToContents if column else QHeaderView.ResizeMode.Stretch
            self.header().setSectionResizeMode(column, way)

    def fill(self, result: Branching | None) -> None:
        self.clear()
        if not result:
            return
        bold, rows = self.font(), 0
        bold.setBold(True)
        for name, choice, parents in zip(
            result.states.names, result.process.choices, result.process.parents, strict=True
        ):
            head = QTreeWidgetItem(self, [f"Parent: {name} ({counted(round(parents), 'branch', 'branches')})"])
            head.setFirstColumnSpanned(True)
            for own in choice.compared if choice else ():
                assert choice
                numbers = (
                    f"{own.parameter_count:,}",
                    f"{own.log_likelihood:z,.1f}",
                    f"{own.bic - choice.best.bic:z,.1f}",
                )
                row = QTreeWidgetItem(head, [MODEL_TITLES[own.model], *(text.replace("-", "−") for text in numbers)])
                for column in range(len(_COLUMNS)):
                    row.setToolTip(column, f"<p>{escape(capitalised(own.law.title))}. BIC {own.bic:z,.1f}.</p>")
                    row.setFont(column, bold if own is choice.best else self.font())
                    if column:
                        row.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            rows += 1 + head.childCount()
        self.expandAll()
        self.setFixedHeight(self.header().sizeHint().height() + rows * self.sizeHintForRow(0) + 4)
