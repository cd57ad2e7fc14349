"""Collecting cyclic garbage in the GUI thread alone, and giving the memory back."""

import ctypes
import gc
import os
import sys
import time

from PySide6.QtCore import QObject, QTimer

_LOOK_EVERY_MS = 200
_MOST_NEW_OBJECTS = 5_000
_SHARE_IN_A_LULL, _SHARE_WHILE_BUSY = 0.01, 0.002
_LOOKS_IN_A_LULL, _MOST_SECONDS_A_QUIET_LOOK = 10, 0.02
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
    Among thousands of trees that would be felt, so it waits for a lull in the window unless it is long overdue.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        gc.disable()
        if tune := getattr(_LIBC, "mallopt", None):
            tune(_M_ARENA_MAX, os.cpu_count() or 1)  # by default eight heaps a core, and each job may swell another
        self._searched_at = self._search_seconds = self._looked_at = 0.0
        self._quiet_looks = 0
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def close(self) -> None:
        """Python takes over again."""
        self._timer.stop()
        gc.enable()

    def _collect(self) -> None:
        before, self._looked_at = self._looked_at, time.thread_time()
        self._quiet_looks = self._quiet_looks + 1 if self._looked_at - before < _MOST_SECONDS_A_QUIET_LOOK else 0
        share = _SHARE_IN_A_LULL if self._quiet_looks >= _LOOKS_IN_A_LULL else _SHARE_WHILE_BUSY
        new_objects, _, quick_searches = gc.get_count()
        many_new = new_objects >= _MOST_NEW_OBJECTS
        if (many_new or quick_searches) and share * (time.process_time() - self._searched_at) >= self._search_seconds:
            collect_all()
            self._searched_at, self._search_seconds = time.process_time(), time.thread_time() - self._looked_at
        elif many_new:
            gc.collect(1)
