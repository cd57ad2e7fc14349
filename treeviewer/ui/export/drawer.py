"""The jobs behind the preview: one makes the content, and another has it drawn at the present size."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.opengl import skip_trial
from treeviewer.runtime.elsewhere import Worker
from treeviewer.ui.export.content import Content
from treeviewer.ui.jobs import Job

if TYPE_CHECKING:
    from PIL.Image import Image

    from treeviewer.ui.main_window import MainWindow

MAKING, DRAWING, COPYING, WORDING = (f"export {step}" for step in ("making", "drawing", "copying", "wording"))
_IDLE_MS = 300_000


class Spare(QObject):
    """A drawing process takes seconds to start, so one that is idle waits a while for the window's next export."""

    returned = Signal(object)
    """A `Worker` to keep, from a job's thread."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._worker: Worker | None = None
        self._closed = False
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._end)
        self.returned.connect(self.keep)
        window.closing.connect(self._close)

    def take(self) -> Worker:
        worker, self._worker = self._worker, None
        return worker or Worker(skip_trial)

    def keep(self, worker: Worker) -> None:
        if self._closed or not worker.is_idle:
            worker.close()
            return
        self._end()
        self._worker = worker
        self._idle.start()

    def _end(self) -> None:
        if self._worker:
            self.take().close()

    def _close(self) -> None:
        self._closed = True
        self._end()


class Drawer(QObject):
    """Analyses run in this process, which remembers them. Drawing, which may need OpenGL, runs in another."""

    made = Signal(object)
    """New content. It may be the same drawing with more words."""
    refused = Signal(str, str)
    """A sentence, and the channel."""

    def __init__(self, parent: QObject, window: "MainWindow") -> None:
        super().__init__(parent)
        self.content: Content | None = None
        self.spare = window.findChild(Spare) or Spare(window)
        self._jobs, self._worker, self._closed = window.jobs, self.spare.take(), False
        window.jobs.failed.connect(self._pass_on)

    def make(self, work: Callable[[Job], Iterator[Content]]) -> None:
        self.forget()
        self.start(MAKING, "Making the figure", work, self._take)

    def draw(self, drawing: Callable[..., "Image"], then: Callable[["Image"], None], channel: str = DRAWING) -> None:
        """A drawing that is still under way on the channel is dropped."""
        assert self.content
        drawn, worker = self.content.drawn, self._worker

        def work(job: Job) -> Iterator["Image"]:
            yield worker.call(drawing, drawn, progress=job.progress)

        self.start(channel, "Drawing", work, then)

    def start(self, channel: str, title: str, work: Callable[[Job], Iterator[Any]], then: Callable[..., None]) -> None:
        """A refusal is told in the dialog, and not in the window behind it."""

        def guarded(job: Job) -> Iterator[object]:
            try:
                yield from work(job)
            except TreeviewerError as error:
                yield error

        def receive(news: object) -> None:
            if isinstance(news, TreeviewerError):
                self.refused.emit(str(news), channel)
            else:
                then(news)

        if not self._closed:  # a field that loses the focus as the dialog closes reports a change
            self._jobs.start(channel, title, guarded, receive)

    def forget(self) -> None:
        self.content = None
        self._jobs.cancel(MAKING, DRAWING, COPYING, WORDING)

    def hand_over(self) -> Worker:
        """The process, which holds the content already. Whoever takes it closes it, or gives it to `spare`."""
        worker, self._worker = self._worker, Worker(skip_trial)
        return worker

    def close(self) -> None:
        self._closed = True
        self.forget()
        self.spare.keep(self.hand_over())

    def _take(self, content: Content) -> None:
        self.content = content
        self.made.emit(content)

    def _pass_on(self, sentence: str, details: str, channel: str) -> None:
        self.refused.emit(sentence, channel)
