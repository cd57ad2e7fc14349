"""The folder of compiled kernels. Importing this does not load numba."""

import hashlib
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import platformdirs

_USES_JIT = b"\nfrom treeviewer.engine.jit import"


def _fingerprint() -> str:
    # numba checks only a kernel's own file, so it would keep running a stale copy of a kernel that this
    # one calls in another file. A folder for each state of all the kernels' files rules that out.
    sources = [path for path in sorted(Path(__file__).parent.rglob("*.py")) if _USES_JIT in path.read_bytes()]
    compiler = find_spec("numba")
    if compiler and compiler.origin:
        sources.append(Path(compiler.origin))
    state = [sys.version, *((str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sources)]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


_BASE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("treeviewer", appauthor=False))
CACHE_FOLDER = _BASE / f"kernels-{_fingerprint()}"
