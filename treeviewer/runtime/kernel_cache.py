"""The folders of compiled kernels, one for each package. Importing this does not load numba."""

import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

_USES_JIT = b"\nfrom treeviewer.runtime.jit import"
_BASE = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("treeviewer", appauthor=False))
PARTS = {
    "engine": ("search", "exhaustive"),
    "engine.branching.zones": ("all",),
    "engine.embedding": ("all",),
    "engine.persistence": ("all",),
    "engine.spaces.edit": ("ordered", "unordered"),
    "engine.spaces.elastic": ("all",),
    "engine.spaces.bhv": ("all",),
    "engine.variants.bitsets": ("all",),
    "engine.variants.modes": ("all",),
    "tracing": ("skeleton", "sections"),
    "tracing.grey": ("diagrams", "segmenting"),
}
"""The packages that compile apart. The module `warm_up` of each compiles the part that its argument names."""
_APART = [package for package in PARTS if "." in package]
"""The first morph or mask should not wait for them. Their kernels call none of another package's, but for these:"""
_BORROWED = {
    "engine.spaces.bhv": ("engine/spaces/owen_provan.py",),
    "engine.spaces.edit": ("engine/spaces/assignment.py",),
    "engine.spaces.elastic": (
        "engine/spaces/assignment.py",
        *(f"engine/spaces/qed/{name}.py" for name in ("backtrack", "frontiers", "programs", "sweep", "tables")),
    ),
}


def package_of(module: str) -> str:
    """The package with whose kernels a module's are compiled and kept. Neither name begins with `treeviewer.`."""
    return next((own for own in _APART if module.startswith(f"{own}.")), module.partition(".")[0])


@cache
def cache_folder(package: str) -> Path:
    # numba checks only a kernel's own file, so it would keep running a stale copy of a kernel that this
    # one calls in another file. A folder for each state of all the kernels' files rules that out.
    root = Path(__file__).parents[1]
    modules = sorted(root.joinpath(*package.split(".")).rglob("*.py"))
    own = [path for path in modules if package_of(".".join(path.relative_to(root).parts)) == package]
    sources = [path for path in own if _USES_JIT in path.read_bytes()]
    sources += [root / path for path in _BORROWED.get(package, ())]
    compiler = find_spec("numba")
    if compiler and compiler.origin:
        sources.append(Path(compiler.origin))
    state = [sys.version, *((str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sources)]
    return _BASE / f"{package}-{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}"
