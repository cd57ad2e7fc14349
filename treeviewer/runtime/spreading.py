"""Work that runs on this machine's cores or, if one was asked for, on a Dask cluster."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

from treeviewer.model.errors import ClusterError
from treeviewer.model.progress import Progress
from treeviewer.runtime.parallel import core_count, in_parallel, lending_core

if TYPE_CHECKING:
    from treeviewer.runtime.remote.cluster import Cluster

_Label = TypeVar("_Label")
_Result = TypeVar("_Result")
_clusters: list["Cluster"] = []
_staying = ContextVar("staying", default=False)


def spread(
    work: Callable[..., _Result],
    tasks: Iterable[tuple[_Label, tuple[object, ...]]],
    count: int,
    keep: Callable[[_Label, _Result], None],
    progress: Progress,
) -> None:
    """`keep(label, work(*arguments, progress=...))` for each of `count` tasks, which are (label, arguments).

    Tasks are drawn as they are needed. Results are kept one at a time as they come, in any order, so that a failure
    loses none. `work`, its arguments and its results must be picklable, and it must not look at a tree's name, repairs,
    source or point attributes, which stay on this machine as the labels do.
    """
    if cluster := cluster_in_use():
        from treeviewer.runtime.remote.batches import feed

        with lending_core():
            feed(cluster, work, iter(tasks), count, keep, progress)
    else:
        _in_threads(work, iter(tasks), count, keep, progress)


@contextmanager
def on_dask(address: str) -> Iterator[None]:
    """Within this block, distances, means and mask tracing run on the Dask cluster whose scheduler has this address.

    It holds for all threads. The shapes of trees and masks are sent there.
    """
    try:
        from treeviewer.runtime.remote.cluster import Cluster
    except ModuleNotFoundError as error:
        raise ClusterError(
            f"This copy of Treeviewer lacks {error.name}, which a cluster needs; use one that was installed with pip."
        ) from error
    with closing(Cluster(address)) as cluster:
        cluster.connect()
        _clusters.append(cluster)
        try:
            yield
        finally:
            _clusters.remove(cluster)


@contextmanager
def on_this_machine() -> Iterator[None]:
    """For work of the calling thread that is far quicker than a round trip to a cluster."""
    before = _staying.set(True)
    try:
        yield
    finally:
        _staying.reset(before)


def cluster_in_use() -> "Cluster | None":
    return None if _staying.get() else next((own for own in reversed(_clusters) if not own.closed), None)


def _in_threads(
    work: Callable[..., _Result],
    tasks: Iterator[tuple[_Label, tuple[object, ...]]],
    count: int,
    keep: Callable[[_Label, _Result], None],
    progress: Progress,
) -> None:
    turn, done = threading.Lock(), 0

    def take_tasks(_: int, watch: Progress) -> None:
        nonlocal done, tasks
        try:
            while True:
                watch(0, 0)
                with turn:
                    task = next(tasks, None)
                if task is None:
                    return
                result = work(*task[1], progress=watch)
                with turn:
                    keep(task[0], result)
                    done += 1
        finally:
            tasks = iter(())  # if this thread has failed, the others stop too

    in_parallel(take_tasks, range(min(count, core_count())), lambda *_: progress(done, count))
