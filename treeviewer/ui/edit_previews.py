"""Edits that are shown in the view before they are made: pruning, and attaching a piece."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QPushButton, QSlider, QVBoxLayout, QWidget

from treeviewer.model.arrays import in_space
from treeviewer.model.editing import segments
from treeviewer.model.edits.links import attach
from treeviewer.model.edits.pruning import prune
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.repairs import Repair
from treeviewer.model.tree import Tree
from treeviewer.ui.jobs import Job
from treeviewer.ui.widgets import NumberBox, having, paragraph

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_NOTCHES = 200
_WIDTH_WITH_SLIDER = 600
_CRITERIA = {
    "shorter_than": "twigs shorter than",
    "thinner_than": "branches of radius under",
    "beyond_generation": "beyond generation",
}


class _Strip(QWidget):
    """A row of controls, what they would do, and the two ways out. It closes when another tree is shown."""

    opened = Signal(QWidget)
    closed = Signal()

    def __init__(self, window: "MainWindow", verb: str, *controls: QWidget) -> None:
        super().__init__()
        self._window, self._is_open = window, False
        self.outcome = paragraph()
        self.confirm, self.cancel = QPushButton(verb), QPushButton("Cancel")
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 6)
        column.setSpacing(4)
        column.addLayout(row := QHBoxLayout())
        column.addWidget(self.outcome)
        for widget in (having(QLabel(verb), objectName="result"), *controls, self.confirm, self.cancel):
            row.addWidget(widget, widget is controls[-1])
        self.confirm.clicked.connect(self._make)
        self.confirm.clicked.connect(self.end)
        self.cancel.clicked.connect(self.end)
        window.state.staged.connect(self.end)
        window.workspace.looked.connect(lambda: None if window.checked_tree else self.end())

    def end(self) -> None:
        if self._is_open:
            self._is_open = False
            self._window.jobs.cancel("preview")
            self._window.state.show_preview(None)
            self._window.views.main.setFocus()
            self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.end()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirm.click()

    def _make(self) -> None:
        raise NotImplementedError

    def _begin(self, focus: QWidget) -> None:
        for other in self._window.findChildren(_Strip):
            other.end()
        self._is_open = True
        self.opened.emit(self)
        focus.setFocus()

    def _try(self, outcome: Callable[[], Repair | str]) -> None:
        """`outcome` gives what to mark, or as a plain sentence, why there is nothing to do."""

        def attempt(job: Job) -> Iterator[Repair | str]:
            try:
                yield outcome()
            except TreeviewerError as error:
                yield str(error)

        if self._is_open:
            self._window.jobs.start("preview", "Previewing", attempt, self._show)

    def _show(self, outcome: Repair | str) -> None:
        self.outcome.setText(outcome)
        self.confirm.setEnabled(isinstance(outcome, Repair))
        self._window.state.show_preview(outcome if isinstance(outcome, Repair) else None)


class PruneStrip(_Strip):
    def __init__(self, window: "MainWindow") -> None:
        self.criterion, self.limit = QComboBox(), NumberBox(0, 1e9, 1)
        self.slider = having(QSlider(Qt.Orientation.Horizontal), maximum=_NOTCHES)
        super().__init__(window, "Prune", self.criterion, self.limit, self.slider)
        self.limit.setFixedWidth(11 * self.fontMetrics().horizontalAdvance("0") + 24)
        self._values = np.ones(_NOTCHES + 1)
        """The limits that the slider passes through, from the one that prunes least."""
        self.criterion.activated.connect(self._choose_criterion)
        self.slider.valueChanged.connect(self._slide)
        self.limit.valueChanged.connect(self._preview)

    def begin(self) -> None:
        tree = self._window.checked_tree
        assert tree
        self.criterion.clear()
        for name, text in _CRITERIA.items():
            has_measure = not tree.frame.laid_out and (name != "thinner_than" or tree.radii is not None)
            if has_measure or name == "beyond_generation":
                self.criterion.addItem(text, name)
        self._begin(self.limit)
        self._choose_criterion()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.slider.setVisible(self.width() >= _WIDTH_WITH_SLIDER)

    @property
    def _options(self) -> dict[str, Any]:
        name, value = self.criterion.currentData(), self.limit.value()
        return {name: round(value) if name == "beyond_generation" else value}

    def _make(self) -> None:
        self._window.editor.apply("Prune", prune, **self._options)

    def _choose_criterion(self) -> None:
        if not (tree := self._window.checked_tree):
            return
        if whole := self.criterion.currentData() == "beyond_generation":
            self._values = np.linspace(tree.generations.max(), 0, _NOTCHES + 1).round()
        else:
            radii = tree.radii if self.criterion.currentData() == "thinner_than" else None
            sizes = tree.lengths if radii is None else tree.branch_means(radii)
            self._values = np.quantile(sizes, np.linspace(0, 1, _NOTCHES + 1))
        self.limit.setSuffix("" if whole else f" {tree.frame.unit}")
        self.limit.setSingleStep(1 if whole else 10 ** np.floor(np.log10(np.median(self._values) / 5 or 1)))
        self.slider.setValue(_NOTCHES // 4)
        self._slide()
        self._preview()
        self.limit.selectAll()

    def _slide(self) -> None:
        self.limit.setValue(float(f"{self._values[self.slider.value()]:.3g}"))

    def _preview(self) -> None:
        if tree := self._window.checked_tree:
            self._try(partial(_pruned_away, tree, self._options))


class AttachStrip(_Strip):
    def __init__(self, window: "MainWindow") -> None:
        self.piece = QComboBox()
        self.piece.setMinimumWidth(100)
        super().__init__(window, "Attach", self.piece)
        self._branch: int | None = None
        self.piece.activated.connect(self._preview)
        window.state.picked.connect(lambda: None if self._branch == window.chosen_branch else self._preview())

    def begin(self) -> None:
        """The pieces are those of the same file, the nearest first."""
        own, point = self._window.workspace.current, self._window.state.pinned_point
        assert own
        pieces = self._window.workspace.study.pieces_of(own.key)
        if not pieces:
            self._window.job_bar.tell(f"{own.name} has no loose piece to attach. Cutting a false link makes one.")
            return
        self.piece.clear()
        for entry in sorted(
            pieces, key=lambda entry: np.linalg.norm(in_space(entry.tree.points) - point, axis=1).min()
        ):
            self.piece.addItem(entry.name, entry.key)
        self._begin(self.piece)
        self._preview()

    def _make(self) -> None:
        if self._window.chosen_branch is not None:
            self._window.editor.attach(self.piece.currentData())

    def _preview(self) -> None:
        study, tree, self._branch = self._window.workspace.study, self._window.checked_tree, self._window.chosen_branch
        if tree and self.piece.currentData() in study:
            self._try(partial(_attached, tree, study[self.piece.currentData()].tree, self._branch))


def _pruned_away(tree: Tree, options: dict[str, Any]) -> Repair | str:
    if (rest := prune(tree, **options)) is tree:
        return "Nothing would go."
    lines = Repair.of(rest.repairs[-1]).lines
    share = 1 - rest.lengths.sum() / tree.lengths.sum()
    tips = f"{tree.is_tip.sum() - rest.is_tip.sum():,} of {tree.is_tip.sum():,} tips"
    length = f", and {share:.1%} of the length" * (not tree.frame.laid_out)
    return Repair(f"What is marked in pink would go: {tips}{length}.", lines=lines)


def _attached(tree: Tree, piece: Tree, branch: int | None) -> Repair | str:
    if branch is None:
        return "Click the branch that the piece belongs to."
    bridge = Repair.of(attach(tree, piece, branch).repairs[-1])
    lines = np.concatenate([bridge.lines, in_space(segments(piece, np.ones(len(piece), bool)))])
    return Repair("The piece would join at the pink ring. Click another branch to try it there.", bridge.places, lines)
