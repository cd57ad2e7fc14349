"""The main window: it lays out the parts and connects them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QLabel, QMainWindow, QMessageBox, QWidget

from treeviewer.model.tree import Tree
from treeviewer.render.canvas import Canvas
from treeviewer.render.opengl import require_opengl
from treeviewer.render.stage import Role
from treeviewer.render.theme import DARK, LIGHT, Theme
from treeviewer.study.entry import Entry
from treeviewer.ui.analyses import Analyses
from treeviewer.ui.banner import Banner
from treeviewer.ui.centre import Centre
from treeviewer.ui.chrome import Chrome
from treeviewer.ui.file_dialogs import FileDialogs
from treeviewer.ui.job_bar import JobBar
from treeviewer.ui.jobs import Jobs
from treeviewer.ui.keeping import Keeper
from treeviewer.ui.opening import Opener
from treeviewer.ui.staging import Staging
from treeviewer.ui.style import apply_theme, icon
from treeviewer.ui.timeline import Player
from treeviewer.ui.tree_list import TreeList
from treeviewer.ui.view_state import ViewState
from treeviewer.ui.views import Views
from treeviewer.ui.widgets import fitting_screen, having
from treeviewer.ui.workspace import Mode, Workspace

if TYPE_CHECKING:
    from treeviewer.ui.editing import Editor
    from treeviewer.ui.exports import Exports
    from treeviewer.ui.learn.learning import Learning
    from treeviewer.ui.sharing import Sharing
    from treeviewer.ui.subjects import Subjects


class MainWindow(QMainWindow):
    theme_changed = Signal(object)
    closing = Signal()

    def __init__(self, memory: QSettings, paths: Sequence[Path] = ()) -> None:
        super().__init__()
        require_opengl()
        self._memory = memory
        self._colouring_before_overlay = ""
        self._quitting = False
        self.jobs: Jobs = Jobs(self)
        self.workspace: Workspace = Workspace(self.jobs)
        self.state: ViewState = ViewState(self)
        self.staging: Staging = Staging(self.workspace, self.state, self.jobs)
        self.analyses: Analyses = Analyses(self.workspace, self.jobs)
        self.player: Player = Player(self.state)
        self.dialogs: FileDialogs = FileDialogs(self, memory, self.workspace, lambda e: self.banner.warn(str(e)))
        self.keeper: Keeper = Keeper(self)
        self.opener: Opener = Opener(self)
        # The trees load while the rest is built, and arrive once events are handled.
        if paths:
            self.opener.open(paths)
        else:
            self.opener.open_demo()
        self.canvas: Canvas = Canvas()
        self.chrome: Chrome = Chrome(self)
        self.banner: Banner = Banner(self.chrome.actions["dismiss"])
        self.views: Views = Views(self.state, self.canvas)
        self.tree_list: TreeList = TreeList(self.workspace, self.chrome.actions)
        self.job_bar: JobBar = JobBar(self.jobs)
        self.chrome.menus["&View"].addSeparator()
        self.list_dock = self._dock("Trees", "List of trees", self.tree_list, Qt.DockWidgetArea.LeftDockWidgetArea)
        right = self._dock("Pair", "Side panel", QWidget(), Qt.DockWidgetArea.RightDockWidgetArea)
        self.centre: Centre = Centre(self, right)
        self._lay_out([self.list_dock, right])
        self._connect()
        self._recall()
        self.player.set_playing(True)
        self.keeper.offer_recovery()

    @cached_property
    def editor(self) -> "Editor":
        from treeviewer.ui.editing import Editor

        return Editor(self)

    @cached_property
    def exports(self) -> "Exports":
        from treeviewer.ui.exports import Exports

        return Exports(self, self._memory)

    @cached_property
    def learning(self) -> "Learning":
        from treeviewer.ui.learn.learning import Learning

        return Learning(self, self._memory)

    @cached_property
    def sharing(self) -> "Sharing":
        from treeviewer.ui.sharing import Sharing

        return Sharing(self)

    @cached_property
    def subjects(self) -> "Subjects":
        from treeviewer.ui.subjects import Subjects

        return Subjects(self)

    @property
    def frame(self) -> Tree:
        """The tree that the main view shows now."""
        stage = self.state.stage
        assert stage
        if stage.exhibit and stage.exhibit.to_save:
            return stage.exhibit.to_save
        tree = stage.path.at(self.state.t) if stage.path else stage.trees[0]
        return replace(tree, derived=True) if stage.exhibit else tree

    @property
    def selected(self) -> Entry:
        assert self.workspace.current
        return self.workspace.current

    @property
    def checked_tree(self) -> Tree | None:
        """The tree that can be edited in the view. There is none while the view is behind the study."""
        workspace, stage = self.workspace, self.state.stage
        if workspace.mode is not Mode.CHECK or workspace.presented or self.jobs.channels("edit"):
            return None
        return stage.trees[0] if stage and workspace.current and stage.trees[0] is workspace.current.tree else None

    @property
    def chosen_branch(self) -> int | None:
        return self.state.pinned.get(Role.A) if self.checked_tree else None

    def keep(self, tree: Tree, step: str) -> None:
        self.workspace.do(step, self.workspace.study.added(replace(tree, derived=True), derived=True))
        kept = self.workspace.study.entries[-1]
        self.workspace.look_at(kept.key)
        self.job_bar.tell(
            f"Added {kept.name} to the list{', until you stop presenting' * bool(self.workspace.presented)}."
        )

    def set_theme(self, theme: Theme) -> None:
        apply_theme(self, theme)
        self.state.set_theme(theme)
        self.chrome.refresh_icons()
        self.theme_changed.emit(theme)

    def set_overlaid(self, overlaid: bool) -> None:
        self.views.set_overlaid(overlaid)
        if overlaid:
            self._colouring_before_overlay = self.staging.colouring_in_force
            self.player.set_playing(False)
            self.staging.set_colouring("tree")
        elif self.staging.colouring_in_force == "tree":
            self.staging.set_colouring(self._colouring_before_overlay)

    def show_help(self) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Mouse and keys", self.chrome.help_text(), parent=self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def quit(self) -> None:
        """Close without asking."""
        self._quitting = True
        self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete the files
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        self.dragEnterEvent(event)  # type: ignore[arg-type]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chrome.fit_to(self.width())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.jobs.channels("save") and not self._quitting:
            event.ignore()
            self.keeper.quit_once_saved()
        elif self.workspace.unsaved and not self._quitting:
            event.ignore()
            self.keeper.unless_unsaved("quitting", self.quit)
        else:
            self._shut_down()

    def _shut_down(self) -> None:
        self.closing.emit()
        self.centre.restore_dock()
        self.centre.side.give_back_room()
        self._memory.setValue("geometry", self.saveGeometry())
        self._memory.setValue("docks", self.saveState())
        self._memory.setValue("light", self.state.theme is LIGHT)
        self.player.set_playing(False)
        self.hide()
        self.jobs.shut_down()
        self.keeper.shut_down()
        self.state.set_stage(None)
        self.canvas.close()

    def _lay_out(self, docks: list[QDockWidget]) -> None:
        self.setWindowIcon(icon("treeviewer", DARK))
        self.setAcceptDrops(True)
        self.setCentralWidget(self.centre)
        self.setStatusBar(self.job_bar)
        self.resize(fitting_screen(self, QSize(1440, 860)))
        self.resizeDocks(docks, [250, 290], Qt.Orientation.Horizontal)
        # Del deletes what has the focus: a tree in the list, a branch in the view.
        for name, widget in (("remove", self.tree_list.rows), ("delete_branch", self.views.main)):
            self.chrome.actions[name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            widget.addAction(self.chrome.actions[name])
        self.views.main.setFocus()

    def _dock(self, title: str, menu_text: str, content: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = having(QDockWidget(menu_text, self), objectName=title)
        dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        # The side panel's tabs are its title.
        on_left = area is Qt.DockWidgetArea.LeftDockWidgetArea
        dock.setTitleBarWidget(having(QLabel(title), objectName="dock") if on_left else QWidget())
        dock.setWidget(content)
        content.setMinimumWidth(150 if on_left else 180)
        self.addDockWidget(area, dock)
        self.chrome.menus["&View"].addAction(dock.toggleViewAction())
        return dock

    def _connect(self) -> None:
        self.staging.changed.connect(self.chrome.refresh_colourings)
        self.workspace.replaced.connect(self.banner.clear)
        self.workspace.replaced.connect(self.job_bar.clearMessage)
        self.chrome.actions["undo"].triggered.connect(self.job_bar.clearMessage)  # it may tell of the step undone
        for signal in (self.analyses.changed, self.analyses.tab_changed):
            signal.connect(lambda: self.staging.set_cohort(self.analyses.cohort if self.analyses.tab.pooled else None))
        self.jobs.started.connect(self.banner.retract)
        self.jobs.failed.connect(self.banner.warn)
        for signal in (self.player.moved, self.staging.exhibit_changing):
            signal.connect(lambda: self.chrome.actions["overlay"].setChecked(False))
        for signal in (self.player.toggled, self.staging.changed):
            signal.connect(self.chrome.refresh_play)
        for signal in (
            self.staging.changed,
            self.workspace.looked,
            self.workspace.selected,
            self.state.picked,
            self.jobs.changed,
        ):
            signal.connect(self.chrome.refresh)
        self.jobs.changed.connect(self._explain_emptiness)
        self.chrome.refresh()

    def _explain_emptiness(self) -> None:
        waiting = bool(self.jobs.channels("demo", "open", "stage", "analysis"))
        self.views.explain_emptiness(waiting=waiting, has_trees=bool(self.workspace.study.entries))

    def _recall(self) -> None:
        self.restoreGeometry(self._memory.value("geometry", QByteArray()))  # type: ignore[arg-type]
        self.restoreState(self._memory.value("docks", QByteArray()))  # type: ignore[arg-type]
        self.chrome.actions["source"].setChecked(True)
        if self._memory.value("light", False, bool):
            self.chrome.actions["light"].setChecked(True)
        else:
            self.set_theme(DARK)
