"""Times one feature in the real window, whose event loop runs meanwhile."""

import os
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer

from treeviewer.render.opengl import require_opengl
from treeviewer.ui.application import start_qt
from treeviewer.ui.main_window import MainWindow
from treeviewer.ui.panels.tabs import TABS

_BEAT_MS = 5


class Visit:
    def __init__(self, folder):
        require_opengl()  # its trial is part of starting, which `benchmarks.startup` times
        self._application = start_qt()
        self._heart, self._beats = QTimer(interval=_BEAT_MS), []
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        self._folder, self._failures = folder, []

    def time(self, steps):
        """Seconds on the clock and of CPU, and the longest stall likewise. Opening counts only if it is a step."""
        if steps[0] != "open":
            self.open()
            self._rest()
        self._beats.clear()
        began, spent, by_children = time.perf_counter(), time.process_time(), sum(os.times()[2:4])
        for step in steps:
            name, *argument = step.split(maxsplit=1)
            self._beat()
            getattr(self, name)(*argument)
        took, spent = time.perf_counter() - began, time.process_time() - spent
        stalls = [
            max(later - earlier for earlier, later in pairwise(clock)) for clock in zip(*self._beats, strict=True)
        ]
        self._window.quit()  # a drawing process counts only once it has ended
        return took, spent + sum(os.times()[2:4]) - by_children, *stalls

    def open(self):
        window = self._window = MainWindow(QSettings("window.ini", QSettings.Format.IniFormat), [self._folder])
        window.jobs.failed.connect(lambda sentence: self._failures.append(sentence))
        window.dialogs.choose_target = lambda title, name, kinds, save, **_: save(self._target)
        window.player.set_playing(False)
        window.resize(1366, 768)
        window.show()
        self._application.processEvents()
        self._beats.clear()  # a window that is not yet there cannot stall
        self._until(lambda: window.state.stage and not window.jobs.channels("open"))

    def morph(self):
        self._until(lambda: self._window.state.stage.path)

    def edit_path(self):
        self._window.centre.timeline.edit_button.click()
        self._rest()
        assert self._window.state.stage.edits

    def tab(self, place):
        title, _, page = place.partition("/")
        side = self._window.centre.side
        if page and title in side.panels:  # a lone airway opens Measures by itself
            side.panels[title].turn_to(page)
        elif page:
            self._window.analyses.options[title]["page"] = page
        side.open(next(tab for tab in TABS if tab.title == title))
        self._rest()
        shown = getattr(side.panels[title], "page", side.panels[title])
        assert shown.result is not None, shown.sentence.text()

    def report(self):
        self._save("out.pdf", self._window.chrome.actions["save_report"].trigger)

    def export(self, name):
        """The preview, and then the file, of the open tab's figure or else of the main view; an MP4 is of the morph."""
        from treeviewer.ui.export.dialog import ExportDialog
        from treeviewer.ui.export.shown import PanelFigure

        title = PanelFigure.title if self._window.analyses.tab is not TABS[0] else ""
        self._window.exports.open_dialog(title, movie=name.endswith(".mp4"))
        self._rest()
        dialog = self._window.findChild(ExportDialog)
        assert not dialog.preview.is_stale
        self._save(name, dialog.frame.save.click)

    def _save(self, name, ask):
        self._target = Path(name).absolute()
        ask()
        self._rest()
        assert self._target.exists()

    def _beat(self):
        self._beats.append((time.perf_counter(), time.thread_time()))

    def _rest(self):
        self._until(lambda: not self._window.jobs.running)

    def _until(self, condition):
        """Until it holds, and still does once the window is painted."""
        while True:
            self._application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            assert not self._failures, self._failures
            if condition():
                self._application.processEvents()
                self._beat()
                if condition():
                    return
