"""Compile the kernels of every package at once, unless they are on disk."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from treeviewer.model.progress import unwatched
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.runtime.kernel_cache import PARTS

with ThreadPoolExecutor(len(PARTS)) as pool:
    list(pool.map(partial(compile_kernels, unwatched), PARTS))
