"""What one component is fitted to, and what a fit of any family offers."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Protocol

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints

NEVER = -30.0
"""The logarithm of a rate that is estimated as zero."""


class Conditional(Protocol):
    """A law of (m, d) counts given the (m, g) counts of their parents in the graph."""

    @property
    def title(self) -> str: ...

    @property
    def parameter_count(self) -> int: ...

    @property
    def effects(self) -> Floats:
        """(g, d) Positive where a parent raises a count."""

    def log_probabilities(self, counts: Ints, given: Ints) -> Floats: ...

    def means(self, given: Ints) -> Floats: ...

    def sample(self, given: Ints, random: np.random.Generator) -> Ints: ...


class Fit(NamedTuple):
    law: Conditional
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class Observed:
    counts: Ints
    """(m, d)"""
    given: Ints
    """(m, g)"""
    weights: Floats
    """(m,) All positive."""
    arcs: Flags
    """(g, d) Which parent acts on which count."""

    @cached_property
    def size(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def price(self) -> float:
        """The log-likelihood that BIC asks of a parameter. A lone parent pays as two do, or any would be free."""
        return math.log(max(self.size, 2.0)) / 2

    @cached_property
    def totals(self) -> Ints:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def most_children(self) -> int:
        """The least size that a binomial can have."""
        return max(int(self.totals.max()), 1)

    @cached_property
    def log_factorials(self) -> Floats:
        return np.asarray(log_factorial(self.counts).sum(axis=1))

    def merit(self, fit: Fit) -> float:
        """Minus half of BIC."""
        return fit.log_likelihood - self.price * fit.law.parameter_count


def log_factorial(counts: Ints) -> Floats:
    return _log_factorials(int(counts.max(initial=0)).bit_length())[counts]


@cache
def _log_factorials(bits: int) -> Floats:
    return np.array([math.lgamma(count + 1) for count in range(1 << bits)])


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows, and each row's place among them. Many times quicker than `np.unique` along an axis."""
    keys, span = np.zeros(len(rows), dtype=np.int64), 1
    for column, top in zip(rows.T, rows.max(axis=0, initial=0).tolist(), strict=True):
        if span * (top + 1) >= 1 << 62:
            keys, span = np.unique(keys, return_inverse=True)[1], len(rows)
        keys, span = keys * (top + 1) + column, span * (top + 1)
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], places


def row_sums(values: Floats) -> Floats:
    """numpy's own sum is slow along a short axis."""
    return values[:, 0] if values.shape[1] == 1 else np.dot(values, _ones(values.shape[1]))


@cache
def _ones(length: int) -> Floats:
    return np.ones(length)


def normalised(log_weights: Floats) -> tuple[Floats, Floats]:
    """Each row as probabilities, and the logarithm of what it summed to."""
    top = log_weights.max(axis=1)
    weights = np.exp(log_weights - top[:, None])
    sums = row_sums(weights)
    return weights / sums[:, None], top + np.log(sums)
