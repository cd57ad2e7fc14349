"""The legend or colour bar beside views."""

from collections.abc import Iterator

import numpy as np

from treeviewer.render.camera import Size
from treeviewer.render.colouring import Legend
from treeviewer.render.marks import Box, Line, Mark, Text
from treeviewer.render.plots.layout import round_ticks
from treeviewer.render.sheets.view_pen import EM, lines_of
from treeviewer.render.theme import FAINT, Theme
from treeviewer.render.typesetting import Style, cut, cut_apart, width_of

_TYPE, _ROW = 11, 15
_SWATCH, _INDENT, _GAP = 10, 16, 10
_WIDEST_TITLE, _WIDEST_LABEL = 8 * EM, 10.5 * EM
_WIDEST_COLUMNS = 16 * EM
_LONGEST_BAR, _SHORTEST_BAR = 130, 20
_MOST_COLUMNS, _MOST_ROWS = 3, 24


class Key:
    def __init__(self, legend: Legend, rows: int) -> None:
        """Classes go in columns of about so many `rows`."""
        if legend.limits and legend.limits[0] == legend.limits[1]:  # one value makes no ramp
            count = 1 + bool(legend.neutral)
            legend = Legend(
                legend.title, (legend.labels[0], legend.neutral)[:count], (legend.colours[0], FAINT)[:count]
            )
        self._legend = legend
        labels = [*legend.labels[: _MOST_COLUMNS * _MOST_ROWS], legend.neutral, *(text for _, text in self._ticks(5))]
        self._column = (
            _INDENT + max(width_of(line, Style(_TYPE)) for label in labels for line in _lines(label) or [""]) + 1
        )
        most = int(np.clip(_WIDEST_COLUMNS // self._column, 1, _MOST_COLUMNS))
        self._columns = 1 if legend.continuous else min(-(-len(legend.labels) // rows), most)
        entries = self._columns * (self._column + _GAP) - _GAP
        self._title = lines_of(legend.title, max(entries, _WIDEST_TITLE), EM, 4)
        self.width = max([entries, *(width_of(line, Style(EM)) for line in self._title)]) + 1

    @property
    def least_height(self) -> float:
        rows = len(self._title) + self._rows + len(_lines(self._legend.neutral))
        return _ROW * (rows + 0.5) + _SHORTEST_BAR * self._legend.continuous

    @property
    def _rows(self) -> int:
        """A label of two lines may have to move on to the next column."""
        lines = [len(_lines(label)) or 1 for label in self._legend.labels[: _MOST_COLUMNS * _MOST_ROWS]]
        return min(-(-sum(lines) // self._columns) + (self._columns > 1 and max(lines) > 1), _MOST_ROWS)

    def marks(self, size: Size, theme: Theme) -> Iterator[Mark]:
        for row, line in enumerate(self._title):
            yield Text(0, (row + 0.5) * _ROW, line, theme.text)
        top = _ROW * len(self._title) + 4
        yield from (self._ramp if self._legend.continuous else self._classes)(top, size[1], theme)

    def _ramp(self, top: float, bottom: float, theme: Theme) -> Iterator[Mark]:
        legend, (low, high) = self._legend, map(_lines, self._legend.labels)
        top += _ROW / 2
        below = _ROW * (len(low) + len(_lines(legend.neutral)))
        height = min(max(bottom - top - below, _SHORTEST_BAR), _LONGEST_BAR)
        for band, colour in enumerate(reversed(legend.colours)):  # each lies over the last, so that no seam shows
            start = height * band / len(legend.colours)
            yield Box(0, top + start, _SWATCH, min(height - start, 3 * height / len(legend.colours)), colour)
        ticks = [(top + (1 - share) * height, [text]) for share, text in self._ticks(height / (2 * _ROW))]
        ticks = [(y, text) for y, text in ticks if top + _ROW * len(high) <= y <= top + height - _ROW]
        for y, lines in ((top, high), *ticks, (top + height, low)):
            yield Line((_SWATCH, y), (_SWATCH + 3, y), theme.text, 0.8)
            yield from _label(lines, 0, y, theme)
        if legend.neutral:
            yield from _entry(_lines(legend.neutral), FAINT, 0, top + height + _ROW * len(low) + 3, theme)

    def _ticks(self, most: float) -> list[tuple[float, str]]:
        """Shares of the bar, and their values."""
        low, high = self._legend.limits or (0, 0)
        if high <= low:
            return []
        counts = float(low).is_integer() and float(high).is_integer() and self._legend.title == "Generation"
        ticks = round_ticks((low, high), most)
        ticks = [(value, f"{value:,.0f}") for value, _ in ticks if value.is_integer()] if counts else ticks
        if not self._legend.labels[0][-1].isdigit():  # the ends say what the signs mean
            ticks = [(value, text.lstrip("\N{MINUS SIGN}")) for value, text in ticks]
        return [((value - low) / (high - low), text) for value, text in ticks]

    def _classes(self, top: float, bottom: float, theme: Theme) -> Iterator[Mark]:
        labels, room = self._legend.labels, min(max((bottom - top) // _ROW, 2), self._rows)
        column = row = 0
        for done, (label, colour) in enumerate(zip(labels, self._legend.colours, strict=True)):
            lines = _lines(label) or [""]
            if row + len(lines) > room and column + 1 < self._columns:
                column, row = column + 1, 0
            x, y = column * (self._column + _GAP), top + (row + 0.5) * _ROW
            if column + 1 == self._columns and row + len(lines) + (done + 1 < len(labels)) > room:
                yield Text(x, y, cut(f"+{len(labels) - done:,} more", self.width - x, Style(_TYPE)), theme.muted, _TYPE)
                return
            yield from _entry(lines, colour, x, y, theme)
            row += len(lines)


def key_above(legend: Legend, width: float, theme: Theme) -> tuple[list[Mark], float]:
    """Its few entries in the middle of one line, or else on a line each, and the height that they take."""
    labels = cut_apart(legend.labels, width - _INDENT - 2, Style(_TYPE))
    starts = np.cumsum([0, *(_INDENT + width_of(label, Style(_TYPE)) + 2 * _GAP for label in labels)])
    inline = starts[-1] <= width
    left = (width + 2 * _GAP - (starts[-1] if inline else np.diff(starts).max())) / 2
    marks: list[Mark] = []
    for place, (label, colour) in enumerate(zip(labels, legend.colours, strict=True)):
        corner = float(left + starts[place] * inline), _ROW * (0.5 + place * (not inline))
        marks += _entry([label], colour, *corner, theme)
    return marks, _ROW * (1 if inline else len(labels))


def _lines(label: str) -> list[str]:
    return lines_of(label, _WIDEST_LABEL, _TYPE, 2)


def _label(lines: list[str], x: float, y: float, theme: Theme) -> Iterator[Mark]:
    return (Text(x + _INDENT, y + row * (_ROW - 2), line, theme.text, _TYPE) for row, line in enumerate(lines))


def _entry(lines: list[str], colour: str, x: float, y: float, theme: Theme) -> Iterator[Mark]:
    yield Box(x, y - _SWATCH / 2, _SWATCH, _SWATCH, colour)
    yield from _label(lines, x, y, theme)
