"""Running functions in another process, with their progress and cancelling."""

import multiprocessing
import pickle
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar

from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Cancelled, Progress

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_REPORTS = 0.1
_STOP = None


class _Outcome(NamedTuple):
    result: Any = None
    error: Exception | None = None


class Worker:
    """A process that starts with the first call, and lasts until it is closed. Threads take turns at it."""

    def __init__(self, set_up: Callable[[], object] | None = None) -> None:
        """The process calls `set_up` as it starts."""
        self._set_up = set_up
        self._turn, self._life = threading.Lock(), threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._held: tuple[object, ...] = ()
        self._closed = False

    @property
    def is_idle(self) -> bool:
        """It has started, and waits for a call."""
        return self._running is not None and not self._turn.locked()

    def call(self, work: Callable[..., _Result], *arguments: object, progress: Progress) -> _Result:
        """`work(*arguments, progress=...)`. All must be picklable. The last call's arguments are not sent again."""
        while not self._turn.acquire(timeout=_SECONDS_BETWEEN_REPORTS):
            progress(0, 0)
        try:
            outcome = self._exchange(work, arguments, progress)
        except (EOFError, OSError):
            self._end()
            raise TreeviewerError(
                "The work ended unexpectedly, perhaps for lack of memory; try a smaller size."
            ) from None
        finally:
            self._turn.release()
        if outcome.error:
            raise outcome.error
        return outcome.result

    def close(self) -> None:
        """At once: work that is under way gets no chance to tidy up."""
        self._closed = True
        self._end()

    def _exchange(self, work: Callable[..., object], arguments: tuple[object, ...], progress: Progress) -> _Outcome:
        progress(0, 0)
        connection = self._connection()
        is_held = list(map(id, arguments)) == list(map(id, self._held))
        connection.send(pickle.dumps((work, None if is_held else arguments)))
        self._held, report = arguments, (0, 0)
        while True:
            if connection.poll(_SECONDS_BETWEEN_REPORTS) and isinstance(report := connection.recv(), _Outcome):
                return report
            try:
                progress(*report)
            except BaseException:
                connection.send(_STOP)  # its next report fails, so it stops and tidies up
                while not isinstance(connection.recv(), _Outcome):
                    pass
                raise

    def _connection(self) -> Connection:
        with self._life:
            if self._closed:
                raise Cancelled
            if not self._running:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs, self._set_up), daemon=True)
                process.start()
                theirs.close()
                self._running, self._held = (process, ours), ()
            return self._running[1]

    def _end(self) -> None:
        with self._life:
            if self._running:
                (process, _), self._running, self._held = self._running, None, ()
                process.kill()
                process.join()


def in_another_process(work: Callable[..., _Result], progress: Progress) -> _Result:
    """Call `work(progress=...)`, which must be picklable, and raise here what it raises there."""
    with closing(Worker()) as worker:
        return worker.call(work, progress=progress)


def _serve(connection: Connection, set_up: Callable[[], object] | None) -> None:
    def progress(done: int, total: int) -> None:
        if connection.poll():  # a request to stop, or the end of the process that asked
            raise Cancelled
        connection.send((done, total))

    if set_up:
        set_up()
    held: tuple[object, ...] = ()
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            if (request := connection.recv()) is _STOP:
                continue
            try:
                before, held = held, ()  # arguments that fail to arrive must not be mistaken for the last
                work, arguments = pickle.loads(request)
                held = before if arguments is None else arguments
                connection.send(_Outcome(work(*held, progress=progress)))
            except Exception as error:
                if not isinstance(error, TreeviewerError):
                    error.add_note(traceback.format_exc())
                connection.send(_Outcome(error=error))
