"""Treeviewer: the shape of airway and vessel trees.

Each public name loads its module when first used, so importing this is instant and loads neither Qt nor VTK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from treeviewer.engine.spaces.compare import distance, geodesic
    from treeviewer.engine.spaces.qed.geodesic import Geodesic
    from treeviewer.engine.statistics.distances import distances
    from treeviewer.engine.statistics.preparation import prepare
    from treeviewer.engine.synthetic.cohort import demo_subjects
    from treeviewer.formats.files import read, read_all, write
    from treeviewer.model.errors import FileError, TreeviewerError
    from treeviewer.model.frame import Frame
    from treeviewer.model.progress import Cancelled
    from treeviewer.model.tree import Tree
    from treeviewer.render.movie import write_morph

_HOMES = {
    "engine.spaces.compare": ("distance", "geodesic"),
    "engine.spaces.qed.geodesic": ("Geodesic",),
    "engine.statistics.distances": ("distances",),
    "engine.statistics.preparation": ("prepare",),
    "engine.synthetic.cohort": ("demo_subjects",),
    "formats.files": ("read", "read_all", "write"),
    "model.errors": ("FileError", "TreeviewerError"),
    "model.frame": ("Frame",),
    "model.progress": ("Cancelled",),
    "model.tree": ("Tree",),
    "render.movie": ("write_morph",),
}
__all__ = [
    "Cancelled", "FileError", "Frame", "Geodesic", "Tree", "TreeviewerError", "demo_subjects", "distance",
    "distances", "geodesic", "prepare", "read", "read_all", "write", "write_morph",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
