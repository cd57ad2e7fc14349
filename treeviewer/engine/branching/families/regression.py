"""How the parents' counts set the rates of a component's counts."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from treeviewer.engine.branching.families.observed import NEVER, Observed
from treeviewer.model.arrays import Floats, Ints

_HIGHEST_LOG_RATE = 300.0


class Link(Enum):
    EXPONENTIAL = "log rate = a + b x"
    POWER = "log rate = a + b log(1 + x)"
    ADDITIVE = "rate = a + b x, with a and b positive"


@dataclass(frozen=True, eq=False)
class Rates:
    """Never extrapolated: parents' counts and the rates are held to the range of the fit, so no simulation explodes."""

    link: Link
    intercepts: Floats
    """(d,)"""
    slopes: Floats
    """(g, d)"""
    parameter_count: int
    given_range: tuple[Ints, Ints]
    log_range: tuple[Floats, Floats]

    def logs(self, given: Ints) -> Floats:
        """(m, d)"""
        linear = self.intercepts + _predictors(np.clip(given, *self.given_range), self.link) @ self.slopes
        return np.asarray(np.clip(np.log(linear) if self.link is Link.ADDITIVE else linear, *self.log_range))


class Design:
    """Maps a vector of coefficients, the d intercepts first, to the log rates of the observed rows.

    The additive link's coefficients are held as logarithms, which keeps them positive.
    """

    def __init__(self, observed: Observed, link: Link = Link.EXPONENTIAL) -> None:
        self.observed, self.link = observed, link
        self._additive = link is Link.ADDITIVE
        predictors = _predictors(observed.given, link)
        self._centres = observed.weights @ predictors / observed.size
        rows, self._width = observed.counts.shape
        self._parents, children = np.nonzero(observed.arcs)
        self.targets = np.concatenate([np.arange(self._width), children])
        """(p,) The count on which each coefficient acts."""
        self.size = len(self.targets)
        self._columns = np.ones((rows, self.size), order="F")
        self._columns[:, self._width :] = (predictors if self._additive else predictors - self._centres)[
            :, self._parents
        ]
        self._spread = (self.targets[:, None] == np.arange(self._width)).astype(float)
        self._same_target = self._spread @ self._spread.T

    def start(self) -> Floats:
        """Coefficients that give each count its mean."""
        means = np.maximum(self.observed.weights @ self.observed.counts / self.observed.size, np.exp(NEVER))
        if not self._additive:
            return np.concatenate([np.log(means), np.zeros(len(self._parents))])
        typical = np.concatenate([np.ones(self._width), np.maximum(self._centres[self._parents], 0.1)])
        return np.asarray(np.log((means / self._spread.sum(axis=0))[self.targets] / typical))

    def scaled(self, coefficients: Floats, factors: Floats | float) -> Floats:
        """The coefficients that multiply each count's rates by its factor."""
        shifts = np.log(np.full(self._width, factors))[self.targets]
        if not self._additive:
            shifts[self._width :] = 0
        return np.asarray(coefficients + shifts)

    def log_rates(self, coefficients: Floats) -> Floats:
        linear = np.dot(self._columns, self._natural(coefficients)[:, None] * self._spread)
        return np.asarray(np.log(linear) if self._additive else np.minimum(linear, _HIGHEST_LOG_RATE))

    def by_coefficient(self, values: Floats | Ints) -> Floats | Ints:
        """(m, d) made ready to multiply (m, p)."""
        return values if self._width == 1 else np.dot(self._spread, values.T).T

    def jacobian(self, coefficients: Floats, rates: Floats) -> Floats:
        """(m, p) The slope in each coefficient of its own count's log rate."""
        if self._additive:
            return np.asarray(self._columns * self._natural(coefficients) / self.by_coefficient(rates))
        return self._columns

    def poisson_slopes(
        self, jacobian: Floats, counts: Floats | Ints, means: Floats, weights: Floats
    ) -> tuple[Floats, Floats]:
        """Each row's score and the summed information, if these were independent Poisson counts with these means."""
        scores = jacobian * self.by_coefficient(counts - means)
        spread = jacobian * self.by_coefficient(counts if self._additive else means)
        information = (spread.T * weights) @ jacobian * self._same_target
        return scores, information - np.diag(weights @ scores) if self._additive else information

    def rates(self, coefficients: Floats) -> Rates:
        given, natural, logs = self.observed.given, self._natural(coefficients), self.log_rates(coefficients)
        intercepts, slopes = natural[: self._width], np.zeros(self.observed.arcs.shape)
        slopes[self.observed.arcs] = natural[self._width :]
        if not self._additive:
            intercepts = intercepts - self._centres @ slopes
        ranges = (given.min(axis=0), given.max(axis=0)), (logs.min(axis=0), logs.max(axis=0))
        return Rates(self.link, intercepts, slopes, self.size, *ranges)

    def _natural(self, coefficients: Floats) -> Floats:
        own = coefficients[: self.size]
        return np.exp(np.minimum(np.maximum(own, 2 * NEVER), -2 * NEVER)) if self._additive else own


def _predictors(given: Ints, link: Link) -> Floats:
    return np.log1p(given) if link is Link.POWER else given.astype(float)
