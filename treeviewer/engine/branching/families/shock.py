"""Common-shock Poisson counts: each is a Poisson count of its own plus one that all share."""

import math
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.families.newton import Slopes, maximise
from treeviewer.engine.branching.families.observed import Fit, log_factorial, normalised
from treeviewer.engine.branching.families.regression import Design, Rates
from treeviewer.model.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class CommonShock:
    rates: Rates
    log_shock: float
    title = "common-shock Poisson"

    @property
    def parameter_count(self) -> int:
        return self.rates.parameter_count + 1

    @property
    def effects(self) -> Floats:
        return self.rates.slopes

    def log_probabilities(self, counts: Ints, given: Ints) -> Floats:
        return _Shocks(counts).weigh(self.rates.logs(given), self.log_shock)[1]

    def means(self, given: Ints) -> Floats:
        return np.asarray(np.exp(self.rates.logs(given)) + math.exp(self.log_shock))

    def sample(self, given: Ints, random: np.random.Generator) -> Ints:
        own = random.poisson(np.exp(self.rates.logs(given)))
        return np.asarray(own + random.poisson(math.exp(self.log_shock), (len(given), 1)))


class _Shocks:
    """The values that the shared count may have had in each row."""

    def __init__(self, counts: Ints) -> None:
        self._counts = counts
        self.values = np.arange(counts.min(axis=1).max(initial=0) + 1)
        own = counts[:, None, :] - self.values[:, None]
        ways = -log_factorial(np.maximum(own, 0)).sum(axis=2) - log_factorial(self.values)
        self._log_ways = np.where(own.min(axis=2) >= 0, ways, -np.inf)

    def weigh(self, log_rates: Floats, log_shock: float) -> tuple[Floats, Floats]:
        """The chance of each value given the row, and the row's log-probability."""
        chances, logs = normalised(self._log_ways + (log_shock - log_rates.sum(axis=1))[:, None] * self.values)
        return chances, logs + (self._counts * log_rates - np.exp(log_rates)).sum(axis=1) - math.exp(log_shock)


def fit_common_shock(design: Design, poisson: Floats, *, to_beat: float = -math.inf) -> Fit | None:
    """From the coefficients of independent Poisson counts; None if a small shock would not improve on those."""
    observed = design.observed
    counts, weights = observed.counts, observed.weights
    means = np.exp(design.log_rates(poisson))
    if weights @ (counts / np.maximum(means, 1e-12)).prod(axis=1) <= observed.size:
        return None
    shocks = _Shocks(counts)

    def likelihood(at: Floats) -> tuple[float, Slopes]:
        log_rates, log_shock = design.log_rates(at), min(at[-1], 30.0)
        chances, logs = shocks.weigh(log_rates, log_shock)

        def slopes() -> tuple[Floats, Floats]:
            # Louis's identity, the missing datum being the shared count.
            rates, shock = np.exp(log_rates), observed.size * math.exp(log_shock)
            shared, jacobian = chances @ shocks.values, design.jacobian(at, rates)
            scores, separate = design.poisson_slopes(jacobian, counts - shared[:, None], rates, weights)
            contrasts = np.column_stack([jacobian, -np.ones(len(counts))])
            information = (contrasts.T * (weights * (shared**2 - chances @ shocks.values**2))) @ contrasts
            information[:-1, :-1] += separate
            information[-1, -1] += shock
            return np.append(weights @ scores, weights @ shared - shock), information

        return float(weights @ logs), slopes

    residuals = counts - means
    covariance = ((residuals.T * weights) @ residuals).min() / observed.size
    room = float(weights @ counts.min(axis=1)) / observed.size
    first_shock = min(max(covariance, 0.05 * room), 0.9 * room)
    start = np.append(
        design.scaled(poisson, 1 - first_shock * observed.size / (weights @ counts)), math.log(first_shock)
    )
    peak = maximise(likelihood, start, to_beat=to_beat + observed.price * len(start))
    return Fit(CommonShock(design.rates(peak.at), float(peak.at[-1])), peak.height)
