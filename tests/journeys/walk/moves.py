"""Choosing the next thing that a user does, from whatever the window allows at that moment."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from tests.journeys.user import LEFT, NO_KEY
from tests.journeys.walk.controls import RIGHT, controls_in, work
from treeviewer.study.file import ENDING
from treeviewer.ui.actions import ACTIONS
from treeviewer.ui.learn.window import LessonWindow

_KEYS = ("Esc", "Return", "Up", "Down", "Left", "Right", "Shift+Down", "Space", "Tab", "Del", "Ctrl+A", "A", "B")
_SIZES = ((900, 600), (900, 600), (1000, 640), (760, 520), (640, 480))
_ODDS = {
    "&Analyse/": 2,
    "&Edit/branch": 12,
    "&Edit/history": 6,
    "&File/export": 0.4,
    "&File/figures": 0.3,
    "&Learn/lessons": 0.05,
    "&Learn/teaching": 0.05,
    "&Morph/step": 0.4,
    "&View/from": 0.2,
    "Check": 5,
    "Compare": 2,
    "close_all": 1.5,
    "demo": 0.2,
    "keys": 0.2,
    "light": 0.3,
    "remove": 4,
    "save_report": 0.1,
}
"""By an action's name or else its menu, where they are not 1. What is seldom available or cheap has more."""
_MOST_TREES = 30


class Moves:
    """`barred` holds names and menus of actions, and texts of buttons."""

    def __init__(self, random, files, folder, barred):
        self.barred = set(barred)
        self._random, self._files, self._folder = random, files, folder

    def make(self, user):
        """Returns what was done, in words."""
        self._user, self._window = user, user.window
        if popup := QApplication.activePopupWidget():
            return self._in_menu(popup)
        front = QApplication.activeModalWidget() or self._lesson() or self._window
        if not front.isActiveWindow():
            front.activateWindow()  # there is no window manager to do it
        if isinstance(front, QFileDialog):
            return self._in_file_dialog(front)
        if isinstance(front, QMessageBox):
            return f"{work(self._random.choice(front.buttons()), user, self._random)} in {front.windowTitle()}"
        if front is not self._window:
            return f"{self._in_other_window(front)} in {front.windowTitle()}"
        return self._in_main_window()

    def _lesson(self):
        lessons = [own for own in QApplication.topLevelWidgets() if isinstance(own, LessonWindow) and own.isVisible()]
        return lessons[0] if lessons and self._random.random() < 0.7 else None

    def _in_main_window(self):
        window, count = self._window, len(self._user.study.entries)
        odds = {
            self._action: 30,
            lambda: self._control(window.centre.side) or self._control(window): 28,
            lambda: self._control(window.centre): 8,
            lambda: self._control(window.tree_list): 8,
            lambda: self._control(window): 3,
            self._click_branch: 15 if window.checked_tree and window.chosen_branch is None else 2,
            self._drop: 40 if count < 2 else 2 if count < _MOST_TREES else 0.2,
            self._cancel: 10 * bool(window.jobs.running),
            self._key: 4,
            self._resize: 0.5,
            self._play: 25 * (window.chrome.actions["play"].isEnabled() and not window.player.playing),
        }
        return self._random.choices(list(odds), list(odds.values()))[0]() or self._action()

    def _action(self):
        actions = self._window.chrome.actions
        allowed = [own for own in ACTIONS if actions[own.name].isEnabled() and not {own.name, own.menu} & self.barred]
        [chosen] = self._random.choices(allowed, [_ODDS.get(own.name, _ODDS.get(own.menu, 1)) for own in allowed])
        actions[chosen.name].trigger()
        return f"action {chosen.name}"

    def _control(self, within):
        controls = [own for own in controls_in(within) if own.property("text") not in self.barred]
        return controls and work(self._random.choice(controls), self._user, self._random)

    def _click_branch(self):
        view = self._window.views.main
        if not (view.isVisible() and view.layers and view.camera):
            return None
        branch = self._random.randrange(len(view.layers[0].figure.offsets) - 1)
        QTest.mouseClick(view, self._random.choice((LEFT, LEFT, RIGHT)), NO_KEY, self._user.where(view, branch))
        return f"click branch {branch}"

    def _drop(self):
        paths = [self._to_open() for _ in range(self._random.choice((1, 1, 1, 2)))]
        self._user.drop(*paths)
        return f"drop {', '.join(path.name for path in paths)}"

    def _to_open(self):
        studies = sorted(self._folder.glob(f"*{ENDING}"))
        return self._random.choice(studies if studies and self._random.random() < 0.1 else self._files)

    def _cancel(self):
        self._window.job_bar.cancel.click()  # even before it shows, as it would have for larger trees
        return "cancel"

    def _play(self):
        self._window.chrome.actions["play"].trigger()
        return "play"

    def _key(self):
        self._user.press(keys := self._random.choice(_KEYS))
        return f"press {keys}"

    def _resize(self):
        self._window.resize(*(size := self._random.choice(_SIZES)))
        return f"resize to {size}"

    def _in_menu(self, menu):
        actions = [own for own in menu.actions() if own.isEnabled() and own.text() and not own.menu()]
        if not (isinstance(menu, QMenu) and actions) or self._random.random() < 0.2:
            menu.close()
            return "close the menu"
        text = (action := self._random.choice(actions)).text()
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        return f"choose {text} in a menu"

    def _in_other_window(self, front):
        luck = self._random.random()
        if luck < 0.1:
            front.close()
            return "close"
        if luck < 0.45 and (confirm := getattr(front, "confirm", None)):
            return work(confirm, self._user, self._random)
        return (luck < 0.85 and self._control(front)) or self._key()

    def _in_file_dialog(self, dialog):
        """Its own controls are left alone, since they reach files that are not the walk's."""
        random, title = self._random, dialog.windowTitle()
        if random.random() < 0.2:
            dialog.reject()
            return f"cancel {title}"
        if dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave:
            dialog.selectNameFilter(random.choice(dialog.nameFilters()))
            path = self._folder / f"saved{random.randrange(3)}"
            path = path.with_name(f"{path.name} again") if path.is_dir() else path
        elif dialog.fileMode() is QFileDialog.FileMode.Directory:
            path = random.choice([*filter(Path.is_dir, self._files)]) if title.startswith("Open") else self._folder
        else:
            path = random.choice([*filter(Path.is_file, self._files)])
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        return f"answer {title} with {path.name}"
