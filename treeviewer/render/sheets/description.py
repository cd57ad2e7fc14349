"""What a figure holds, whatever its size and format."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from treeviewer.engine.spaces.edit.path import EditPath
from treeviewer.engine.spaces.qed.geodesic import Geodesic
from treeviewer.model.tree import Tree
from treeviewer.render.camera import Camera
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.plots.description import Plot


@dataclass(frozen=True, eq=False)
class View:
    """A picture of one tree, of two overlaid, or of one moment of a morph."""

    shown: Tree | tuple[Tree, Tree] | Geodesic | EditPath | Exhibit
    _: KW_ONLY
    t: float = 0.5
    colour: str | None = None
    """By default an exhibit's own colouring, A and B for two overlaid, and else the generation."""
    camera: str | Camera | None = None
    """A viewpoint's name frames the whole of what is shown. By default it is seen from the front."""
    caption: str | None = None
    """In place of its name or time. It says "synthetic" and "interpolated" regardless."""
    source: bool = False
    """With the mask, surface or picture that a lone tree was traced from."""
    true_radii: bool = False
    """Its tubes are not thinned inside that source."""
    ends: Literal["", "A", "B", "AB"] = ""
    """Of a morph or a pair, show only that tree, or the two overlaid."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """Panels in rows. One that is itself a sheet takes a whole row, or if lettered shares it with one left over."""

    panels: Sequence["Plot | View | Sheet"]
    _: KW_ONLY
    columns: int | None = None
    lettered: bool = False
    alike: bool = False
    """Its views share their scale, direction and colours, and so one scale bar, orientation marker and legend.

    So do those of the sheets within it.
    """
    title: str = ""
    note: str = ""
    """Small print at the foot, such as the n."""


Panel = Plot | View | Sheet
