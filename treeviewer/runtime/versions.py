"""Which code computes a result. Caches and clusters both need to know."""

import hashlib
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

LIBRARIES = ("numpy", "numba", "scipy", "ripser")
"""Those whose releases can change a number."""
_PACKAGE = Path(__file__).parents[1]


@cache
def code_version(*patterns: str) -> bytes:
    """Of the releases of Treeviewer and its libraries, and of these files."""
    releases = repr([release(name) for name in ("treeviewer", *LIBRARIES)]).encode()
    return hashlib.sha256(releases + source_digest(*patterns)).digest()


def source_digest(*patterns: str) -> bytes:
    """Of these files of the package. It is the same on every system."""
    digest = hashlib.sha256()
    for path in sorted((path for pattern in patterns for path in _PACKAGE.glob(pattern)), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()


def release(distribution: str) -> str:
    """Empty if it is not installed."""
    try:
        return version(distribution)
    except PackageNotFoundError:
        return ""
