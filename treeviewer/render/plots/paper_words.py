"""The words within a plot on paper."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from treeviewer.model.arrays import Floats
from treeviewer.model.wording import counted
from treeviewer.render.plots.callouts import placed_callouts
from treeviewer.render.plots.description import Callouts, Plot, Rule, Texts
from treeviewer.render.plots.layout import Span, colour_of, fitted_lines, label_corner, rule_ends, shown_parts
from treeviewer.render.plots.surface import EM, PLAIN, SMALLEST, TICK, Area, Surface
from treeviewer.render.plots.word_places import INKED, NUDGES, WordPlaces, shifts_of
from treeviewer.render.theme import LIGHT, Theme
from treeviewer.render.typesetting import cut, width_of

_CALLOUT_SHRINK = 0.9  # paper is sharper than a screen, and cannot be zoomed to make room


class _Word(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    width: float
    colour: str


def height_for_words(plot: Plot, shown: tuple[Span, Span], width: float) -> float:
    """The least at which those that have a room of their own keep off each other."""
    (left, right), (low, high) = shown
    per_unit, boxes = width / (right - left), []
    for mark in plot.marks:
        if isinstance(mark, Texts) and mark.room is not None:
            for word in _words(mark, per_unit, LIGHT):
                start = word.x * per_unit - mark.anchor * word.width
                boxes.append((start, start + word.width, word.y, word.size))
    starts, ends, heights, sizes = np.reshape(boxes, (-1, 4)).T[:, :, None]
    gaps = abs(heights - heights.T) / (high - low)
    meeting = (starts < ends.T) & (ends > starts.T) & (gaps > 1e-9)
    return float(np.max((sizes + sizes.T)[meeting] / 2 / gaps[meeting], initial=0)) * (INKED if plot.equal else 1.1)


class Writer:
    """It remembers where it has written. A word with no room of its own moves by a line if need be, or is left out."""

    def __init__(self, surface: Surface, axes: Axes, box: Area, plot: Plot, shown: tuple[Span, Span]) -> None:
        self._surface, self._axes, self._plot, self._shown = surface, axes, plot, shown
        self._size, self._places = np.array(box[2:]), WordPlaces(box.width, box.height)
        self._left_out = 0

    def texts(self, mark: Texts, order: int) -> None:
        per_unit = self._size[0] / (self._shown[0][1] - self._shown[0][0])
        for word in _words(mark, per_unit, self._surface.theme):
            place = self._seen(np.array([word.x, word.y]))
            self._write(word, place, mark.anchor, order, shifts_of(mark), backed=mark.backed)

    def callouts(self, mark: Callouts, order: int) -> None:
        style = PLAIN._replace(size=max(_CALLOUT_SHRINK * mark.size * EM, SMALLEST))
        self._left_out += len(mark.texts)
        box, theme = np.array([(0, 0), self._size]), self._surface.theme
        for text, centre, leader in placed_callouts(
            mark, self._seen, box, 1.15 * style.size, lambda text: width_of(text, style)
        ):
            word = _Word(text, 0, 0, style.size, width_of(text, style), theme.text)
            self._left_out -= 1
            self._write(word, centre, 0.5, order, (), backed=True)
            if leader is not None:
                ends, width = (leader / self._size).T, 0.35 * self._surface.zoom
                self._axes.plot(*ends, color=theme.accent, lw=width, zorder=order - 1.5, transform=self._axes.transAxes)

    def rule_label(self, rule: Rule, order: int) -> None:
        ends, (width, height) = rule_ends(rule, self._shown), self._size
        if not ends or not rule.label:
            return
        x, y = self._seen(np.reshape(ends[0], (2, 2))).mean(axis=0)
        if rule.x is not None:
            at_foot, on_left = label_corner(self._plot, rule, self._shown[0])
            place, anchor = (x + (-2.5 if on_left else 2.5), 5 if at_foot else height - 4), int(on_left)
        else:
            place, anchor = ((width - 2, y + 5), 1) if rule.y is not None else ((x + 4, y - 6), 0)
        ink = colour_of(rule.colour, self._surface.theme)
        word = _Word(rule.label, 0, 0, TICK.size, width_of(rule.label, TICK), ink)
        self._write(word, np.array(place), anchor, order, NUDGES, backed=True)

    def own_up(self, order: int) -> None:
        """Say in a free corner how many words found no room."""
        text, style = f"No room for {counted(self._left_out, 'label')}.", PLAIN._replace(size=SMALLEST)
        word = _Word(text, 0, 0, SMALLEST, width_of(text, style), self._surface.theme.muted)
        for corner in ((1, 0), (1, 1), (0, 0), (0, 1)) if self._left_out else ():
            if self._write(word, self._size * corner, corner[0], order, (0,), backed=True):
                return

    def _seen(self, places: Floats) -> Floats:
        """In points from the lower left corner."""
        low, high = np.transpose(self._shown)
        shares = (places - low) / (high - low)
        return np.asarray(np.where((self._plot.x.reversed, self._plot.y.reversed), 1 - shares, shares) * self._size)

    def _write(
        self, word: _Word, place: Floats, anchor: float, order: int, shifts: Sequence[float], *, backed: bool = False
    ) -> bool:
        """At the first of the shifts that is free, if any are given. It says whether it did."""
        (x, y), (room, top), style = place.tolist(), self._size.tolist(), PLAIN._replace(size=word.size)
        text, width, half = cut(word.text, room, style), min(word.width, room), INKED * word.size / 2
        if not (spot := self._places.take(x - anchor * width, y, width, word.size, shifts)):
            self._left_out += 1
            return False
        (left, y), zoom = spot, self._surface.zoom
        if backed:  # no higher than its letters, so that it spares a line along which they run
            corner, sides = np.array([(left - 0.3, y - half), (width + 0.6, 2 * half)]) / self._size
            ground = Rectangle(corner, *sides, facecolor=self._surface.theme.view, alpha=0.85, linewidth=0)
            self._axes.add_artist(ground).set(transform=self._axes.transAxes, zorder=order - 0.1)
        self._axes.text(
            (left + anchor * width) / room,
            (y - 0.35 * word.size) / top,
            text,
            color=word.colour,
            ha=("left", "center", "right")[round(2 * anchor)],
            size=zoom * word.size,
            zorder=order,
            transform=self._axes.transAxes,
        )
        return True


def _words(mark: Texts, per_unit: float, theme: Theme) -> list[_Word]:
    """They are never too small to read."""
    legible = replace(mark, size=max(mark.size, SMALLEST / EM))
    lines, share = fitted_lines(legible, lambda text: width_of(text, PLAIN), per_unit)
    places, colours = shown_parts(mark, theme)
    return [
        _Word(line, x, y, share * EM, share * width_of(line, PLAIN), ink)
        for (x, y), line, ink in zip(places[:, :2].tolist(), lines, colours, strict=True)
        if line
    ]
