"""A seeded random walk through the real window. docs/development.md says what it looks for."""

import os
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from PySide6.QtCore import QEvent, QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from tests.journeys.user import User
from tests.journeys.walk import leaks
from tests.journeys.walk.alarms import listen_to_jobs, listening, unexpected_message
from tests.journeys.walk.freshness import check_fresh
from tests.journeys.walk.moves import Moves
from treeviewer.ui.main_window import MainWindow

_PAUSES_MS = (0, 0, 0, 0, 5, 20)
_CHECK_EVERY, _MEASURE_EVERY = 12, 125
_QUITTING_UNTIL, _WARM_FROM = 750, 2500
"""Actions. One window lasts through the rest, or closing it would hide what it had gathered."""
_PATIENCE_SECONDS, _HUNG_SECONDS = 4, 300


class Fault(NamedTuple):
    kind: str
    details: str
    after: int
    """This many actions."""


class HastyUser(User):
    def wait(self):
        pass


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Walk:
    """The seed fixes the choices. What there is to choose from also depends on how far the jobs have come."""

    def __init__(self, seed, files, folder, barred=(), tell=lambda line: None):
        self.actions, self.faults, self.sizes = [], [], {}
        self.compared, self.refusals = Counter(), Counter()
        self.during_jobs = self.during_playback = self.windows = 0
        self._random, self._files, self._folder, self._tell = Random(seed), files, folder, tell
        (saved := folder / "saved").mkdir()
        self._moves, self._interrupted = Moves(self._random, files, saved, barred), set()

    @property
    def growth(self):
        return leaks.growth(self.sizes) if len(self.sizes) > 4 else None

    def run(self, count):
        with self.watching():
            while len(self.actions) < count:
                self._act()
                done = len(self.actions)
                if done >= _QUITTING_UNTIL:
                    self._moves.barred.add("quit")
                if not self.user.window.isVisible():
                    self._close()
                    self._open()
                elif done % _CHECK_EVERY == 0:
                    self.check()
                if done % _MEASURE_EVERY == 0 and done >= _WARM_FROM:
                    self.measure()

    @contextmanager
    def watching(self):
        """With a window, which is closed at the end whatever it is doing."""
        with listening(self._report), patch.dict(os.environ, TREEVIEWER_RECOVERY=str(self._folder / "recovery")):
            self._open()
            try:
                yield
            finally:
                self._close()
        for details in leaks.excess(self.growth) if self.growth else ():
            self._report("growth", details)

    def check(self):
        self.settle()
        if not self.user.window.isVisible():  # it was waiting for a file, to quit
            return
        try:
            self.compared.update(check_fresh(self.user, self._interrupted))
        except AssertionError:
            self._report("stale", traceback.format_exc())

    def measure(self):
        """With nothing open, so that one size can be compared with another."""
        window = self.user.window
        self.settle()
        while front := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            front.close()
            self.settle()
        window.keeper.start_afresh()
        self.settle()
        self.sizes[len(self.actions)] = size = leaks.size_of(window)
        self._tell(str(size))

    def settle(self):
        """Until no job runs. Like a user, it cancels one that takes long."""
        window, began, quiet = self.user.window, time.monotonic(), 0
        while quiet < 2:
            pause(5 * bool(window.jobs.running))
            quiet = 0 if window.jobs.running else quiet + 1
            waited = time.monotonic() - began
            if waited > _PATIENCE_SECONDS:
                window.job_bar.cancel.click()
            assert waited < _HUNG_SECONDS, f"The jobs never end: {list(window.jobs.running)}"
        if message := unexpected_message(self.user, self._files):
            self._report("message", message)

    def _act(self):
        window, stage = self.user.window, self.user.stage
        self.during_jobs += bool(window.jobs.running)
        self.during_playback += bool(window.player.playing and stage and stage.path)
        try:
            self.actions.append(self._moves.make(self.user))
        except Exception:  # PySide raises here what an event handler has raised
            self.actions.append("fail")
            self._report("exception", traceback.format_exc())
        self._tell(f"{len(self.actions)} {self.actions[-1]} ({leaks.resident_megabytes():.0f} MB)")
        pause(self._random.choice(_PAUSES_MS))
        if message := unexpected_message(self.user, self._files):
            self._report("message", message)
        if window.banner.is_warning and self.user.told:
            self.refusals[self.user.told] += 1

    def _open(self):
        self._lived_before = leaks.living()
        memory = QSettings(str(self._folder / "window.ini"), QSettings.Format.IniFormat)
        window = MainWindow(memory, self._files[:1])
        self.user, self.windows = HastyUser(None, window), self.windows + 1
        jobs, interrupted = window.jobs, self._interrupted
        listen_to_jobs(jobs, self._report)
        jobs.started.connect(interrupted.discard)
        jobs.failed.connect(lambda sentence, details, channel: interrupted.add(channel))
        window.job_bar.cancel.pressed.connect(lambda: interrupted.update(jobs.running))
        window.resize(900, 600)
        window.show()

    def _close(self):
        window = self.user.window
        if window.isVisible():
            window.quit()
        pause(0)
        for channel in window.jobs.running:
            self._report("leak", f"job {channel}")
        window.deleteLater()
        del window, self.user
        pause(0)
        for kind, own in leaks.living() - self._lived_before:
            self._report("leak", f"{kind} {own}")

    def _report(self, kind, details):
        if not any((kind, details) == fault[:2] for fault in self.faults):
            self.faults.append(Fault(kind, details, len(self.actions)))
            self._tell(f"FAULT {kind}: {details}")
