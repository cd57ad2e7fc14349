"""The one runner of background work."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from PySide6 import QtCore, QtGui, QtWidgets
from PySide6.QtCore import QObject, QTimer, Signal

from treeviewer.engine.spaces.metrics import DEFAULT, Metric
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Cancelled
from treeviewer.runtime.compiling import compile_kernels, kernels_compiled

if TYPE_CHECKING:
    from treeviewer.study.cohort import Cohort

_SECONDS_BETWEEN_REPORTS = 0.05
_LONGEST_YIELD_SECONDS = 0.5


def sentence_for(error: BaseException) -> str:
    if isinstance(error, TreeviewerError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this; close other programs, or use smaller trees."
    return f"Treeviewer met a fault of its own ({type(error).__name__}); please report it, with the details."


@dataclass(eq=False)
class Job:
    channel: str
    title: str
    """What the status bar says. The work may change it as it goes."""
    on_result: Callable[[Any], None]
    _report: Callable[[], None]
    _window_free: threading.Event
    cancellable: bool = True
    """By the user. A newer job of its channel replaces it either way."""
    done: int = 0
    total: int = 0
    cancelled: bool = False
    _reported_at: float = field(default=0.0, init=False)

    def progress(self, done: int, total: int) -> None:
        self._window_free.wait(_LONGEST_YIELD_SECONDS)
        if self.cancelled:
            raise Cancelled
        self.done, self.total = done, total
        if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self._report()


def wait_for_kernels(job: Job, metric: Metric = DEFAULT) -> None:
    """Those of the engine, and the metric's own."""
    for package in filter(None, ("engine", metric.package)):
        if not kernels_compiled(package):
            title, job.title = job.title, "Compiling, on the first start only"
            compile_kernels(job.progress, package)
            job.title = title


def prepare_shown(cohort: "Cohort", job: Job) -> None:
    wait_for_kernels(job, cohort.settings.row)
    title, job.title = job.title, "Preparing the trees"
    cohort.compared(job.progress)
    job.title, job.total = title, 0


def _make_qt_classes() -> None:
    """PySide makes each on first use, and crashes if two threads do so at once, as when a job imports a panel."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


class Jobs(QObject):
    """Work is a generator, run in a thread. Each thing that it yields reaches `on_result` in the GUI thread.

    A channel has one job at a time: a new one cancels the old, whose results are then dropped.
    """

    changed = Signal()
    """Which jobs are running."""
    progressed = Signal()
    started = Signal(str)
    """The channel."""
    failed = Signal(str, str, str)
    """A sentence, details that may be empty, and the channel."""
    _yielded = Signal(object, object)
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        _make_qt_classes()
        self.running: dict[str, Job] = {}
        self._threads: list[threading.Thread] = []
        self._is_shut_down = False
        # While the window takes in and paints a result, jobs wait, so that they do not compete for the GIL.
        self._window_free = threading.Event()
        self._window_free.set()
        self._painted = QTimer(self, singleShot=True, interval=0)
        self._painted.timeout.connect(self._window_free.set)
        self._yielded.connect(self._deliver)
        self._ended.connect(self._finish)

    def start(
        self,
        channel: str,
        title: str,
        work: Callable[[Job], Iterator[Any]],
        on_result: Callable[[Any], None],
        *,
        cancellable: bool = True,
    ) -> None:
        if self._is_shut_down:  # the end of one job may ask for another
            return
        if stale := self.running.pop(channel, None):
            stale.cancelled = True
        job = self.running[channel] = Job(
            channel, title, on_result, self.progressed.emit, self._window_free, cancellable
        )
        thread = threading.Thread(target=self._run, args=(job, work), name=f"treeviewer {channel}")
        self._threads = [*(other for other in self._threads if other.is_alive()), thread]
        thread.start()
        self.started.emit(channel)
        self.changed.emit()

    def hold_until_painted(self) -> None:
        """Each job waits at its next report of progress."""
        self._window_free.clear()
        self._painted.start()

    def channels(self, *kinds: str) -> list[str]:
        """The running ones whose first word is one of these."""
        return [channel for channel in self.running if channel.partition(" ")[0] in kinds]

    def cancel(self, *channels: str) -> None:
        for channel in channels:
            if job := self.running.pop(channel, None):
                job.cancelled = True
        self.changed.emit()

    def shut_down(self) -> None:
        self._is_shut_down = True
        self.cancel(*self.running)
        self._window_free.set()
        for thread in self._threads:
            thread.join()

    def _run(self, job: Job, work: Callable[[Job], Iterator[Any]]) -> None:
        failure = None
        try:
            for result in work(job):
                self._window_free.clear()
                self._yielded.emit(job, (result,))
                job.progress(job.done, job.total)
        except Exception as error:
            failure = error
        self._ended.emit(job, failure)

    def _deliver(self, job: Job, boxed: tuple[Any]) -> None:
        self.hold_until_painted()
        if not job.cancelled:
            job.on_result(boxed[0])

    def _finish(self, job: Job, error: Exception | None) -> None:
        if job.cancelled:
            return
        del self.running[job.channel]
        if error:
            details = "" if isinstance(error, TreeviewerError) else "".join(traceback.format_exception(error))
            self.failed.emit(sentence_for(error), details, job.channel)
        self.changed.emit()
