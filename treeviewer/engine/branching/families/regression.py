"""Rates whose logarithms are linear in the parents' counts."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.families.observed import NEVER, Observed
from treeviewer.model.arrays import Floats, Ints

_HIGHEST_LOG_RATE = 300.0


@dataclass(frozen=True, eq=False)
class Rates:
    """Never extrapolated: parents' counts and the rates are held to the range of the fit, so no simulation explodes."""

    intercepts: Floats
    """(d,)"""
    slopes: Floats
    """(g, d)"""
    slope_count: int
    logarithmic: bool
    """Whether a parent acts through log(1 + count) rather than its count."""
    given_range: tuple[Ints, Ints]
    log_range: tuple[Floats, Floats]

    @property
    def parameter_count(self) -> int:
        return len(self.intercepts) + self.slope_count

    def logs(self, given: Ints) -> Floats:
        """(m, d)"""
        predictors = _predictors(np.clip(given, *self.given_range), self.logarithmic)
        return np.asarray(np.clip(self.intercepts + predictors @ self.slopes, *self.log_range))


class Design:
    """Maps a vector of coefficients, the d intercepts first, to the log rates of the observed rows."""

    def __init__(self, observed: Observed, *, logarithmic: bool = False) -> None:
        self.observed, self.logarithmic = observed, logarithmic
        predictors = _predictors(observed.given, logarithmic)
        self._centres = observed.weights @ predictors / observed.size
        rows, width = observed.counts.shape
        self._parents, children = np.nonzero(observed.arcs)
        self.targets = np.concatenate([np.arange(width), children])
        """(p,) The count on which each coefficient acts."""
        self.columns = np.concatenate([np.ones((rows, width)), (predictors - self._centres)[:, self._parents]], axis=1)
        """(m, p)"""
        self._spread = (self.targets[:, None] == np.arange(width)).astype(float)
        self.same_target = self._spread @ self._spread.T
        self.size = len(self.targets)

    def start(self) -> Floats:
        """The Poisson fit without slopes."""
        means = self.observed.weights @ self.observed.counts / self.observed.size
        return np.concatenate([np.log(np.maximum(means, np.exp(NEVER))), np.zeros(len(self._parents))])

    def log_rates(self, coefficients: Floats) -> Floats:
        logs = self.columns @ (coefficients[: self.size, None] * self._spread)
        return np.asarray(np.minimum(logs, _HIGHEST_LOG_RATE))

    def rates(self, coefficients: Floats) -> Rates:
        given, width = self.observed.given, self.observed.counts.shape[1]
        slopes = np.zeros(self.observed.arcs.shape)
        slopes[self.observed.arcs] = coefficients[width : self.size]
        logs = self.log_rates(coefficients)
        return Rates(
            coefficients[:width] - self._centres @ slopes,
            slopes,
            len(self._parents),
            self.logarithmic,
            (given.min(axis=0), given.max(axis=0)),
            (logs.min(axis=0), logs.max(axis=0)),
        )


def _predictors(given: Ints, logarithmic: bool) -> Floats:
    return np.log1p(given) if logarithmic else given.astype(float)
