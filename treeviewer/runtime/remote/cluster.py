"""The connection to a Dask scheduler. Its client lives in a thread of its own, so that every wait can have an end."""

import asyncio
import operator
import pickle
import re
import threading
import time
import warnings
from array import array
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import distributed
from dask.task_spec import Task
from distributed.comm.core import CommClosedError
from distributed.versions import VersionMismatchWarning

from treeviewer.model.errors import ClusterError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import one_line
from treeviewer.runtime.remote.packing import packed, parcel_of, unpacked
from treeviewer.runtime.remote.worker import OTHER_VERSION, Answer, check_installed, installed, run_batch

_Result = TypeVar("_Result")
_Held = distributed.Future[Any]
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")
_SECONDS_TO_CONNECT = 5.0
_SECONDS_FOR_WORKERS = 5.0
_SECONDS_OF_PATIENCE = 20.0  # with a silent scheduler, or while workers restart
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_CLOSE = 1.0
_TREES_A_PARCEL = 32


class Cluster:
    def __init__(self, address: str) -> None:
        if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"]) >= 2**16:
            raise ClusterError(f"{address!r} is no address of a Dask scheduler; give one such as tcp://HOST:8786.")
        self.address, self.closed = address, False
        self._threads_of: dict[str, int] = {}
        """For each worker that can work now. One that is paused for lack of memory cannot."""
        self._client: Any = None
        self._heard_at = self._staffed_at = time.monotonic()
        self._sent: WeakKeyDictionary[Tree, tuple[_Held, int]] = WeakKeyDictionary()
        """Each tree's parcel and its place there. The cluster drops a parcel once all its trees are gone here."""
        self._loop, self._over = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run_loop, name="treeviewer cluster", daemon=True)
        self._thread.start()

    def connect(self) -> None:
        # We check the versions that matter ourselves, and a large mask or tree is sent on purpose.
        warnings.filterwarnings("ignore", category=VersionMismatchWarning)
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            self._soon(self._open()).result(_SECONDS_TO_CONNECT)
        except Exception as error:
            cause = "" if isinstance(error, OSError) else f" ({_in_brief(error)})"
            raise ClusterError(f"No Dask scheduler answers at {self.address}{cause}.") from error
        self._soon(self._watch())
        deadline = time.monotonic() + _SECONDS_FOR_WORKERS
        while not self.workers:
            if time.monotonic() > deadline:
                raise ClusterError(f"The cluster at {self.address} has no workers; start some, and try again.")
            time.sleep(0.01)
        with suppress(TimeoutError):  # a busy worker is checked with its first batch
            self.answer_of(self._soon(self._check_workers()), _SECONDS_TO_CONNECT)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        with suppress(Exception):
            self._soon(self._close_client()).result(_SECONDS_TO_CLOSE)
        self._loop.call_soon_threadsafe(self._over.set)
        self._thread.join(_SECONDS_TO_CLOSE)

    @property
    def workers(self) -> int:
        return len(self._threads_of)

    @property
    def threads(self) -> int:
        return sum(self._threads_of.values())

    @property
    def is_lost(self) -> bool:
        is_silent = time.monotonic() - self._heard_at > _SECONDS_OF_PATIENCE
        return self.closed or is_silent or self._client.status != "running"

    def check(self) -> None:
        """Raises if waiting is of no more use."""
        if self.is_lost:
            raise self._lost()
        if self._heard_at - self._staffed_at > _SECONDS_OF_PATIENCE:
            raise self._stopped(f"The cluster at {self.address} has no workers left that can work")

    def submit(self, work: Callable[..., object], batch: Sequence[tuple[object, ...]]) -> Future[Answer]:
        """Cancelling the future stops the work."""
        if self.closed:
            raise self._lost()
        return self._soon(self._run(work, batch))

    def answer_of(self, future: Future[_Result], seconds: float | None = None) -> _Result:
        """Whatever went wrong on the cluster is raised as a sentence."""
        try:
            error = future.exception(seconds)
        except CancelledError:
            raise self._lost() from None
        if error is None:
            return future.result()
        if isinstance(error, ModuleNotFoundError):
            fault = OTHER_VERSION if (name := error.name or "a library").startswith("treeviewer.") else f"lacks {name}"
        elif isinstance(error, ClusterError):
            fault = str(error)
        elif isinstance(error, distributed.KilledWorker):
            raise self._stopped(f"Workers at {self.address} keep dying, perhaps for lack of memory") from error
        elif isinstance(error, CancelledError | CommClosedError | ConnectionError) or self.is_lost:
            raise self._lost() from error
        else:
            raise self._stopped(f"The cluster at {self.address} failed ({_in_brief(error)})") from error
        raise ClusterError(f"A worker at {self.address} {fault}; install on each what this machine has.") from error

    def _lost(self) -> ClusterError:
        return self._stopped(f"The connection to the cluster at {self.address} has ended")

    def _stopped(self, cause: str) -> ClusterError:
        return ClusterError(f"{cause}. Finished distances and masks are kept for the next try.")

    def _soon(self, coroutine: Coroutine[Any, Any, _Result]) -> Future[_Result]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._over.wait())

    async def _open(self) -> None:
        self._client = distributed.Client(
            self.address, asynchronous=True, set_as_default=False, direct_to_workers=False, name="treeviewer"
        )
        await self._client

    async def _close_client(self) -> None:
        await self._client.close()

    async def _watch(self) -> None:
        while True:
            with suppress(OSError, RuntimeError, AttributeError):  # as the client fails, closes and is closed
                threads = await self._client.scheduler.ncores_running(workers=None)
                now = time.monotonic()
                self._staffed_at, self._heard_at = now if threads else self._staffed_at, now
                self._threads_of = threads
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _check_workers(self) -> None:
        checks = [self._call(check_installed, installed(), workers=[worker]) for worker in self._threads_of]
        for check in checks:
            await check

    async def _run(self, work: Callable[..., object], batch: Sequence[tuple[object, ...]]) -> Answer:
        numbers: dict[Tree, int] = {}
        tasks, trees = packed((work, batch), numbers, adding=True), list(numbers)
        self._send([tree for tree in trees if not self._is_there(tree)])
        parcels: dict[_Held, int] = {}
        sent = [self._sent[tree] for tree in trees]
        places = [(parcels.setdefault(parcel, len(parcels)), place) for parcel, place in sent]
        answer = self._call(run_batch, installed(), pickle.dumps((places, tasks)), *parcels)
        try:
            return unpacked(await answer, trees)
        finally:
            answer.release()

    def _is_there(self, tree: Tree) -> bool:
        return tree in self._sent and self._sent[tree][0].status not in ("error", "cancelled")

    def _send(self, trees: Sequence[Tree]) -> None:
        """A parcel is the result of a task, so that the scheduler can give a dead worker's trees to another.

        It is plain bytes, since Dask waits for ever on data that a worker cannot unpickle.
        """
        for start in range(0, len(trees), _TREES_A_PARCEL):
            own = trees[start : start + _TREES_A_PARCEL]
            parcel = self._client.submit(array, "B", parcel_of(own), key=f"trees-{uuid4().hex}")
            self._sent.update((tree, (parcel, place)) for place, tree in enumerate(own))

    def _call(self, function: Callable[..., object], *arguments: object, **where: object) -> _Held:
        """The function goes by its name, and so the scheduler needs no Treeviewer."""
        found = Task(None, resolve_name, f"{function.__module__}:{function.__name__}")
        return self._client.submit(operator.call, found, *arguments, key=f"{function.__name__}-{uuid4().hex}", **where)


def _in_brief(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}")[:200]
