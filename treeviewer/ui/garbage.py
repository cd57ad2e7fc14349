"""Collecting cyclic garbage in the GUI thread alone, and giving the memory back."""

import ctypes
import gc
import os
import sys
import time

from PySide6.QtCore import QObject, QTimer

_LOOK_EVERY_MS = 200
_MOST_NEW_OBJECTS = 5_000
_SHARE_FOR_FULL_SEARCHES = 0.01
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def collect_all() -> None:
    """glibc would keep what is freed, for the threads that once used it."""
    gc.collect()
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


class Collector(QObject):
    """Python collects in whichever thread allocates, and at any moment. Qt crashes if that destroys a forgotten widget
    in a job's thread, or while it walks over all widgets to restyle them. So this collects instead, between events.

    It searches the new objects, which is quick, and all of them only as often as a small share of the CPU time allows.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        gc.disable()
        if tune := getattr(_LIBC, "mallopt", None):
            tune(_M_ARENA_MAX, os.cpu_count() or 1)  # by default eight heaps a core, and each job may swell another
        self._full_search_due = 0.0
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def close(self) -> None:
        """Python takes over again."""
        self._timer.stop()
        gc.enable()

    def _collect(self) -> None:
        if gc.get_count()[0] < _MOST_NEW_OBJECTS:
            return
        if time.process_time() < self._full_search_due:
            gc.collect(1)
            return
        started = time.thread_time()
        collect_all()
        self._full_search_due = time.process_time() + (time.thread_time() - started) / _SHARE_FOR_FULL_SEARCHES
