"""The menus and the toolbar, made from the table of actions."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from treeviewer.model.frame import Frame
from treeviewer.render.camera import VIEWPOINTS
from treeviewer.ui.actions import ACTIONS, GESTURES, names_in
from treeviewer.ui.actions.action import Action
from treeviewer.ui.style import icon
from treeviewer.ui.widgets import DropDown, having

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_ROOMY_WIDTH = 1280


class Chrome:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._frame = window, Frame(patient=True)
        self.actions = {action.name: self._make(action) for action in ACTIONS}
        self.menus: dict[str, QMenu] = {}
        for place, group in groupby((action for action in ACTIONS if action.menu), lambda action: action.menu):
            title = place.partition("/")[0]
            if title not in self.menus:
                self.menus[title] = window.menuBar().addMenu(title)
            self.menus[title].addSeparator()
            self.menus[title].addActions([self.actions[action.name] for action in group])
        self.recent = QMenu("Open recent", window)
        self.recent.aboutToShow.connect(partial(window.dialogs.list_recent, self.recent, window.opener.open))
        window.workspace.replaced.connect(self.recent.clear, Qt.ConnectionType.QueuedConnection)
        self.menus["&File"].insertMenu(self.actions["demo"], self.recent)

        self.colouring = DropDown()
        self.colouring.currentTextChanged.connect(self.colouring.setToolTip)
        self.colouring.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.colouring.activated.connect(lambda: window.staging.set_colouring(self.colouring.currentData()))
        self._export = having(QToolButton(), objectName="export")
        self._worded: list[QToolButton] = [self._export]
        self._labels: list[QAction] = []
        # Export has a bar of its own, so that in a narrow window it is not the first to be folded away.
        self._tools, self._outputs = self._toolbar("Tools"), self._toolbar("Outputs")
        self._fill_toolbars()

    def refresh(self) -> None:
        window, stage = self._window, self._window.state.stage
        for action in ACTIONS:
            self.actions[action.name].setEnabled(bool(action.available(window)))
            if action.is_on:
                self.actions[action.name].setChecked(bool(action.is_on(window)))
        self.recent.setEnabled(self.actions["open"].isEnabled())
        history = window.workspace.history
        for verb, step in (("Undo", history.undo_name), ("Redo", history.redo_name)):
            self._set_text(verb.lower(), f"{verb} {step[0].lower()}{step[1:]}" if step else verb)
        # With nothing in view the names stay, so that the buttons beside them do not jump.
        self._frame = stage.bearing().frame if stage else self._frame
        for name, view in VIEWPOINTS.items():
            self.actions[name].setIconText(view.named(self._frame))
            self._set_text(name, f"From {view.named(self._frame, short=False)}")

    def refresh_colourings(self) -> None:
        stage = self._window.state.stage
        self.colouring.clear()
        self.colouring.setEnabled(stage is not None)
        if stage:
            for name, colouring in stage.colourings.items():
                self.colouring.addItem(colouring.title, name)
            self.colouring.view().setMinimumWidth(self.colouring.view().sizeHintForColumn(0) + 30)
            self.colouring.setCurrentIndex(self.colouring.findData(stage.colouring))

    def refresh_icons(self) -> None:
        theme = self._window.state.theme
        for action in ACTIONS:
            if action.icon:
                self.actions[action.name].setIcon(icon(action.icon, theme))
        for more in self._tools.findChildren(QToolButton, "qt_toolbar_ext_button"):
            more.setIcon(icon("more", theme))  # Qt's own is black in either theme
        self.refresh_play()

    def refresh_play(self) -> None:
        stage = self._window.state.stage
        verb = "Pause" if self._window.player.playing and stage and stage.path else "Play"
        self.actions["play"].setIcon(icon(verb.lower(), self._window.state.theme))
        self._set_text("play", verb)

    def fit_to(self, width: int) -> None:
        """A narrow window drops the toolbar's words, and keeps all its buttons."""
        compact, letter = width < _ROOMY_WIDTH, self.colouring.fontMetrics().averageCharWidth()
        style = Qt.ToolButtonStyle.ToolButtonIconOnly if compact else Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        for button in self._worded:
            button.setToolButtonStyle(style)
        for label in self._labels:
            label.setVisible(not compact)
        self.colouring.setFixedWidth(16 * letter if compact else min(34 * letter + width - _ROOMY_WIDTH, 44 * letter))
        self._outputs.setMinimumWidth(self._outputs.sizeHint().width())

    def help_text(self) -> str:
        keys = [(_key_name(action), action.text().removesuffix("…")) for action in self.actions.values()]
        rows = [
            f"<td><b>{how}</b>&nbsp;&nbsp;</td><td>{what}&nbsp;&nbsp;&nbsp;</td>"
            for how, what in (*GESTURES.items(), *keys)
            if how
        ]
        half = (len(rows) + 1) // 2
        lines = (left + right for left, right in zip(rows[:half], [*rows[half:], ""], strict=False))
        return f'<table style="white-space: nowrap"><tr>{"</tr><tr>".join(lines)}</tr></table>'

    def _make(self, action: Action) -> QAction:
        made = QAction(action.text, self._window, checkable=action.switch or bool(action.is_on))
        made.setShortcuts(QKeySequence.listFromString(action.keys))
        made.setIconText(action.button)
        made.setWhatsThis(action.explanation)
        made.setIconVisibleInMenu(not made.isCheckable())  # an icon would hide the tick
        made.setToolTip(_tip(made))
        signal = made.toggled if action.switch else made.triggered
        signal.connect(lambda on=False: action.run(self._window, on))
        if action.is_on:
            signal.connect(self.refresh)  # the window may not have followed
        return made

    def _set_text(self, name: str, text: str) -> None:
        self.actions[name].setText(text)
        self.actions[name].setToolTip(_tip(self.actions[name]))

    def _toolbar(self, title: str) -> QToolBar:
        bar = having(self._window.addToolBar(title), objectName=title.lower(), movable=False, iconSize=QSize(18, 18))
        bar.toggleViewAction().setVisible(False)
        return bar

    def _fill_toolbars(self) -> None:
        bar = self._tools
        for name in ("open", "open_folder"):
            self._worded.append(button := QToolButton())
            button.setDefaultAction(self.actions[name])
            bar.addWidget(button)
        bar.addActions([self.actions[name] for name in ("save", "undo", "redo")])
        bar.addSeparator()
        self._labels.append(bar.addWidget(having(QLabel("Colour by "), objectName="muted")))
        bar.addWidget(self.colouring)
        bar.addSeparator()
        self._labels.append(bar.addWidget(having(QLabel("View from "), objectName="muted")))
        bar.addActions([self.actions[name] for name in (*VIEWPOINTS, "fit")])
        bar.addSeparator()
        bar.addActions([self.actions[name] for name in ("swap", "alone", "overlay", "present")])
        bar, gap = self._outputs, QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        saves = QMenu(self._export)
        for group in ("&File/figures", "&File/export"):
            saves.addSeparator()
            saves.addActions([self.actions[name] for name in names_in(group)])
        self._export.setDefaultAction(self.actions["export"])
        self._export.setMenu(saves)
        self._export.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        bar.addWidget(self._export)


def _key_name(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _tip(action: QAction) -> str:
    tip = action.text().removesuffix("…") + (f" ({_key_name(action)})" if _key_name(action) else "")
    return f"{tip}\n{action.whatsThis()}".strip()
