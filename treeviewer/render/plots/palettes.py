"""Colours for the values in a plot, with the legend that explains them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from treeviewer.model.wording import natural_key
from treeviewer.render.colouring import Legend, ramp
from treeviewer.render.theme import GROUPS, NEUTRAL, RAMP, class_colour


def class_colours(title: str, values: Sequence[str | None]) -> tuple[list[str], Legend]:
    """One colour for each group of trees, in natural order. None is grey."""
    levels = sorted({value for value in values if value is not None}, key=natural_key)
    colours: dict[str | None, str] = {level: class_colour(index, GROUPS) for index, level in enumerate(levels)}
    if None in values:
        colours[None] = NEUTRAL
    labels = tuple("no value" if level is None else level for level in colours)
    return [colours[value] for value in values], Legend(title, labels, tuple(colours.values()))


def ramp_colours(title: str, values: ArrayLike | Sequence[float | None]) -> tuple[list[str], Legend]:
    """Along the ramp from the least value to the greatest. None and NaN are grey."""
    numbers = np.asarray(values, float)
    paint = ramp(title + " (grey: no value)" * bool(np.isnan(numbers).any()), [numbers])
    return [f"#{channels.tobytes().hex()}" for channels in paint.colours[0].round().astype(np.uint8)], paint.legend


def ramp_legend(title: str, values: ArrayLike, stops: Sequence[str] = RAMP) -> Legend:
    """The colour bar of an `Image`, from its `extremes` and `stops`."""
    return ramp(title, [np.array(extremes_of(values))], stops=stops).legend


def extremes_of(values: ArrayLike) -> tuple[float, float]:
    """The least and the greatest that are not NaN, or zeros."""
    low, high = (np.nan_to_num(end.reduce(np.asarray(values, float), axis=None)) for end in (np.fmin, np.fmax))
    return float(low), float(high)
