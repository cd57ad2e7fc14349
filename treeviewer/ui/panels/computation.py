"""The job behind an analysis panel."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from treeviewer.model.errors import ClusterError, TreeviewerError
from treeviewer.ui.jobs import Job, Jobs
from treeviewer.ui.plots.canvas import load_drawing, set_up_drawing

_LOADED, _FINISHED = object(), object()


class Computation(QObject):
    """Each run ends with one of `finished`, `refused` and `interrupted`, unless it is stopped here."""

    working = Signal(str)
    """On what."""
    yielded = Signal(object)
    finished = Signal()
    refused = Signal(str)
    interrupted = Signal()
    """By Cancel, or by a fault."""

    def __init__(self, panel: QWidget, jobs: Jobs, name: str) -> None:
        super().__init__(panel)
        self.running = False
        self._panel, self._jobs, self._channel = panel, jobs, f"analysis {name}"
        jobs.changed.connect(self._follow)
        jobs.progressed.connect(self._follow)

    def start(self, title: str, analyse: Callable[[Job], Iterator[object]]) -> None:
        def work(job: Job) -> Iterator[object]:
            try:
                load_drawing()
                yield _LOADED
                yield from analyse(job)
                yield _FINISHED
            except ClusterError:  # no refusal: the work can be resumed
                raise
            except TreeviewerError as error:
                yield error

        self._jobs.start(self._channel, title, work, self._receive)
        self.running = True
        self._follow()

    def stop(self) -> None:
        if self.running:
            self.running = False
            self._jobs.cancel(self._channel)

    def _receive(self, news: object) -> None:
        if isinstance(news, TreeviewerError):
            self.running = False
            self.refused.emit(str(news))
        elif news is _LOADED:
            set_up_drawing(self._panel)
        elif news is _FINISHED:
            self.running = False
            self.finished.emit()
        else:
            self.yielded.emit(news)

    def _follow(self) -> None:
        if self.running and (job := self._jobs.running.get(self._channel)):
            self.working.emit(job.title)
        elif self.running:
            self.running = False
            self.interrupted.emit()
