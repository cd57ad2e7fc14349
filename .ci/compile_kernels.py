"""Compile the kernels of every package at once, unless they are on disk."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from treeviewer.model.progress import unwatched
from treeviewer.runtime.compiling import _PARTS, compile_kernels

with ThreadPoolExecutor(len(_PARTS)) as pool:
    list(pool.map(partial(compile_kernels, unwatched), _PARTS))
