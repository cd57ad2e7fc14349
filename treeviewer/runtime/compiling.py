"""Compiling kernels in other processes, since numba holds the GIL for much of the time that it takes."""

import atexit
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache

from treeviewer.model.progress import Progress
from treeviewer.runtime.kernel_cache import PARTS, cache_folder

_starting = threading.Lock()


def kernels_compiled(package: str = "engine") -> bool:
    return os.access(cache_folder(package) / "complete", os.F_OK)  # unlike exists, it never raises


def compile_kernels(progress: Progress, package: str = "engine") -> None:
    """Wait until the kernels are on disk. Cancelling ends the wait, and the compiling goes on for the next caller."""
    if kernels_compiled(package) or not _can_keep(package):
        return
    with _starting:
        compilers = _compilers(package)
    for compiler in compilers:
        while compiler.poll() is None:
            progress(0, 0)
            with suppress(subprocess.TimeoutExpired):
                compiler.wait(0.1)
    if not any(compiler.returncode for compiler in compilers):
        with suppress(OSError):
            (cache_folder(package) / "complete").touch()


def _can_keep(package: str) -> bool:
    """If not, what another process compiled would be lost, and this one compiles each kernel as it needs it."""
    folder = cache_folder(package)
    return os.access(next(own for own in (folder, *folder.absolute().parents) if os.access(own, os.F_OK)), os.W_OK)


@cache
def _compilers(package: str) -> list[subprocess.Popen[bytes]]:
    command = [sys.executable, "-P", "-m", f"treeviewer.{package}.warm_up"]
    compilers = [subprocess.Popen([*command, part], stderr=subprocess.DEVNULL) for part in PARTS[package]]
    for compiler in compilers:
        atexit.register(compiler.kill)
    return compilers
