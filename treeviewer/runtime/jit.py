"""Compiling kernels with numba, and where the compiled code is kept."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from treeviewer.runtime.kernel_cache import cache_folder, package_of

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Compile on first use, cache on disk, and release the GIL while running."""
    return _cached(function)


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be taken in any order, several terms at once. It must meet no NaN or infinity."""
    return _cached(function, fastmath=True)


def bare_kernel(function: _Function) -> _Function:
    """A kernel that allocates nothing, and so need not count references to the arrays that it passes around."""
    return _cached(function, _nrt=False)


def _cached(function: _Function, **options: bool) -> _Function:
    # numba reads its cache folder from a global as it decorates; the user's own kernels keep theirs.
    folder = cache_folder(package_of(function.__module__.removeprefix("treeviewer.")))
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return cast(_Function, numba.njit(cache=True, nogil=True, **_OPTIONS, **options)(function))
    except RuntimeError:  # every folder that numba tried is read-only
        return cast(_Function, numba.njit(nogil=True, **_OPTIONS, **options)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def subroutine(function: _Function) -> _Function:
    """A part of a kernel. Python must not call it: it is compiled, a little faster, with no entry for that."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: _Function) -> _Function:
    """A subroutine of an innermost loop. It allocates nothing, and is compiled into each caller."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS)(function))
