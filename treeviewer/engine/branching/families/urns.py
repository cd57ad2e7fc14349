"""Poisson, binomial and negative binomial counts, their multinomial forms, and each with extra zeros.

With rates r, their sum R, a brood's total T and a = 1 / size, all are

    log p(y) = sum_{j < T} log(1 + kind a j) + sum_i (y_i log r_i - log y_i!) - (1 / a + [kind > 0] T) log(1 + a R),

which tends to independent Poisson counts as a tends to 0. A binomial's odds are a r; otherwise r is the mean.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from treeviewer.engine.branching.families.observed import log_factorial
from treeviewer.engine.branching.families.regression import Rates
from treeviewer.model.arrays import Floats, Ints


class Kind(IntEnum):
    """The sign of the variance less the mean."""

    BINOMIAL = -1
    POISSON = 0
    NEGATIVE_BINOMIAL = 1


_TITLES = {
    Kind.BINOMIAL: ("binomial", "multinomial"),
    Kind.POISSON: ("Poisson", "Poisson"),
    Kind.NEGATIVE_BINOMIAL: ("negative binomial", "negative multinomial"),
}


@dataclass(frozen=True, eq=False)
class Urn:
    kind: Kind
    rates: Rates
    size: float
    """The binomial's number of trials or the negative binomial's shape; infinite for Poisson counts."""
    extra_zeros: float | None
    """The chance that all the counts are zero whatever the rates; None if the law is not zero-inflated."""

    @property
    def title(self) -> str:
        name = _TITLES[self.kind][len(self.rates.intercepts) > 1]
        return name if self.extra_zeros is None else f"zero-inflated {name}"

    @property
    def parameter_count(self) -> int:
        return self.rates.parameter_count + (self.kind != Kind.POISSON) + (self.extra_zeros is not None)

    @property
    def effects(self) -> Floats:
        return self.rates.slopes

    def log_probabilities(self, counts: Ints, given: Ints) -> Floats:
        log_rates, totals = self.rates.logs(given), counts.sum(axis=1)
        logs = (counts * log_rates - log_factorial(counts)).sum(axis=1)
        logs += total_terms(self.kind, self.size, totals, np.exp(log_rates).sum(axis=1))
        return np.asarray(inflate(logs, totals, self.extra_zeros) if self.extra_zeros else logs)

    def means(self, given: Ints) -> Floats:
        rates = np.exp(self.rates.logs(given))
        if self.kind == Kind.BINOMIAL:
            rates /= 1 + rates.sum(axis=1, keepdims=True) / self.size
        return np.asarray(rates * (1 - (self.extra_zeros or 0.0)))

    def sample(self, given: Ints, random: np.random.Generator) -> Ints:
        rates, rows = np.exp(self.rates.logs(given)), len(given)
        if self.kind == Kind.BINOMIAL:
            odds = np.column_stack([rates / self.size, np.ones(rows)])
            counts = random.multinomial(int(self.size), odds / odds.sum(axis=1, keepdims=True))[:, :-1]
        elif self.kind == Kind.POISSON:
            counts = random.poisson(rates)
        else:
            counts = random.poisson(rates * random.gamma(self.size, 1 / self.size, (rows, 1)))
        return np.asarray(counts * (random.random((rows, 1)) >= self.extra_zeros) if self.extra_zeros else counts)


def total_terms(kind: Kind, size: float, totals: Ints, total_rates: Floats) -> Floats:
    """The terms of log p that depend on the counts only through their total."""
    if kind == Kind.POISSON:
        return -total_rates
    factors = _log_factors(kind, size, int(totals.max(initial=0)))[totals]
    power = size + totals if kind == Kind.NEGATIVE_BINOMIAL else size
    return np.asarray(factors - power * np.log1p(total_rates / size))


@lru_cache(maxsize=8)
def _log_factors(kind: Kind, size: float, most: int) -> Floats:
    steps = np.arange(most) * (float(kind) / size)
    return sums_below(np.log1p(steps, out=np.full(most, -np.inf), where=steps > -1 + 1e-12))


def sums_below(terms: Floats) -> Floats:
    sums = np.zeros(len(terms) + 1)
    terms.cumsum(out=sums[1:])
    return sums


def inflate(logs: Floats, totals: Ints, extra_zeros: float) -> Floats:
    kept = logs + np.log1p(-extra_zeros)
    return np.asarray(np.logaddexp(kept, np.log(extra_zeros), out=kept, where=totals == 0))
