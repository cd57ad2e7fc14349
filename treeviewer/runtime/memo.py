"""Results that several threads may ask for, computed once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from treeviewer.model.progress import Progress

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_REPORTS = 0.1
_MOST_KEPT = 64
_UNKNOWN = object()


class Memo:
    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
        """Each lasts while somebody computes or waits."""
        self._guard = threading.Lock()

    def __call__(self, key: Hashable, compute: Callable[[], _Result], progress: Progress) -> _Result:
        """A second caller waits for the first, and takes over if that one is cancelled."""
        with self._guard:
            lock = self._locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=_SECONDS_BETWEEN_REPORTS):
            progress(0, 0)
        try:
            known = self._results.pop(key, _UNKNOWN)
            result = self._results[key] = compute() if known is _UNKNOWN else known
        finally:
            lock.release()
        for stale in list(self._results)[:-_MOST_KEPT]:
            self._results.pop(stale, None)
        return result
