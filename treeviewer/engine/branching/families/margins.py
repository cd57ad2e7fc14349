"""The forms that one count's own term in a log-linear law may take."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from treeviewer.engine.branching.families.observed import NEVER, log_factorial
from treeviewer.model.arrays import Floats

_OPTIMISM = 1.4
"""A gain that is reckoned within one margin understates the gain in the whole table."""


class Form(Enum):
    POISSON = "a y - log y!"
    BINOMIAL = "a y - log y! - log (top - y)!"
    SHAPED = "a y + b log y!"
    FREE = "a value for each level"


class Margin(NamedTuple):
    """The term is offset + coefficients @ statistics, at each level."""

    offset: Floats
    statistics: Floats
    start: list[float]
    parameter_count: int


def margin_of(form: Form, seen: Floats) -> Margin:
    """`seen` is how many are at each level."""
    levels = np.arange(len(seen), dtype=float)
    if form == Form.FREE:
        base, *others = np.flatnonzero(seen)
        start = np.log(seen[others] / seen[base]).tolist()
        return Margin(np.where(seen > 0, 0.0, NEVER), np.eye(len(seen))[others], start, len(seen) - 1)
    mean, factorials = seen @ levels / seen.sum(), log_factorial(np.arange(len(seen)))
    tilt = np.log(mean) if mean else NEVER
    if form == Form.BINOMIAL:
        return Margin(-factorials - factorials[::-1], levels[None], [tilt - np.log(max(levels[-1] - mean, 1e-3))], 1)
    if form == Form.SHAPED:
        return Margin(-factorials, np.array([levels, factorials]), [tilt, 0.0], 2)
    return Margin(-factorials, levels[None], [tilt], 1)


def first_form(seen: Floats, price: float) -> Form:
    """Free if there is a gap where many would be expected, as when forks are always in two."""
    gaps = (seen[1:-1] == 0) & (np.minimum(seen[:-2], seen[2:]) > len(seen) * price)
    return Form.FREE if gaps.any() else Form.POISSON


def richer_form(form: Form, seen: Floats, expected: Floats, price: float, *, shapes: bool) -> Form:
    """The form that promises the best BIC, from how the fitted margin misses the observed one."""
    if form == Form.FREE or len(seen) < 3:
        return form
    misfit = divergence(seen, expected)
    gains = {form: 0.0, Form.FREE: _OPTIMISM * misfit - price * (len(seen) - 2 - (form == Form.SHAPED))}
    if shapes and form != Form.SHAPED and misfit > 1:
        factorials = log_factorial(np.arange(len(seen)))
        if len(seen) > 3:
            score, variance = _score(factorials, seen, expected)
            gains[Form.SHAPED] = _OPTIMISM * min(score**2 / variance / 2, misfit) - price
        if form == Form.POISSON and seen[-1]:
            score, variance = _score(-factorials[::-1], seen, expected)
            # It costs nothing, so it is tried first whenever the count is narrow enough to be nearly halfway there.
            if score > 0.3 * variance:
                return Form.BINOMIAL
    return max(gains, key=gains.__getitem__)


def divergence(seen: Floats, expected: Floats) -> float:
    """The log-likelihood that a histogram would gain from its own shares."""
    return float(seen @ np.log((seen + 1e-12) / (expected + 1e-12)))


def _score(term: Floats, seen: Floats, expected: Floats) -> tuple[float, float]:
    """The slope and the curvature of the log-likelihood in a new term, with the mean kept fitted."""
    linear, curved = (own - expected @ own / expected.sum() for own in (np.arange(len(seen)), term))
    curved -= linear * (expected @ (linear * curved)) / (expected @ linear**2 + 1e-12)
    return float(seen @ curved), float(expected @ curved**2) + 1e-12
