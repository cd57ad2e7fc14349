"""Compiling the kernels in other processes, since numba holds the GIL for much of the time that it takes."""

import atexit
import subprocess
import sys
from contextlib import suppress
from functools import cache

from treeviewer.engine.kernel_cache import CACHE_FOLDER
from treeviewer.model.progress import Progress

_PARTS = ("search", "exhaustive")
_COMPILED = CACHE_FOLDER / "complete"


def kernels_compiled() -> bool:
    return _COMPILED.exists()


def compile_kernels(progress: Progress) -> None:
    """Wait until the kernels are on disk. Cancelling ends the wait, and the compiling goes on for the next caller."""
    if kernels_compiled():
        return
    for compiler in _compilers():
        while compiler.poll() is None:
            progress(0, 0)
            with suppress(subprocess.TimeoutExpired):
                compiler.wait(0.1)
    if not any(compiler.returncode for compiler in _compilers()):
        with suppress(OSError):  # numba keeps its kernels elsewhere when this folder is read-only
            _COMPILED.touch()


@cache
def _compilers() -> list[subprocess.Popen[bytes]]:
    compilers = [
        subprocess.Popen([sys.executable, "-P", "-m", __name__, part], stderr=subprocess.DEVNULL) for part in _PARTS
    ]
    for compiler in compilers:
        atexit.register(compiler.kill)
    return compilers


def _compile(part: str) -> None:
    import numpy as np

    from treeviewer.engine.spaces.qed.crossings import squared_length
    from treeviewer.engine.spaces.qed.exhaustive import best_matching
    from treeviewer.engine.spaces.qed.matching import side_of
    from treeviewer.engine.spaces.qed.search import good_matching
    from treeviewer.engine.spaces.qed.shape import shape_of
    from treeviewer.model.progress import unwatched
    from treeviewer.model.tree import Tree

    tree = Tree.from_vectors([-1, 0, 0], np.eye(3))
    if part == "search":
        good_matching(side_of(tree), side_of(tree), False, unwatched)
    else:
        shape, identity = shape_of(tree, False), np.arange(len(tree) + 1)
        squared_length(shape, shape, best_matching(shape, shape, False, identity, 1, unwatched)[0])


if __name__ == "__main__":
    _compile(sys.argv[1])
