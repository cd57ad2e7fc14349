"""The Segment mode as a whole, and its ties to the study."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted
from treeviewer.study.entry import Entry
from treeviewer.study.opening import Arrival, entries_of
from treeviewer.tracing.grey.settings import GreySettings
from treeviewer.ui.grey.offers import ADJUST, image_name, is_segmented, settings_of
from treeviewer.ui.grey.pointing import Pointing
from treeviewer.ui.grey.side import Side
from treeviewer.ui.grey.viewer import Viewer
from treeviewer.ui.grey.work import Work
from treeviewer.ui.jobs import Job
from treeviewer.ui.opening import reading_progress
from treeviewer.ui.widgets import action_button, having, paragraph
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_TRACING = "open traced"
_INVITATION = (
    "Find the vessels in a grey 2D or 3D image, and trace them as trees.\n"
    "It may be a fundus photograph, an angiogram or a network's probabilities."
)
_NOT_PRESENTED = "Images are not shown under pseudonyms, since they may hold names; stop presenting first."
_UNFOUND = "A saved study holds no paths. Choose {} to go on from the saved settings."
_NOT_TRACED = "The tree still has the earlier settings. Trace to give it these."
_HINT = "Point at the image or the diagram to find a feature in the other."


class SegmentView(QStackedWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._followed: Tree | None = None
        self._tracing, self._of_feature = False, ""
        self._traced_with: dict[Path, GreySettings] = {}
        self.work = Work(self, window.jobs)
        self.viewer: Viewer = Viewer(self.work)
        self.side = Side(window, self.work, self.viewer)
        self.readout = having(QLabel(_HINT, textFormat=Qt.TextFormat.PlainText), objectName="muted")
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.trace_button = having(QPushButton("Trace"), objectName="chief", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.trace_button.setToolTip("Add this mask's trees to the list, in place of any from the same image.")
        self.invitation = having(paragraph(), alignment=Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self._empty_page())
        self.addWidget(self._working_page())
        Pointing(self.work, window.jobs, self.viewer, self.side).told.connect(self._tell)
        self.trace_button.clicked.connect(self.trace)
        self.work.changed.connect(self._refresh)
        window.jobs.changed.connect(self._refresh)
        window.theme_changed.connect(self.viewer.view.set_theme)
        self.viewer.view.set_theme(window.state.theme)
        self._workspace.replaced.connect(self._forget)
        self._workspace.looked.connect(self._follow)
        self._follow()

    def open(self, path: Path, entry: Entry | None = None, *, anew: bool = False) -> None:
        """On the settings of the image's tree. Changes that are not yet traced stay for as long as that tree does."""
        path, self._followed = path.resolve(), current.as_read if (current := self._workspace.current) else None
        entry = entry or next((own for own in self._workspace.study.entries[::-1] if _came_from(own, path)), None)
        if (settings := entry and settings_of(entry)) and settings != self._traced_with.get(path):
            self._traced_with[path] = settings
            self.work.open(path, settings)
        elif anew or path != self.work.path or not self.work.opened:
            self.work.open(path)

    def trace(self) -> None:
        assert self.work.settled
        segmentation, workspace = self.work.settled.segmentation, self._workspace
        files = tuple(file.resolve() for file in segmentation.analysis.image.files)

        def work(job: Job) -> Iterator[Arrival]:
            from treeviewer.formats.images.grey import trees_of

            yield Arrival(entries=entries_of(trees_of(segmentation, progress=reading_progress(job)), files))

        def take(arrival: Arrival) -> None:
            self._tracing = True
            self._window.opener.leave_demo()
            self._tracing = False
            self._traced_with[files[0]] = segmentation.settings
            before = workspace.study
            study = arrival.into(before)
            chief = study.chief_of(files)
            workspace.do("Trace", study if study.pair[0] else study.with_pair(chief.key, None))
            workspace.look_at(chief.key, Mode.CHECK)
            replaced = any(_came_from(entry, files[0]) for entry in before.entries)
            traced = f"Traced {counted(len(arrival.entries), 'tree')}{', in place of the earlier ones' * replaced}."
            self._window.job_bar.tell("The trees are as they were." if study.entries == before.entries else traced)

        self._window.jobs.start(_TRACING, "Tracing", work, take)

    def _empty_page(self) -> QWidget:
        column = QVBoxLayout(page := QWidget())
        column.setContentsMargins(60, 0, 60, 0)
        column.setSpacing(14)
        column.addStretch()
        column.addWidget(self.invitation)
        choose = having(action_button(self._window.chrome.actions["segment_image"]), objectName="tool")
        column.addWidget(choose, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        return page

    def _working_page(self) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(8, 4, 8, 6)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(3)
        grid.addWidget(self.readout, 0, 0, 1, 3)
        for row, name in enumerate(("level", "persistence"), 1):
            grid.addWidget(QLabel(self.side.dials[name].label), row, 0)
            grid.addWidget(self.side.dials[name], row, 1)
        self.trace_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        grid.addWidget(self.trace_button, 1, 2, 2, 1)
        column = QVBoxLayout(left := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.viewer, 1)
        column.addLayout(grid)
        page = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (left, having(self.side, minimumWidth=200)):
            page.addWidget(part)
        page.setSizes([6200, 3800])
        return page

    def _forget(self) -> None:
        """The demo making way for this image's trees is no change of study."""
        if not self._tracing:
            self._followed, self._traced_with = None, {}
            self._window.jobs.cancel(_TRACING)
            self.work.open(None)

    def _follow(self) -> None:
        """Choosing a tree that came from a grey image brings that image."""
        entry = self._workspace.current
        if self._workspace.mode is Mode.SEGMENT:
            self._window.banner.withdraw(ADJUST)
        if self._workspace.mode is Mode.SEGMENT and entry and entry.as_read is not self._followed:
            self._followed = entry.as_read
            if is_segmented(entry) and not self._workspace.presented:
                if entry.paths:
                    self.open(entry.paths[0], entry)
                elif not (self.work.path and _came_from(entry, self.work.path)):
                    self.work.open(None)
        self._refresh()

    def _tell(self, of_feature: str) -> None:
        self._of_feature, work = of_feature, self.work
        traced = self._traced_with.get(work.path) if work.path else None
        is_behind = traced and work.masked and work.masked.segmentation.settings != traced
        self.readout.setText(of_feature or (_NOT_TRACED if is_behind else _HINT))

    def _refresh(self) -> None:
        self._tell(self._of_feature)
        work, entry = self.work, self._workspace.current
        unfound = _UNFOUND.format(image_name(entry)) if entry and is_segmented(entry) and not entry.paths else ""
        unread = work.problem if work.path and not work.opened else ""
        self.invitation.setText(_NOT_PRESENTED if self._workspace.presented else unread or unfound or _INVITATION)
        self.setCurrentIndex(bool(work.path and not unread))
        has_mask = work.settled and work.settled.segmentation.lasting
        self.trace_button.setEnabled(bool(has_mask) and _TRACING not in self._window.jobs.running)
        self._window.dialogs.spared = work.opened.image.files if work.opened else ()


def _came_from(entry: Entry, image: Path) -> bool:
    """Of a saved tree, only the names of its files are known."""
    return is_segmented(entry) and (image in entry.paths if entry.paths else image.name in entry.files)
