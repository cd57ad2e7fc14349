"""One thing that can be exported, with its few options."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from treeviewer.model.figure_formats import FIGURE_FORMATS
from treeviewer.render.recipes.table import follow
from treeviewer.study.figures import Recipe
from treeviewer.study.kinds import kinds
from treeviewer.study.study import Study
from treeviewer.ui.export.content import Content
from treeviewer.ui.jobs import Job, wait_for_kernels
from treeviewer.ui.panels.options import Options

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

Work = Callable[[Job], Iterator[Content]]
_MOST_COLUMNS = 12


class Subject(QWidget):
    """A subclass has no `__init__`."""

    changed = Signal()
    title = ""
    is_movie = False
    kinds: Mapping[str, str] = FIGURE_FORMATS
    remembered: tuple[str, ...] = ()
    """The options that outlast the dialog. Typed text never does, since it may name somebody."""

    def __init__(self, window: "MainWindow", parent: QWidget) -> None:
        super().__init__(parent)
        self.host, self.chosen = window, dict[str, Any]()
        self.options = Options(self, lambda: self.chosen)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.addWidget(self.options.top)
        self.options.top.hide()
        self.options.folded.hide()
        self.build()
        self.options.changed.connect(self.changed)
        self.hide()

    @property
    def study(self) -> Study:
        return self.host.workspace.study

    @property
    def obstacle(self) -> str:
        """Why it does not apply, and what would make it apply. It is asked often, so it must be quick."""
        return ""

    @property
    def why_no_cohort(self) -> str:
        if self.host.jobs.channels("demo", "open"):
            return "Trees are still being opened."
        few = len(self.study.cohort) < 2
        return "It needs two trees or more. Excluded and derived trees do not count." * few

    @property
    def at_hand(self) -> bool:
        """It starts no long analysis, so the dialog may open on it unasked."""
        return True

    @property
    def name(self) -> str:
        """Of the file."""
        return self.title.lower()

    @property
    def topic(self) -> str:
        """Under which its size and format are remembered."""
        return "paper"

    def build(self) -> None:
        """Add the options."""

    def offer(self) -> None:
        """Fill the options that depend on the study. There is no obstacle."""

    def recipe(self) -> Recipe:
        raise NotImplementedError

    def work(self) -> Work:
        return following(self.study, self.recipe())

    def take(self, content: Content) -> None:
        """Fill the options that depend on what was made."""

    def _offer_kinds(self) -> None:
        counted = {kind: f"{kind} ({len(own):,})" for kind, own in kinds(self.study).items()}
        self.options.offer("kind", counted if len(counted) > 1 else (), self.host.analyses.kind)

    def _add_layout(self) -> None:
        counts = {None: "Automatic"} | {count: str(count) for count in range(1, _MOST_COLUMNS + 1)}
        self.options.add_choice("columns", "Columns", counts, top=True)
        self.options.add_text("title", "Title", "none", top=True)

    def _given(self, *names: str) -> dict[str, Any]:
        """Those of these options that are not left to the recipe."""
        return {name: self.options[name] for name in names if self.options[name]}


def following(study: Study, recipe: Recipe) -> Work:
    def work(job: Job) -> Iterator[Content]:
        wait_for_kernels(job, (recipe.settings or study.settings).row)
        yield Content.of(follow(study, recipe, job.progress), recipe)

    return work
