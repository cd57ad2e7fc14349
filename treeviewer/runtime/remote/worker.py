"""What runs on a worker."""

import pickle
import sys
import time
import weakref
from array import array
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from distributed import get_worker

from treeviewer.model.errors import ClusterError, TreeviewerError
from treeviewer.model.progress import Cancelled
from treeviewer.model.tree import Tree
from treeviewer.runtime.remote.packing import packed, unpacked
from treeviewer.runtime.versions import LIBRARIES, release, source_digest

OTHER_VERSION = "has another version of Treeviewer"
_SECONDS_A_BATCH = 0.5
_opened: dict[int, list[Tree]] = {}


class Answer(NamedTuple):
    results: list[Any]
    """Of the first tasks of a batch."""
    refused: bool = False
    """The next task met something that the user must put right."""


@cache
def installed() -> dict[str, str]:
    """All that must be the same on two machines for their results to be."""
    code = source_digest(*(f"{package}/**/*.py" for package in ("model", "runtime", "tracing", "engine")))
    releases = {name: release(name) for name in (*LIBRARIES, "distributed")}
    return {"Treeviewer": code.hex(), "Python": f"{sys.version_info.major}.{sys.version_info.minor}", **releases}


def check_installed(wanted: Mapping[str, str]) -> None:
    """The message goes on from "A worker"."""
    for name, version in wanted.items():
        if (own := installed().get(name)) != version:
            other = f"has {name} {own}, and this machine {version}" if own else f"lacks {name}"
            raise ClusterError(OTHER_VERSION if name == "Treeviewer" else other)


def run_batch(wanted: Mapping[str, str], batch: bytes, *parcels: "array[int]") -> bytes:
    """It answers soon with what it has, so that little is lost if the worker dies, and long tasks get shared out."""
    check_installed(wanted)  # a worker may have joined since the first check
    worker, deadline = get_worker(), time.monotonic() + _SECONDS_A_BATCH
    state = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(done: int, total: int) -> None:
        if state.state == "cancelled":
            raise Cancelled

    places, tasks = pickle.loads(batch)
    trees = [_trees_in(parcels[parcel])[place] for parcel, place in places]
    work, every = unpacked(tasks, trees)
    results, refused = [], False
    try:
        for arguments in every:
            results.append(work(*arguments, progress=stop_if_cancelled))
            if time.monotonic() > deadline:
                break
    except Cancelled:
        pass
    except TreeviewerError:
        refused = True
    return packed(Answer(results, refused), {tree: number for number, tree in enumerate(trees)}, adding=False)


def _trees_in(parcel: "array[int]") -> list[Tree]:
    """The same objects for as long as Dask holds the parcel, so that what a space makes of each is made once."""
    if id(parcel) not in _opened:
        _opened.setdefault(id(parcel), pickle.loads(parcel))
        weakref.finalize(parcel, _opened.pop, id(parcel), None)
    return _opened[id(parcel)]
