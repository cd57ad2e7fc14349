"""The table of file formats. A format's module is imported only when a file needs it."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.tracing.graph import RawGraph


class Codec(Protocol):
    """What a format's module offers. It reports a fault by raising `FormatError`."""

    def read(self, path: Path) -> "RawGraph": ...

    def write(self, tree: "Tree", path: Path) -> None: ...

    def unsaved(self, tree: "Tree") -> list[str]: ...


@dataclass(frozen=True)
class Format:
    name: str
    endings: tuple[str, ...]
    """In lower case. An ending may have several parts, as .nii.gz does."""
    module: str

    @property
    def codec(self) -> Codec:
        return cast(Codec, import_module(f"treeviewer.formats.{self.module}"))


FORMATS = (
    Format("SWC", (".swc",), "swc"),
    Format("VTK XML polydata", (".vtp",), "polydata"),
    Format("Legacy VTK", (".vtk",), "polydata"),
)
ENDINGS = {ending: kind for kind in FORMATS for ending in kind.endings}


def ending_of(path: Path) -> str:
    """The longest known ending of the file's name, in lower case; empty if there is none."""
    return max((ending for ending in ENDINGS if path.name.lower().endswith(ending)), key=len, default="")
