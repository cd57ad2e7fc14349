"""Starting Qt, and the window in it."""

import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMessageLogContext, QSettings, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from treeviewer.render.theme import DARK, LIGHT
from treeviewer.ui.garbage import Collector
from treeviewer.ui.jobs import sentence_for

if TYPE_CHECKING:
    from treeviewer.study.lessons.lesson import Lesson


class Application(QApplication):
    files_arrived = Signal(list)
    """From macOS, which sends an event for each file where other desktops pass arguments."""

    def __init__(self) -> None:
        self._arriving: list[Path] = []
        super().__init__(["treeviewer"])
        self.setDesktopFileName("treeviewer")  # by which Wayland finds the icon
        Collector(self)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        if not self._arriving:
            QTimer.singleShot(0, self._hand_over)
        self._arriving.append(Path(event.file()))
        return True

    def _hand_over(self) -> None:
        """Files that were chosen together open together, as a cohort or a series must."""
        paths, self._arriving = self._arriving, []
        self.files_arrived.emit(paths)


def run_window(paths: list[Path]) -> int:
    application = start_qt()
    from treeviewer.ui.main_window import MainWindow

    window = MainWindow(_memory(), paths)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.banner.warn(sentence_for(error), "".join(traceback.format_exception(error)))

    sys.excepthook = report
    application.setWindowIcon(window.windowIcon())
    application.files_arrived.connect(window.opener.open)
    window.show()
    return application.exec()


def run_lesson(lesson: "Lesson", place: int, full_screen: bool) -> int:
    application, memory = start_qt(), _memory()
    from treeviewer.ui.learn.window import LessonWindow

    window = LessonWindow(memory, LIGHT if memory.value("light", False, bool) else DARK, lesson)
    window.go_to(lesson, place)
    window.set_full_screen(full_screen)
    window.show()
    return application.exec()


def _memory() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "treeviewer", "window")


def start_qt() -> Application:
    """Qt aborts when it finds no display, and blames its own installation. Say what is wrong instead."""

    def on_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            return
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        cause = (
            f"The window cannot open on display {display}; check that it is running, and that the system "
            "libraries in the README are installed."
            if display
            else "There is no display to open the window on; the commands in 'treeviewer --help' work without one."
        )
        print(cause, file=sys.stderr, flush=True)
        os._exit(1)

    qInstallMessageHandler(on_message)
    application = Application()
    qInstallMessageHandler(None)
    # Drawing gives up the GIL many times a frame, and waits this long for it whenever a job is running Python.
    sys.setswitchinterval(0.0003)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application
