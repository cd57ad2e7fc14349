"""Starting Qt, and the window in it."""

import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QSettings, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from treeviewer.ui.jobs import sentence_for


def run_window(paths: list[Path]) -> int:
    application = _start_qt()
    from treeviewer.ui.main_window import MainWindow

    # Drawing gives up the GIL many times a frame, and waits this long for it whenever a job is running Python.
    sys.setswitchinterval(0.0003)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "treeviewer", "window"), paths)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        window.banner.warn(sentence_for(error), "".join(traceback.format_exception(error)))

    sys.excepthook = report
    window.show()
    return application.exec()


def _start_qt() -> QApplication:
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
    application = QApplication(["treeviewer"])
    qInstallMessageHandler(None)
    return application
