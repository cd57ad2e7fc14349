"""The parts of a sheet. Each is made for a width, and can then be drawn at any height from its `least` upwards."""

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING, NamedTuple, Protocol

from treeviewer.model.progress import Progress
from treeviewer.render.plots.paper_frame import Frame
from treeviewer.render.plots.surface import EM, Area, CrowdedError, Surface
from treeviewer.render.typesetting import Style, width_of, wrapped

if TYPE_CHECKING:
    from treeviewer.render.sheets.views import StagedViews

ACROSS, DOWN = 2 * EM, 1.4 * EM
"""The gaps between panels."""
_BETWEEN_VIEWS = 0.6 * EM
LETTER = Style(9, "text", bold=True)
_LEAST_VIEW = 4 * EM
_MOST_STRETCH = 1.6
_ALIGNED_WITHIN = 3 * EM


class Block(Protocol):
    natural: float
    least: float

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None: ...


class Words:
    """A title after any letter, or a note."""

    def __init__(self, text: str, style: Style, width: float, most: int, letter: str = "") -> None:
        self._letter, self._indent = letter, (width_of(letter, LETTER) + 5) * bool(letter)
        self._style, self._lines = style, wrapped(text, 0.99 * width - self._indent, style, most)
        self._drop = (LETTER.size - style.size) * bool(letter)  # to the letter's baseline
        self.natural = self.least = max(self._drop + style.line * len(self._lines), LETTER.line * bool(letter))

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None:
        surface.write(left, top, [self._letter] * bool(self._letter), LETTER)
        surface.write(left + self._indent, top + self._drop, self._lines, self._style)


class Plotted:
    def __init__(self, frame: Frame, progress: Progress) -> None:
        self.frame, self._progress = frame, progress
        self.measure()

    def measure(self) -> None:
        margins = self.frame.head + self.frame.foot
        self.natural, self.least = self.frame.natural + margins, self.frame.least + margins

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None:
        self._progress(0, 1)
        self.frame.draw(surface, left, top, height)


class Shelf(NamedTuple):
    """Views that start a row of their own, under a heading that may be empty."""

    heading: Words
    letters: Sequence[str]
    """One for each view, which may be empty too."""


class Views:
    """One, or a grid of several that are alike, with the legend at the right."""

    def __init__(
        self,
        staged: "StagedViews",
        shelves: Sequence[Shelf],
        columns: int,
        width: float,
        tallest: float,
        progress: Progress,
    ) -> None:
        """A view is made no taller than `tallest` merely because there is width to spare."""
        self._staged, self._shelves, self._columns, self._progress = staged, shelves, columns, progress
        self._key, self._rows = EM * staged.key_width, sum(ceil(len(own.letters) / columns) for own in shelves)
        self._width = (width - self._key + _BETWEEN_VIEWS * (not self._key)) / columns - _BETWEEN_VIEWS
        self._head = LETTER.line * any(any(own.letters) for own in shelves)
        if self._width < _LEAST_VIEW:
            raise CrowdedError("The views are too narrow for their text")
        own = EM * staged.height(self._width / EM, self._rows)
        wider, narrower = self._width, self._width * min(tallest / own, 1)
        if (lower := EM * staged.height(narrower / EM, self._rows)) < 0.95 * own:
            own, self._width = lower, narrower if columns == 1 else self._width
        self._indent = (wider - self._width) / 2
        self._fixed = (
            sum(own.heading.natural for own in shelves) + self._rows * (self._head + _BETWEEN_VIEWS) - _BETWEEN_VIEWS
        )
        self.natural = self._fixed + self._rows * own
        self.least = self._fixed + self._rows * min(own, max(0.45 * own, 2 * _LEAST_VIEW))

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None:
        each, pitch, y, cells = (height - self._fixed) / self._rows, self._width + _BETWEEN_VIEWS, top, []
        left += self._indent
        for heading, letters in self._shelves:
            heading.draw(surface, left, y, heading.natural)
            y += heading.natural
            for first in range(0, len(letters), self._columns):
                for column, letter in enumerate(letters[first : first + self._columns]):
                    surface.write(left + column * pitch, y, [letter] * bool(letter), LETTER)
                    cells.append(surface.axes(Area(left + column * pitch, y + self._head, self._width, each)))
                y += self._head + each + _BETWEEN_VIEWS
        beside = Area(left + self._columns * pitch, top + self._head, self._key, height - self._head)
        key = surface.axes(beside) if self._key else None
        self._staged.draw(cells, key, EM * surface.zoom, surface.theme, self._progress)


class Row:
    """Blocks side by side beneath their headings. The plots among them stand on one line."""

    def __init__(self, cells: Sequence[tuple[Words, Block]], pitch: float, indent: float) -> None:
        self._cells, self._pitch, self._indent = cells, pitch, indent
        self._head = max(heading.natural for heading, _ in cells)
        self._head += 1.5 * bool(self._head)
        plots = [block for _, block in cells if isinstance(block, Plotted) and block.frame.framed]
        feet = [plot.frame.foot for plot in plots]
        for plot in plots:
            plot.frame.foot = _aligned(plot.frame.foot, feet, 2 * _ALIGNED_WITHIN)
            plot.measure()
        self.natural = self._head + max(block.natural for _, block in cells)
        self.least = self._head + max(block.least for _, block in cells)

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None:
        left, stretch = left + self._indent, max(height / self.natural, 1) * _MOST_STRETCH
        for place, (heading, block) in enumerate(self._cells):
            heading.draw(surface, left + place * self._pitch, top, self._head)
            own = min(height - self._head, stretch * block.natural)
            block.draw(surface, left + place * self._pitch, top + self._head, own)


class Stack:
    """Blocks above each other. Height is added or taken in proportion to how much each can give."""

    def __init__(self, blocks: Sequence[Block], gap: float) -> None:
        self._blocks, self._gap = [block for block in blocks if block.natural], gap
        gaps = gap * (len(self._blocks) - 1)
        self.natural = gaps + sum(block.natural for block in self._blocks)
        self.least = gaps + sum(block.least for block in self._blocks)

    def draw(self, surface: Surface, left: float, top: float, height: float) -> None:
        spare = height - self.natural
        gives = [
            block.natural - block.least if spare < 0 else block.natural * (not isinstance(block, Words))
            for block in self._blocks
        ]
        for block, give in zip(self._blocks, gives, strict=True):
            own = block.natural + spare * give / (sum(gives) or 1)
            block.draw(surface, left, top, own)
            top += own + self._gap


def align_column(blocks: Sequence[Block]) -> None:
    """Plots above each other get their upright axes on one line, unless one has long names there."""
    frames = [block.frame for block in blocks if isinstance(block, Plotted) and block.frame.framed]
    lefts = [frame.left for frame in frames]
    for frame in frames:
        frame.align(_aligned(frame.left, lefts, _ALIGNED_WITHIN))


def _aligned(own: float, margins: Sequence[float], within: float) -> float:
    return max(margin for margin in margins if margin <= own + within)
