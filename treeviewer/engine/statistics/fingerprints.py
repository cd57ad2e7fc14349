"""The hashes under which results are cached. They stand for a tree's shape, and hold nothing of its name."""

import hashlib

from treeviewer.engine.anatomy.own_held import held_names
from treeviewer.engine.spaces.metrics import metric_named, space
from treeviewer.model.phylogram import BRANCH_LENGTH, LABEL
from treeviewer.model.tree import Tree
from treeviewer.runtime.versions import code_version

_CODE = (
    "model/*.py",
    "engine/spaces/**/*.py",
    *(f"engine/statistics/{name}.py" for name in ("distances", "poses", "overlap", "centres/*")),
)


def fingerprint(tree: Tree) -> bytes:
    """Of all that a distance or an alignment looks at."""
    radii = () if tree.radii is None else (tree.radii,)
    digest = hashlib.sha256(
        repr((len(tree), tree.points.shape, tree.frame.standard_inlet, tree.frame.patient)).encode()
    )
    for array in (tree.parents, tree.offsets, tree.points, *radii):
        digest.update(array.tobytes())
    if tree.frame.phylogram:  # its drawing shows neither names nor rootedness, and its lengths only in proportion
        columns = [
            tree.attributes[name].tolist() if name in tree.attributes else None for name in (LABEL, BRANCH_LENGTH)
        ]
        digest.update(repr((tree.frame.phylogram, columns)).encode())
    return digest.digest()


def identity(tree: Tree, metric: str) -> bytes:
    """Of all that this metric looks at."""
    if hasattr(own := space(metric), "identity"):
        return bytes(own.identity(tree))
    is_named = metric_named(metric).sees == "leaves" and not tree.frame.phylogram
    return fingerprint(tree) + (repr(held_names(tree, True).tolist()).encode() if is_named else b"")


def cache_key(*inputs: bytes | str | bool) -> bytes:
    """Of a result's inputs and of the code that computes it, so that no other version's result is used."""
    return hashlib.sha256(code_version(*_CODE) + repr(inputs).encode()).digest()[:16]


def metric_version(metric: str) -> bytes:
    """Of a metric's name, and of what code it has beside that which every key covers."""
    package = metric_named(metric).package
    return metric.encode() + (code_version(f"{package.replace('.', '/')}/**/*.py") if package else b"")
