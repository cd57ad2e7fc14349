"""What the screen and an exported figure agree on: places, sizes, colours and ticks."""

from collections.abc import Callable, Hashable, Sequence
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.model.arrays import Floats
from treeviewer.model.wording import without_middle
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.description import (
    Bars,
    Image,
    Line,
    Mark,
    Photo,
    Plot,
    Points,
    Rule,
    Segments,
    Shapes,
    Texts,
)
from treeviewer.render.theme import Theme

Span = tuple[float, float]
MOST_RIMMED_BARS = 80
_MARGIN = 0.06
_MOST_CELLS_ACROSS = 1500
_MOST_KEY_ENTRIES = 12
_END_LETTERS = 16
_LEAST_TEXT = 0.72
_MOST_DECIMALS = 4


def corners(mark: Mark) -> Floats:
    """(parts, 4): x and y at one end of each part, then at the other. A rule has NaN in the direction it runs in."""
    match mark:
        case Points(x, y) | Line(x, y) | Rule(x, y) | Texts(x, y):
            return _columns(x, y, x, y)
        case Segments(x0, y0, x1, y1):
            return _columns(x0, y0, x1, y1)
        case Bars():
            middle, half = np.asarray(mark.positions, float), np.asarray(mark.thickness, float) / 2
            upright = _columns(middle - half, mark.starts, middle + half, mark.ends)
            return upright[:, [1, 0, 3, 2]] if mark.horizontal else upright
        case Shapes(outlines):
            return np.array([(*own.min(axis=0), *own.max(axis=0)) for own in outlines]).reshape(-1, 4)
        case Photo(_, width, height):
            return _columns(0, 0, width, height)
        case Image(values):
            rows, columns = np.shape(values)
            left, right, bottom, top = mark.extent or (-0.5, columns - 0.5, -0.5, rows - 0.5)
            return _columns(left, bottom, right, top)


def rule_ends(rule: Rule, shown: tuple[Span, Span]) -> list[tuple[float, float, float, float]]:
    """The x and y at both ends of each of its lines that can be seen."""
    (left, right), (bottom, top) = shown
    if rule.x is not None:
        return [(rule.x, bottom, rule.x, top)] * bool(left <= rule.x <= right)
    if rule.y is not None:
        return [(left, rule.y, right, rule.y)] * bool(bottom <= rule.y <= top)
    shifts = dict.fromkeys([side * rule.gap for side in rule.sides] if rule.gap is not None else ())
    reaches = [(max(left, bottom - shift), min(right, top - shift), shift) for shift in shifts]
    return [(first, first + shift, last, last + shift) for first, last, shift in reaches if first < last]


def shown_parts(mark: Points | Segments | Bars | Shapes | Texts, theme: Theme) -> tuple[Floats, list[str]]:
    """The corners and colours of those that are finite."""
    places = corners(mark)
    finite = np.isfinite(places).all(axis=1)
    if isinstance(mark.colours, str):
        return places[finite], [colour_of(mark.colours, theme)] * int(finite.sum())
    inks = {colour: colour_of(colour, theme) for colour in set(mark.colours)}
    return places[finite], [inks[mark.colours[part]] for part in np.flatnonzero(finite).tolist()]


def spans(plot: Plot) -> tuple[Span, Span]:
    """From low to high, across and up. Bars stand on the axis and images touch it; other marks get a margin."""
    found = []
    for direction, axis in enumerate((plot.x, plot.y)):
        reaches = [(mark, corners(mark)[:, direction::2]) for mark in plot.marks]
        reaches = [(mark, own[np.isfinite(own)]) for mark, own in reaches if np.isfinite(own).any()]
        values = np.concatenate([own for _, own in reaches] or [np.zeros(1)])
        low, high = axis.limits or (float(values.min()), float(values.max()))
        if high - low <= 1e-12 * abs(high):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        elif not axis.limits and not any(isinstance(mark, Image | Photo) for mark, _ in reaches):
            stands = low == 0 and any(isinstance(mark, Bars) and mark.horizontal != direction for mark, _ in reaches)
            margin = (high - low) * max(_MARGIN, 0.4 / len(axis.ticks) if axis.ticks else 0)  # room for a few words
            low, high = low - margin * (not stands), high + margin
        found.append((low, high))
    return found[0], found[1]


def label_corner(plot: Plot, rule: Rule, across: Span) -> tuple[bool, bool]:
    """Whether an upright rule's label is at its foot, and on its left. Rules take turns, so that labels do not meet."""
    labelled = [mark for mark in plot.marks if isinstance(mark, Rule) and mark.x is not None and mark.label]
    return rule in labelled[1::2], bool((rule.x or 0) > sum(across) / 2) != plot.x.reversed


def place_in(plot: Plot, which: Hashable) -> tuple[float, float] | None:
    """That of the point with this id."""
    for mark in plot.marks:
        if isinstance(mark, Points) and mark.ids is not None and which in (ids := list(mark.ids)):
            x, y = corners(mark)[ids.index(which), :2].tolist()
            return x, y
    return None


def colour_of(colour: str, theme: Theme) -> str:
    return colour if colour.startswith("#") else str(getattr(theme, colour))


def point_size(points: Points) -> float:
    return points.size or min(max(26 / sqrt(sqrt(np.size(points.x) or 1)), 3.5), 10)


def cells(image: Image) -> tuple[Floats, Span]:
    """The values, thinned to what a picture can show, and the two that lie at the ends of the ramp."""
    values = np.asarray(image.values, float)
    step = -(-max(values.shape) // _MOST_CELLS_ACROSS)
    low, high = image.extremes
    return values[::step, ::step], (low, high if high > low else low + 1)


def fitting(ticks: Sequence[tuple[float, str]], span: Span, room: float) -> list[tuple[float, str]]:
    """Those within the span, none closer than `room` to the one before."""
    kept: list[tuple[float, str]] = []
    for place, text in sorted(ticks):
        if span[0] <= place <= span[1] and (not kept or place - kept[-1][0] >= room):
            kept.append((place, text))
    return kept


def round_ticks(span: Span, most: float) -> list[tuple[float, str]]:
    """Numbers in steps of 1, 2 or 5 times a power of ten."""
    least = (span[1] - span[0]) / max(most, 3)
    step = next(step for step in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least)) if step >= least)
    places = step * np.arange(np.ceil(span[0] / step), np.floor(span[1] / step) + 1) + 0.0  # no negative zero
    if len(places) < 2 and most < 5:  # one number gives no scale
        return round_ticks(span, max(most, 3) + 1)
    decimals = int(-np.floor(np.log10(step) + 1e-9))
    form = f",.{decimals}f" if 0 < decimals <= _MOST_DECIMALS else ",.8g"  # 0.95, 1.00, 1.05
    return [(float(place), f"{place:{form}}".replace("-", "\N{MINUS SIGN}")) for place in places]


def key_entries(legend: Legend, theme: Theme, most: int = _MOST_KEY_ENTRIES) -> list[tuple[str, str | None]]:
    """Labels with their colours. Past the `most`, the last entry counts the rest."""
    pairs = zip(legend.labels, legend.colours, strict=True)
    entries: list[tuple[str, str | None]] = [(shortened(label), colour_of(colour, theme)) for label, colour in pairs]
    if len(entries) > most + 1:
        entries[most:] = [(f"and {len(entries) - most:,} more", None)]
    return entries


def fitted_lines(mark: Texts, width_of: Callable[[str], float], per_unit: float) -> tuple[list[str], float]:
    """The lines as they fit their room, and their size. `width_of` measures at the usual size, as `per_unit` does."""
    if mark.room is None:
        return list(mark.texts), mark.size
    room, widest = mark.room * per_unit, max(map(width_of, mark.texts), default=0)
    size = max(min(mark.size, room / (widest or 1)), min(mark.size, _LEAST_TEXT))
    lines = []
    for text in mark.texts:
        cuts = (without_middle(text, kept) for kept in range(min(len(text), 80), 1, -1))
        lines.append(
            next(
                (own for own in ((text,) if mark.whole else (text, *cuts)) if width_of(own) * size <= room * 1.001), ""
            )
        )
    return lines, size


def shortened(text: str) -> str:
    return text if len(text) <= 2 * _END_LETTERS + 1 else without_middle(text, 2 * _END_LETTERS)


def _columns(*columns: ArrayLike | None) -> Floats:
    return np.column_stack(np.broadcast_arrays(*(np.atleast_1d(np.asarray(column, float)) for column in columns)))
