"""The hashes under which results are cached. They stand for a tree's shape, and hold nothing of its name."""

import hashlib
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from treeviewer.model.tree import Tree

_PACKAGE = Path(__file__).parents[2]
_CODE = (
    "model/*.py",
    "engine/spaces/**/*.py",
    "engine/persistence/*.py",
    *(f"engine/statistics/{name}.py" for name in ("distances", "poses", "centres/*")),
)


def fingerprint(tree: Tree) -> bytes:
    """Of all that a distance or an alignment looks at."""
    radii = () if tree.radii is None else (tree.radii,)
    digest = hashlib.sha256(
        repr((len(tree), tree.points.shape, tree.frame.standard_inlet, tree.frame.patient)).encode()
    )
    for array in (tree.parents, tree.offsets, tree.points, *radii):
        digest.update(array.tobytes())
    return digest.digest()


def cache_key(*inputs: bytes | str | bool) -> bytes:
    """Of a result's inputs and of the code that computes it, so that no other version's result is used."""
    return hashlib.sha256(_code_version() + repr(inputs).encode()).digest()[:16]


@cache
def _code_version() -> bytes:
    digest = hashlib.sha256(repr([_release(name) for name in ("treeviewer", "numpy", "numba")]).encode())
    for path in sorted(path for pattern in _CODE for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.digest()


def _release(distribution: str) -> str:
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""
