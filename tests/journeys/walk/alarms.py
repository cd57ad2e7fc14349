"""Hearing of whatever goes wrong out of a user's sight, or is told to the user as a fault."""

import sys
import threading
import traceback
import warnings
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.journeys.walk.files import BROKEN
from treeviewer.model.errors import DroppedLeavesWarning

_OF_THE_OFFSCREEN_PLATFORM = "This plugin does not support"
_ALARMING = (QMessageBox.Icon.Warning, QMessageBox.Icon.Critical)


@contextmanager
def listening(report):
    """`report(kind, details)` hears of exceptions in slots, threads and destructors, and of warnings."""

    def raised(error):
        report("exception", "".join(traceback.format_exception(error)))

    def on_message(kind, context, message):
        if kind is not QtMsgType.QtDebugMsg and not message.startswith(_OF_THE_OFFSCREEN_PLATFORM):
            report("Qt warning", message)

    before = qInstallMessageHandler(on_message)
    try:
        with (
            patch.object(sys, "excepthook", lambda kind, error, trace: raised(error)),
            patch.object(sys, "unraisablehook", lambda news: raised(news.exc_value)),
            patch.object(threading, "excepthook", lambda news: raised(news.exc_value)),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore", DroppedLeavesWarning)  # as in the application
            warnings.showwarning = lambda message, kind, file, line, *_: report("warning", f"{file}:{line}: {message}")
            yield
    finally:
        qInstallMessageHandler(before)


def listen_to_jobs(jobs, report):
    """A failure without details is a refusal, in words that were written for the user."""
    jobs.failed.connect(lambda sentence, details, channel: details and report("exception", f"In {channel}:\n{details}"))


def unexpected_message(user, files):
    """A box that alarms, as the window's own questions never do, or a complaint about a file that is sound."""
    box = QApplication.activeModalWidget()
    if isinstance(box, QMessageBox) and box.icon() in _ALARMING and not isinstance(box.parent(), QFileDialog):
        return box.text()
    sound = (path.name for path in files if path.suffix in (".swc", ".vtp", ".nwk", ".mtg") and path.name != BROKEN)
    told = user.told if user.window.banner.is_warning else ""
    return told if any(told.rpartition("opened. ")[2].startswith(f"{name}: ") for name in sound) else ""
