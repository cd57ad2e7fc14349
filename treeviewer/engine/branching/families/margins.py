"""The forms that one count's own term in a log-linear law may take."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from treeviewer.engine.branching.families.observed import NEVER, log_factorial
from treeviewer.model.arrays import Floats

_OPTIMISM = 1.4
"""A gain that is reckoned within one margin understates the gain in the whole table."""


class Form(IntEnum):
    POISSON = 0
    """a y - log y!"""
    SHAPED = 1
    """a y + b log y!"""
    FREE = 2
    """A value for each level."""


class Margin(NamedTuple):
    """The term is offset + coefficients @ statistics, at each level."""

    offset: Floats
    statistics: Floats
    start: list[float]
    parameter_count: int


def margin_of(form: Form, seen: Floats) -> Margin:
    """`seen` is how many are at each level."""
    levels = np.arange(len(seen))
    if form == Form.FREE:
        base, *others = np.flatnonzero(seen)
        start = np.log(seen[others] / seen[base]).tolist()
        return Margin(np.where(seen > 0, 0.0, NEVER), np.eye(len(seen))[others], start, len(seen) - 1)
    mean, factorials = seen @ levels / seen.sum(), log_factorial(levels)
    count = 1 if form == Form.POISSON else 2
    start = [np.log(mean) if mean else NEVER, 0.0]
    return Margin(-factorials, np.array([levels, factorials][:count]), start[:count], count)


def first_form(seen: Floats, price: float) -> Form:
    """Free if there is a gap where many would be expected, as when forks are always in two."""
    gaps = (seen[1:-1] == 0) & (np.minimum(seen[:-2], seen[2:]) > len(seen) * price)
    return Form.FREE if gaps.any() else Form.POISSON


def richer_form(form: Form, seen: Floats, expected: Floats, price: float, *, shapes: bool) -> Form:
    """The form that promises the best BIC, from how the fitted margin misses the observed one."""
    if form == Form.FREE or len(seen) < 3:
        return form
    misfit = divergence(seen, expected)
    gains = {form: 0.0, Form.FREE: _OPTIMISM * misfit - price * (len(seen) - 2 - form)}
    if shapes and form == Form.POISSON and len(seen) > 3 and _OPTIMISM * misfit > price:
        gains[Form.SHAPED] = _OPTIMISM * min(_shape_gain(seen, expected), misfit) - price
    return max(gains, key=gains.__getitem__)


def divergence(seen: Floats, expected: Floats) -> float:
    """The log-likelihood that a histogram would gain from its own shares."""
    return float(seen @ np.log((seen + 1e-12) / (expected + 1e-12)))


def _shape_gain(seen: Floats, expected: Floats) -> float:
    """Half of the score statistic for log y!, given y."""
    levels = np.arange(len(seen))
    linear, curved = (own - expected @ own / expected.sum() for own in (levels, log_factorial(levels)))
    curved -= linear * (expected @ (linear * curved)) / (expected @ linear**2 + 1e-12)
    return float((seen @ curved) ** 2 / (expected @ curved**2 + 1e-12)) / 2
