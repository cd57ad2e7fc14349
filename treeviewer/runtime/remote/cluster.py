"""The connection to a Dask scheduler. Its client lives in a thread of its own, so that every wait can have an end."""

import asyncio
import operator
import pickle
import re
import threading
import time
import warnings
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakKeyDictionary

import distributed
from dask.task_spec import Task
from distributed.versions import VersionMismatchWarning

from treeviewer.model.errors import ClusterError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import one_line
from treeviewer.runtime.remote.packing import Parcel, packed, unpacked
from treeviewer.runtime.remote.worker import OTHER_VERSION, Answer, check_installed, installed, run_batch

_Result = TypeVar("_Result")
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")
_SECONDS_TO_CONNECT = 5.0
_SECONDS_OF_PATIENCE = 20.0  # with a silent scheduler, or while workers restart
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_CLOSE = 1.0
_TREES_A_PARCEL = 32


class Cluster:
    def __init__(self, address: str) -> None:
        if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"]) >= 2**16:
            raise ClusterError(f"{address!r} is no address of a Dask scheduler; give one such as tcp://HOST:8786.")
        self.address, self.closed = address, False
        self.workers = self.threads = 0
        """Those that can work now."""
        self._client: Any = None
        self._heard_at = self._staffed_at = time.monotonic()
        self._sent: WeakKeyDictionary[Tree, tuple[distributed.Future[Parcel], int]] = WeakKeyDictionary()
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
        deadline = time.monotonic() + _SECONDS_TO_CONNECT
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
    def is_lost(self) -> bool:
        return self._client.status != "running" or time.monotonic() - self._heard_at > _SECONDS_OF_PATIENCE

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
        elif isinstance(error, CancelledError) or self.is_lost:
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
                self.threads, self.workers = sum(threads.values()), len(threads)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _check_workers(self) -> None:
        for outcome in (await self._client.run(check_installed, installed(), on_error="return")).values():
            if outcome and not isinstance(outcome, OSError):  # that one has just left
                raise outcome

    async def _run(self, work: Callable[..., object], batch: Sequence[tuple[object, ...]]) -> Answer:
        numbers: dict[Tree, int] = {}
        tasks, trees = packed((work, batch), numbers, adding=True), list(numbers)
        self._send([tree for tree in trees if not self._is_there(tree)])
        parcels: dict[distributed.Future[Parcel], int] = {}
        places = [(parcels.setdefault(parcel, len(parcels)), place) for parcel, place in map(self._sent.get, trees)]
        # The scheduler is shown only bytes and Python's own functions, and so it needs no Treeviewer.
        runner = Task(None, resolve_name, f"{run_batch.__module__}:{run_batch.__name__}")
        answer = self._submit("batch", operator.call, runner, installed(), pickle.dumps((places, tasks)), *parcels)
        try:
            return unpacked(await answer, trees)
        finally:
            answer.release()

    def _is_there(self, tree: Tree) -> bool:
        return tree in self._sent and self._sent[tree][0].status not in ("error", "cancelled")

    def _send(self, trees: Sequence[Tree]) -> None:
        """As tasks, not as scattered data, so that the scheduler can give a dead worker's trees to another."""
        for start in range(0, len(trees), _TREES_A_PARCEL):
            own = trees[start : start + _TREES_A_PARCEL]
            parcel = self._submit("trees", pickle.loads, pickle.dumps(Parcel(own), pickle.HIGHEST_PROTOCOL))
            self._sent.update((tree, (parcel, place)) for place, tree in enumerate(own))

    def _submit(self, kind: str, function: Callable[..., object], *arguments: object) -> distributed.Future[Any]:
        return self._client.submit(function, *arguments, key=f"treeviewer_{kind}-{uuid4().hex}")


def _in_brief(error: BaseException) -> str:
    return one_line(f"{type(error).__name__}: {error}")[:200]
