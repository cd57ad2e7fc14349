"""Feeding a cluster with tasks, a few batches ahead of its workers."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from treeviewer.model.progress import Progress
from treeviewer.runtime.remote.cluster import Cluster
from treeviewer.runtime.remote.worker import Answer

_Label = TypeVar("_Label")
_Result = TypeVar("_Result")
_SECONDS_BETWEEN_REPORTS = 0.1
_BATCHES_A_THREAD = 3
_FIRST_SIZE, _GREATEST_SIZE = 16, 1024


def feed(
    cluster: Cluster,
    work: Callable[..., _Result],
    tasks: Iterator[tuple[_Label, tuple[object, ...]]],
    count: int,
    keep: Callable[[_Label, _Result], None],
    progress: Progress,
) -> None:
    """As `spread`. A batch grows to what a worker gets through before it answers; the rest is sent out again."""
    running: dict[Future[Answer], list[tuple[_Label, tuple[object, ...]]]] = {}
    waiting: deque[tuple[_Label, tuple[object, ...]]] = deque()
    done, size = 0, _FIRST_SIZE
    try:
        while done < count:
            progress(done, count)
            cluster.check()
            most = _BATCHES_A_THREAD * cluster.threads
            while len(running) < most:
                wanted = min(size, -(-count // most))
                waiting.extend(islice(tasks, max(wanted - len(waiting), 0)))
                if not (batch := [waiting.popleft() for _ in range(min(wanted, len(waiting)))]):
                    break
                running[cluster.submit(work, [arguments for _, arguments in batch])] = batch
            answered = wait(running or [Future()], _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED).done
            for future in sorted(answered, key=lambda own: own.cancelled() or bool(own.exception())):  # failures last
                batch, (results, refused) = running.pop(future), cluster.answer_of(future)
                for (label, _), result in zip(batch, results, strict=False):
                    keep(label, result)
                done, rest = done + len(results), batch[len(results) :]
                if refused:  # here the trees have their names, and so the error is worded as it should be
                    label, arguments = rest.pop(0)
                    keep(label, work(*arguments, progress=lambda *_, done=done: progress(done, count)))
                    done += 1
                waiting.extend(rest)
                size = max(len(results), 1) if rest else min(max(size, 2 * len(results)), _GREATEST_SIZE)
        progress(count, count)
    finally:
        for future in running:
            future.cancel()
