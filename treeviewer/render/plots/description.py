"""What a plot holds, for whoever draws it. Marks are drawn in their order, and all text is plain text.

    colours, legend = class_colours("sex", ["F", "M", None])
    Plot(
        [Rule(y=0), Points(ages, scores, colours, ids=keys, labels=names)],
        Axis("Age (years)"),
        Axis("Score (mm)"),
        legend=legend,
    )

A colour is "#rrggbb", or a field of `Theme` that follows the light or dark ground: "text", "muted", "border",
"accent", "highlight" or "warning". Where a mark has `ids`, its parts can be hovered, clicked and highlighted, and
`labels` are shown under the pointer. Parts that are not finite are left out.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from treeviewer.model.arrays import Floats
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.palettes import extremes_of
from treeviewer.render.theme import DIVERGING, RAMP

Shape = Literal["circle", "diamond", "star"]
Colours = str | Sequence[str]
"""One for all, or one each."""


@dataclass(frozen=True, eq=False)
class Parts:
    _: KW_ONLY
    ids: Sequence[Hashable] | None = None
    labels: Sequence[str] | None = None

    def __getstate__(self) -> dict[str, object]:
        """For another process, which draws it for a file and has no pointer."""
        return {**vars(self), "ids": None, "labels": None}


@dataclass(frozen=True, eq=False)
class Points(Parts):
    x: ArrayLike
    y: ArrayLike
    colours: Colours = "accent"
    shape: Shape = "circle"
    size: float | None = None
    """Across, in pixels. By default the more points there are, the smaller."""
    hollow: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Line:
    """Broken wherever x or y is NaN."""

    x: ArrayLike
    y: ArrayLike
    colour: str = "accent"
    width: float = 1.5
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Segments(Parts):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colours: Colours = "text"
    width: float = 1.5


@dataclass(frozen=True, eq=False)
class Bars(Parts):
    """Each lies at its position and reaches from `starts` to `ends`: upwards, or to the right if horizontal."""

    positions: ArrayLike
    ends: ArrayLike
    colours: Colours = "accent"
    starts: ArrayLike = 0.0
    thickness: ArrayLike = 0.75
    horizontal: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Shapes(Parts):
    """Filled outlines, (corners, 2) each, such as the discs and arrows of `outlines`."""

    outlines: Sequence[Floats]
    colours: Colours = "accent"
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Texts:
    """A line of words at each place."""

    x: ArrayLike
    y: ArrayLike
    texts: Sequence[str]
    colours: Colours = "text"
    _: KW_ONLY
    size: float = 1.0
    """As a share of the usual one."""
    anchor: float = 0.5
    """Which point of the line lies at x: 0 for its start, 0.5 for its middle, 1 for its end."""
    room: float | None = None
    """In the units of x. Longer lines are set smaller, and then cut short."""
    whole: bool = False
    """A line that would be cut short is left out, as a number should be."""
    backed: bool = False
    """On paper, a line that would run through one stops short of it."""
    hanging: bool = False
    """Each drops by as many lines as it takes to clear the ones before it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Callouts(Texts):
    """The names of the points at these places, each set wherever there is room near its point."""

    lines: Segments
    """What they keep off."""


@dataclass(frozen=True, eq=False)
class Image:
    """A heat map on the ramp, from the least value to the greatest: see `ramp_legend`.

    Without an extent, the cell `values[row, column]` is centred at x = column and y = row. Its id is (row, column).
    NaN is blank.
    """

    values: ArrayLike
    label: Callable[[int, int], str] | None = None
    """What is shown under the pointer, for a row and a column."""
    _: KW_ONLY
    extent: tuple[float, float, float, float] | None = None
    """The x of the outer edges of the first and last columns, then the y of those of the first and last rows."""
    diverging: bool = False
    """Blue below zero and orange above, to the same reach on both sides."""
    limits: tuple[float, float] | None = None
    """The ends of the ramp, for images that share a scale."""
    extremes: tuple[float, float] = field(init=False)

    def __post_init__(self) -> None:
        """Millions of cells are searched where the plot is made, and not at each drawing."""
        low, high = self.limits or extremes_of(self.values)
        reach = max(-low, high) or 1.0
        object.__setattr__(self, "extremes", (-reach, reach) if self.diverging else (low, high))

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "label": None}

    @property
    def stops(self) -> Sequence[str]:
        return DIVERGING if self.diverging else RAMP


@dataclass(frozen=True, eq=False)
class Photo:
    """(rows, columns, 3) bytes, for an exported figure alone. The first row lies at y = 0, so reverse that axis."""

    pixels: ArrayLike
    width: float
    height: float


@dataclass(frozen=True)
class Rule:
    """A dashed line right across the plot, at this x or this y, or wherever x and y differ by `gap`."""

    x: float | None = None
    y: float | None = None
    colour: str = "muted"
    label: str = ""
    _: KW_ONLY
    gap: float | None = None
    """A line on each of the `sides` of the diagonal, -1 below and 1 above, as far as they lie within the plot."""
    sides: tuple[int, ...] = (-1, 1)
    id: Hashable | None = None
    """With one, it can be dragged on the screen."""


Mark = Points | Line | Segments | Bars | Shapes | Texts | Image | Photo | Rule


@dataclass(frozen=True)
class Axis:
    title: str = ""
    """With its unit: "Distance (mm)"."""
    ticks: Sequence[tuple[float, str]] | None = None
    """Words at these places, and no numbers; none at all if empty. Those that do not fit are left out."""
    limits: tuple[float, float] | None = None
    """By default, whatever holds the marks."""
    reversed: bool = False


@dataclass(frozen=True, eq=False)
class Plot:
    marks: Sequence[Mark]
    x: Axis = Axis()
    y: Axis = Axis()
    _: KW_ONLY
    title: str = ""
    """Heads an exported figure. On the screen the panel's sentence does."""
    legend: Legend | None = None
    """A key, or a colour bar if it is continuous."""
    equal: bool = False
    """A unit is as long across as it is up."""
    shape: float | None = None
    """The height over the width that it needs on the screen, if that depends on what it holds."""
    note: str = ""
    """Small print under an exported figure, such as the n."""
    synthetic: bool = False
    """An exported figure then says so."""
