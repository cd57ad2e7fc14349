"""What is tested against what, and which rows may change places under the null hypothesis."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import exp, lgamma
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from treeviewer.engine.statistics.inference.shuffling import shuffles
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.progress import Progress

_NUMBERS_A_BATCH = 100_000
_LEAST_BATCH = 32


@dataclass(frozen=True, eq=False)
class Design:
    """A row is one person or, in a paired design, one person at one value of the factor."""

    rows: Ints
    """(trees,) The row that each tree belongs to."""
    persons: Ints
    """(rows,)"""
    codes: Ints
    """(rows,) The rank of each row's value among the distinct ones."""
    factor: Floats
    """(rows, q) The number in standard deviations over the trees, or an indicator of each class but the first."""
    covariates: Floats
    """(rows, c) The first is constant."""
    strata: Ints
    """(rows,) Rows change places only within a stratum."""
    paired: bool
    stratified_by: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.persons)

    def averaged(self, values: Floats) -> Floats:
        """(rows, m) The mean over each row's trees of those values that are not NaN."""
        return means_by(self.rows, values)

    def squared_distances(self, distances: Floats) -> Floats:
        """(rows, rows) The mean over pairs of trees. Unlike a distance between means, it does not fall with visits."""
        squares = self.averaged(self.averaged(distances**2).T)
        np.fill_diagonal(squares, 0)
        return squares

    def within(self, values: Floats) -> Floats:
        """Less each person's mean, if paired. A person with one NaN in a column has only NaN there."""
        if not self.paired:
            return values
        return values - (_indicators(self.persons) @ values / np.bincount(self.persons)[:, None])[self.persons]

    @property
    def less_persons(self) -> csr_array:
        """(rows, rows) What `within` multiplies by in a paired design."""
        own = _indicators(self.persons)
        return csr_array(eye_array(len(self)) - own.T @ diags_array(1 / np.bincount(self.persons)) @ own)

    def unpaired(self) -> Self:
        """With the differences between persons left in."""
        return replace(self, paired=False)

    @cached_property
    def nuisance(self) -> Floats:
        """(rows, c) An orthonormal basis of the covariates."""
        basis = orthonormal(self.within(self.covariates))
        return basis[:, basis.any(axis=0)]

    def residuals(self, values: Floats) -> Floats:
        """(rows, m) What the covariates, and in a paired design the persons, do not explain."""
        values = self.within(values)
        return values - self.nuisance @ (self.nuisance.T @ values)

    def contrasts(self, factors: Floats) -> Floats:
        """(batch, rows, q) An orthonormal basis of what each factor adds to the covariates."""
        by_row = factors.swapaxes(0, 1)
        return orthonormal(self.residuals(by_row.reshape(len(self), -1)).reshape(by_row.shape).swapaxes(0, 1))

    @property
    def freedom(self) -> int:
        """The degrees of freedom of `residuals`."""
        return len(self) - self.nuisance.shape[1] - self.paired * (int(self.persons.max()) + 1)

    @property
    def share_left(self) -> float:
        """How much of the factor's variance the covariates leave, in the contrast where they leave least."""
        contrasts = orthonormal(self.within(self.factor - self.factor.mean(axis=0)))
        return float(np.linalg.svd(self.residuals(contrasts), compute_uv=False).min() ** 2)

    @property
    def least_p(self) -> float:
        """The share of all the arrangements of the factor that are the observed one, under other names or not."""
        counts = (_indicators(self.codes) @ _indicators(self.strata).T).toarray()
        twins = Counter(own.tobytes() for own in counts).values() if len(counts) == self.factor.shape[1] + 1 else ()
        same = sum(lgamma(count + 1) for count in (*counts[counts > 1], *twins))
        return min(1.0, exp(same - sum(lgamma(size + 1) for size in counts.sum(axis=0))))

    def orders(self, permutations: int, seed: int) -> Ints:
        """(1 + permutations, rows) For each row, the one whose factor it takes. First comes the observed order.

        The factor moves, and the trees stay with their covariates and with the branches that they lack. Orders are
        drawn as likely as a linear model of the factor on the covariates makes them, so that a shuffle is as
        confounded as the data are.
        """
        if (permutations, seed) not in self._orders:
            free = self.residuals(self.factor)
            leanings = (self.factor - free) @ np.linalg.inv(free.T @ free / self.freedom)
            drawn = shuffles(self.strata, self.factor, leanings, permutations, np.random.default_rng(seed))
            self._orders[permutations, seed] = np.vstack([np.arange(len(self), dtype=drawn.dtype), drawn])
        return self._orders[permutations, seed]

    def shuffled(self, permutations: int, seed: int, progress: Progress, width: int = 0) -> Iterator[Floats]:
        """(batch, rows, q) The factor in each of `orders`.

        A batch is small enough for the processor's cache when each shuffle needs `width` numbers beside the factor.
        """
        orders = self.orders(permutations, seed)
        batch = max(_LEAST_BATCH, _NUMBERS_A_BATCH // (self.factor.size + width))
        for start in range(0, len(orders), batch):
            progress(start, len(orders))
            yield self.factor[orders[start : start + batch]]

    @cached_property
    def _orders(self) -> dict[tuple[int, int], Ints]:
        return {}

    def p_value(self, statistics: Floats) -> float:
        """From the observed statistic, followed by those of the shuffles."""
        return max(float(np.mean(statistics >= nearly(statistics[0]))), self.least_p)


def nearly(statistics: Floats) -> Floats:
    """A little less, so that a shuffle which equals the observed arrangement counts despite rounding."""
    return statistics - 1e-5 * np.abs(statistics) - 1e-9


def orthonormal(columns: Floats) -> Floats:
    """(..., rows, k) A basis of columns whose scale is about 1, padded with zeros where they are dependent."""
    squares, axes = np.linalg.eigh(columns.swapaxes(-1, -2) @ columns)
    return columns @ (axes * ((squares > 1e-8) / np.sqrt(squares.clip(1e-8)))[..., None, :])


def _indicators(codes: Ints) -> csr_array:
    return csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))


def means_by(codes: Ints, values: Floats) -> Floats:
    members, known = _indicators(codes), ~np.isnan(values)
    counts = members @ known.astype(float)
    return np.divide(members @ np.where(known, values, 0), counts, out=np.full(counts.shape, np.nan), where=counts > 0)
