"""The ways into the Segment mode. They load none of it until one is taken."""

from pathlib import Path
from typing import TYPE_CHECKING

from treeviewer.formats.table import ENDINGS
from treeviewer.model.repairs import Repair
from treeviewer.study.entry import Entry
from treeviewer.tracing.grey.settings import GreySettings
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

ADJUST, SEGMENT_ANYWAY = "Adjust the segmentation", "Segment it anyway"
_KINDS = {"Images": [ending for ending, kind in ENDINGS.items() if kind.unpacks]}


def settings_of(entry: Entry) -> GreySettings | None:
    """Those that its image was segmented with."""
    kept = (Repair.of(repair).settings for repair in entry.as_read.repairs)
    return next((settings for settings in kept if isinstance(settings, GreySettings)), None)


def is_segmented(entry: Entry) -> bool:
    return settings_of(entry) is not None


def segment_image(window: "MainWindow", path: Path, entry: Entry | None = None, *, anew: bool = False) -> None:
    """With the settings of this entry, or else of one that came from the image."""
    if not window.banner.is_warning:  # the demo's notice would seem to be about the image
        window.banner.clear()
    window.banner.withdraw(SEGMENT_ANYWAY)
    window.dialogs.remember([path])
    window.centre.segment.open(path, entry, anew=anew)
    window.workspace.look_at(mode=Mode.SEGMENT)


def choose_image(window: "MainWindow", entry: Entry | None = None) -> None:
    title = "Segment an image; of a DICOM series, choose any file"
    title = f"Find {image_name(entry)}" if entry else title
    window.dialogs.choose_files(title, _KINDS, lambda paths: segment_image(window, paths[0], entry, anew=True))


def image_name(entry: Entry) -> str:
    return entry.files[0] if entry.files else f"the image of {entry.name}"


def adjust(window: "MainWindow") -> None:
    """A saved study does not say where its files lie."""
    if (entry := window.selected).paths:
        segment_image(window, entry.paths[0], entry)
    else:
        choose_image(window, entry)
