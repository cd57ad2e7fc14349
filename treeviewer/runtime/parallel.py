"""Spreading work over all cores."""

import os
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from treeviewer.model.progress import Cancelled, Progress

_SECONDS_BETWEEN_REPORTS = 0.1
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_cores: ContextVar[threading.Semaphore | None] = ContextVar("cores", default=None)
"""Those of which the calling thread holds one."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    work: Callable[[_Item, Progress], _Result], items: Sequence[_Item], progress: Progress
) -> list[_Result]:
    return list(as_they_come(work, items, progress))


def as_they_come(
    work: Callable[[_Item, Progress], _Result], items: Sequence[_Item], progress: Progress, spare_threads: int = 0
) -> Generator[_Result]:
    """The result for each item, in order. Threads suffice, since kernels release the GIL.

    `work` is given a progress callback of its own, which stops it once the whole is cancelled or has failed.
    Spare threads work only while others are `lending_core`.
    """
    over, cores = threading.Event(), threading.Semaphore(core_count())

    def stop_if_over(done: int, total: int) -> None:
        if over.is_set():
            raise Cancelled

    def on_a_core(item: _Item) -> _Result:
        _cores.set(cores)
        with cores:
            stop_if_over(0, 0)
            return work(item, stop_if_over)

    pool = ThreadPoolExecutor(core_count() + spare_threads)
    try:
        for done, future in enumerate([pool.submit(on_a_core, item) for item in items]):
            progress(done, len(items))
            while wait([future], _SECONDS_BETWEEN_REPORTS).not_done:
                progress(done, len(items))
            yield future.result()
        progress(len(items), len(items))
    finally:
        over.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def lending_core() -> Iterator[None]:
    """While this thread waits for another machine, a spare one may take the next item."""
    if cores := _cores.get():
        cores.release()
    try:
        yield
    finally:
        if cores:
            cores.acquire()
