"""The ways into the Segment mode. They load none of it until one is taken."""

from pathlib import Path
from typing import TYPE_CHECKING

from treeviewer.formats.table import ENDINGS
from treeviewer.study.entry import Entry
from treeviewer.tracing.grey.settings import SEGMENTED
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

ADJUST, SEGMENT_ANYWAY = "Adjust the segmentation", "Segment it anyway"
_KINDS = {"Images": [ending for ending, kind in ENDINGS.items() if kind.unpacks]}


def is_segmented(entry: Entry) -> bool:
    return any(repair.startswith(SEGMENTED) for repair in entry.as_read.repairs)


def segment_image(window: "MainWindow", path: Path, *, anew: bool = False) -> None:
    if not window.banner.is_warning:  # the demo's notice would seem to be about the image
        window.banner.clear()
    window.banner.withdraw(SEGMENT_ANYWAY)
    window.dialogs.remember([path])
    window.centre.segment.open(path, anew=anew)
    window.workspace.look_at(mode=Mode.SEGMENT)


def choose_image(window: "MainWindow", title: str = "Segment an image; of a DICOM series, choose any file") -> None:
    window.dialogs.choose_files(title, _KINDS, lambda paths: segment_image(window, paths[0], anew=True))


def adjust(window: "MainWindow") -> None:
    """A saved study does not say where its files lie."""
    if (entry := window.selected).paths:
        segment_image(window, entry.paths[0])
    else:
        choose_image(window, f"Find the image of {entry.name}")
