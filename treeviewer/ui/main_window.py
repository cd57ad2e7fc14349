"""The main window: it lays out the parts and connects them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QMainWindow, QMessageBox, QVBoxLayout, QWidget

from treeviewer.model.errors import FileError
from treeviewer.model.tree import Tree
from treeviewer.render.canvas import Canvas
from treeviewer.render.opengl import require_opengl
from treeviewer.render.theme import DARK, LIGHT, Theme
from treeviewer.ui.banner import Banner
from treeviewer.ui.chrome import Chrome
from treeviewer.ui.files import Files
from treeviewer.ui.job_bar import JobBar
from treeviewer.ui.jobs import Jobs
from treeviewer.ui.panels.pair import PairPanel
from treeviewer.ui.style import apply_theme, icon
from treeviewer.ui.timeline import Player, Timeline
from treeviewer.ui.tree_list import TreeList
from treeviewer.ui.view_state import ViewState
from treeviewer.ui.views import Views
from treeviewer.ui.widgets import having
from treeviewer.ui.workspace import Workspace

_ROOMY_WIDTH = 1180
_DEMO_NOTICE = "These demo trees are synthetic. Drop your own files or a folder here, or use Open."


class MainWindow(QMainWindow):
    def __init__(self, memory: QSettings, paths: Sequence[Path] = ()) -> None:
        super().__init__()
        require_opengl()
        self._memory = memory
        self._colouring_before_overlay = ""
        self._was_demo = False
        self.jobs = Jobs(self)
        self.workspace: Workspace = Workspace(self.jobs)
        self.state: ViewState = ViewState(self)
        self.player: Player = Player(self.state)
        self.files: Files = Files(self, memory, self.workspace, self.state, self.jobs)
        # The trees load while the rest is built, and arrive once events are handled.
        if paths:
            self.files.open(list(paths))
        else:
            self.workspace.open_demo()
        self._canvas = Canvas()
        self.chrome = Chrome(self)
        self.banner: Banner = Banner(self.chrome.actions["dismiss"])
        self.views: Views = Views(self.state, self._canvas)
        self.timeline = Timeline(self.state, self.player, self.chrome.actions["play"])
        self.tree_list: TreeList = TreeList(self.workspace)
        self.pair_panel = PairPanel(self.workspace, self.state, self.jobs)
        self.job_bar: JobBar = JobBar(self.jobs)
        self._lay_out()
        self._connect()
        self._recall()
        self.player.set_playing(True)

    @property
    def frame(self) -> Tree:
        """The tree that the morph shows now."""
        assert self.workspace.stage and self.workspace.stage.path
        return self.workspace.stage.path.at(self.state.t)

    @property
    def selected(self) -> Tree:
        return self.tree_list.rows.current or self.workspace.a or self.workspace.trees[0]

    def keep_frame(self) -> None:
        kept = self.workspace.keep(self.frame)
        self.tree_list.rows.setCurrentRow(len(self.workspace.trees) - 1)
        self.job_bar.tell(f"Added {kept.name} to the list.")

    def set_theme(self, theme: Theme) -> None:
        apply_theme(self, theme)
        self.state.set_theme(theme)
        self.chrome.refresh_icons()

    def set_overlaid(self, overlaid: bool) -> None:
        self.views.set_overlaid(overlaid)
        if overlaid:
            self._colouring_before_overlay = self.workspace.colouring
            self.player.set_playing(False)
            self.workspace.set_colouring("tree")
        elif self.workspace.colouring == "tree":
            self.workspace.set_colouring(self._colouring_before_overlay)

    def show_help(self) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Mouse and keys", self.chrome.help_text(), parent=self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete the files
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        self.dragEnterEvent(event)  # type: ignore[arg-type]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chrome.set_compact(self.width() < _ROOMY_WIDTH)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.saving:
            event.ignore()
            self._offer_to_abandon()
            return
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("docks", self.saveState())
        self._memory.setValue("light", self.state.theme is LIGHT)
        self.player.set_playing(False)
        self.hide()
        self.jobs.shut_down()
        self.state.set_stage(None)
        self._canvas.close()

    def _offer_to_abandon(self) -> None:
        box = QMessageBox(QMessageBox.Icon.Question, "Quit", "A file is still being saved.", parent=self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setDefaultButton(box.addButton("Keep saving", QMessageBox.ButtonRole.RejectRole))
        abandon = box.addButton("Abandon it and quit", QMessageBox.ButtonRole.DestructiveRole)
        abandon.clicked.connect(self.jobs.shut_down)
        abandon.clicked.connect(self.close, Qt.ConnectionType.QueuedConnection)
        box.open()

    def _lay_out(self) -> None:
        self.setWindowTitle("Treeviewer")
        self.setWindowIcon(icon("treeviewer", DARK))
        self.setAcceptDrops(True)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.banner)
        column.addWidget(self.views, 1)
        column.addWidget(self.timeline)
        self.setStatusBar(self.job_bar)
        self.chrome.menus["&View"].addSeparator()
        docks = [
            self._dock("Trees", self.tree_list, Qt.DockWidgetArea.LeftDockWidgetArea),
            self._dock("Pair", self.pair_panel, Qt.DockWidgetArea.RightDockWidgetArea),
        ]
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 860)))
        self.resizeDocks(docks, [250, 290], Qt.Orientation.Horizontal)
        self.tree_list.rows.addActions([self.chrome.actions[name] for name in ("save_tree", "remove")])
        self.views.main.setFocus()

    def _dock(self, title: str, content: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = having(QDockWidget(title, self), objectName=title)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        dock.setTitleBarWidget(having(QLabel(title), objectName="dock"))
        dock.setWidget(content)
        content.setMinimumWidth(150)
        self.addDockWidget(area, dock)
        self.chrome.menus["&View"].addAction(dock.toggleViewAction())
        return dock

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.stage_changed.connect(lambda: self.state.set_stage(workspace.stage))
        workspace.stage_changed.connect(self.chrome.refresh_colourings)
        workspace.trees_changed.connect(self._mark_demo)
        workspace.refused.connect(self._report_refused)
        self.jobs.started.connect(self.banner.retract)
        self.jobs.failed.connect(self.banner.warn)
        self.player.toggled.connect(self.chrome.refresh_play)
        workspace.stage_changed.connect(self.chrome.refresh_play)
        self.player.moved.connect(lambda: self.chrome.actions["overlay"].setChecked(False))
        for signal in (
            workspace.stage_changed,
            workspace.trees_changed,
            workspace.pair_changed,
            self.tree_list.rows.itemSelectionChanged,
        ):
            signal.connect(self.chrome.refresh)
        self.chrome.refresh()

    def _recall(self) -> None:
        self.restoreGeometry(self._memory.value("geometry", QByteArray()))  # type: ignore[arg-type]
        self.restoreState(self._memory.value("docks", QByteArray()))  # type: ignore[arg-type]
        if self._memory.value("light", False, bool):
            self.chrome.actions["light"].setChecked(True)
        else:
            self.set_theme(DARK)

    def _mark_demo(self) -> None:
        is_demo = self.workspace.is_demo and bool(self.workspace.trees)
        if is_demo and not self._was_demo:
            self.banner.inform(_DEMO_NOTICE)
        elif not is_demo and not self.banner.is_warning:
            self.banner.hide()
        self._was_demo = is_demo

    def _report_refused(self, errors: list[FileError]) -> None:
        first = f"{Path(errors[0].path).name}: {errors[0].cause}"
        sentence = first if len(errors) == 1 else f"{len(errors):,} files could not be opened. {first}"
        self.banner.warn(sentence, "\n".join(map(str, errors)) * (len(errors) > 1))
