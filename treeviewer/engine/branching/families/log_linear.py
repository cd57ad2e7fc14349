"""A pairwise log-linear law on bounded counts, which can follow any undirected graph.

    log p(y | x) = sum_i margin_i(y_i) + sum_{edges} b_ij y_i y_j + sum_{arcs} c_ki x_k y_i - log Z(x)

A margin is Poisson's, a y - log y!, or is free at every level where BIC prefers that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.families.levels import Levels, levels_of, tops_within
from treeviewer.engine.branching.families.newton import Slopes, maximise
from treeviewer.engine.branching.families.observed import NEVER, Fit, Observed, distinct_rows, log_factorial, normalised
from treeviewer.model.arrays import Floats, Ints

MOST_MEMBERS = 12
_MOST_CELLS = 2**MOST_MEMBERS


@dataclass(frozen=True, eq=False)
class LogLinear:
    levels: tuple[Levels, ...]
    cells: Ints
    """(c, d) Every combination of levels, in C order."""
    log_weights: Floats
    """(c,) The margins and the edges."""
    couplings: Floats
    """One for each edge."""
    effects: Floats
    given_range: tuple[Ints, Ints]
    parameter_count: int

    @property
    def title(self) -> str:
        return "pairwise log-linear" if len(self.levels) > 1 else "log-linear"

    def log_probabilities(self, counts: Ints, given: Ints) -> Floats:
        logs, places = np.empty(len(counts)), _places(counts, self.levels)
        for rows, table in self._tables(given):
            logs[rows] = table[places[rows]]
        return logs + _log_tails(counts, self.levels)

    def means(self, given: Ints) -> Floats:
        values = self.cells + self._at_top(self.cells) * (self._ratios / (1 - self._ratios))
        means = np.empty((len(given), len(self.levels)))
        for rows, table in self._tables(given):
            means[rows] = np.exp(table) @ values
        return means

    def sample(self, given: Ints, random: np.random.Generator) -> Ints:
        counts = np.empty((len(given), len(self.levels)), dtype=np.int64)
        for rows, table in self._tables(given):
            counts[rows] = self.cells[random.choice(len(table), len(rows), p=np.exp(table))]
        return np.asarray(counts + self._at_top(counts) * (random.geometric(1 - self._ratios, counts.shape) - 1))

    @property
    def _ratios(self) -> Floats:
        return np.array([level.ratio for level in self.levels])

    def _at_top(self, counts: Ints) -> Ints:
        return np.asarray(counts == [level.top for level in self.levels], dtype=np.int64)

    def _tables(self, given: Ints) -> Iterator[tuple[Ints, Floats]]:
        """The rows that share their parents' counts, with the log-probabilities of the cells for them."""
        settings, places = distinct_rows(np.clip(given, *self.given_range))
        groups = np.split(np.argsort(places, kind="stable"), np.bincount(places).cumsum())
        for setting, rows in zip(settings, groups, strict=False):
            logs = self.log_weights + self.cells @ (setting @ self.effects)
            yield rows, logs - normalised(logs[None])[1]


def fit_log_linear(observed: Observed, edges: Sequence[tuple[int, int]], *, to_beat: float = -np.inf) -> Fit:
    """`edges` join columns of the counts. A fit that cannot reach the merit `to_beat` may be left unconverged."""
    table = _Table(observed, edges)
    free = table.plainly_free()
    law, log_likelihood, fitted = table.fit(free, -np.inf)
    best = Fit(law, log_likelihood)
    if (wanted := table.worth_freeing(fitted) | free) != free:
        best = max(best, Fit(*table.fit(wanted, to_beat)[:2]), key=observed.merit)
    return best


class _Table:
    """The observed counts, tabulated by the parents' counts and by cell."""

    def __init__(self, observed: Observed, edges: Sequence[tuple[int, int]]) -> None:
        self._observed = observed
        counts, given, weights = observed.counts, observed.given, observed.weights
        width = counts.shape[1]
        tops = tops_within([*(counts.max(axis=0) + 1).tolist(), *given.max(axis=0).tolist()], _MOST_CELLS)
        self._levels = tuple(levels_of(counts[:, i], weights, tops[i], observed.price) for i in range(width))
        self._shape = tuple(level.top + 1 for level in self._levels)
        self._cells = np.indices(self._shape).reshape(width, -1)
        highest = np.array(tops[width:], dtype=np.int64)
        self._given_range = np.minimum(given.min(axis=0), highest), highest
        settings, rows = distinct_rows(np.minimum(given, highest))
        size = self._cells.shape[1]
        places = rows * size + _places(counts, self._levels)
        self._seen = np.bincount(places, weights, len(settings) * size).reshape(-1, size)
        self._sizes = self._seen.sum(axis=1)
        self._margins = self._margins_of(self._seen)
        self._log_tails = float(weights @ _log_tails(counts, self._levels))
        self._products = [self._cells[a] * self._cells[b] for a, b in edges]
        self._centre = self._sizes @ settings / observed.size
        self._parents, self._children = np.nonzero(observed.arcs)
        self._predictors = (settings - self._centre)[:, self._parents]

    def plainly_free(self) -> set[int]:
        """The counts with a gap where many would be expected, as when forks are always in two."""
        return {
            i
            for i, margin in enumerate(self._margins)
            if ((margin[1:-1] == 0) & (np.minimum(margin[:-2], margin[2:]) > len(margin) * self._observed.price)).any()
        }

    def worth_freeing(self, fitted: Floats) -> set[int]:
        """Freeing a margin gains at least its divergence from the fitted one, and as a rule somewhat more."""
        return {
            i
            for i, (seen, expected) in enumerate(zip(self._margins, self._margins_of(fitted), strict=True))
            if len(seen) > 2
            and seen @ np.log((seen + 1e-12) / (expected + 1e-12)) > 0.7 * self._observed.price * (len(seen) - 2)
        }

    def fit(self, free: set[int], to_beat: float) -> tuple[LogLinear, float, Floats]:
        """The law with these margins free, its log-likelihood and the expected table."""
        offset, statistics, start = self._margin_terms(free)
        arcs, own = self._observed.arcs, len(statistics) + len(self._products)
        count = own + len(self._parents) + sum(level.parameter_count for level in self._levels)
        count += sum(int((self._margins[i] == 0).sum()) for i in free)
        # Each coefficient multiplies a statistic of the cell by a factor of the parents' counts.
        terms = np.array([*statistics, *self._products, *self._cells[self._children]], dtype=float)
        terms = terms.reshape(-1, len(offset))
        factors = np.column_stack([np.ones((len(self._sizes), own)), self._predictors])
        sufficient = (self._seen @ terms.T * factors).sum(axis=0)
        constant = float(self._seen.sum(axis=0) @ offset) + self._log_tails

        def table(at: Floats) -> tuple[Floats, Floats]:
            return normalised(offset + (factors * at) @ terms)

        def likelihood(at: Floats) -> tuple[float, Slopes]:
            chances, log_sums = table(at)

            def slopes() -> tuple[Floats, Floats]:
                means = chances @ terms.T * factors
                mixed = (factors[:, own - 1 :].T * self._sizes) @ chances
                second = np.empty((len(at), len(at)))
                second[:own, :own] = (terms[:own] * mixed[0]) @ terms[:own].T
                if len(at) > own:
                    second[own:, :own] = (terms[own:] * mixed[1:]) @ terms[:own].T
                    second[:own, own:] = second[own:, :own].T
                    pairs = (terms[own:, None] * terms[own:]) @ chances.T
                    second[own:, own:] = (pairs * self._predictors.T[:, None] * self._predictors.T) @ self._sizes
                return sufficient - self._sizes @ means, second - (means.T * self._sizes) @ means

            return float(sufficient @ at - self._sizes @ log_sums) + constant, slopes

        first = np.concatenate([start, np.zeros(len(terms) - len(start))])
        peak = maximise(likelihood, first, to_beat=to_beat + self._observed.price * count)
        effects = np.zeros(arcs.shape)
        effects[arcs] = peak.at[own:]
        log_weights = offset + peak.at[:own] @ terms[:own] - self._centre @ effects @ self._cells
        couplings = peak.at[len(statistics) : own]
        law = LogLinear(self._levels, self._cells.T, log_weights, couplings, effects, self._given_range, count)
        return law, peak.height, table(peak.at)[0] * self._sizes[:, None]

    def _margin_terms(self, free: set[int]) -> tuple[Floats, list[Ints], list[float]]:
        """The cells' fixed log-weights, the margins' statistics, and their coefficients under independence."""
        offset, statistics, start = np.zeros(self._cells.shape[1]), [], []
        for i, (values, margin) in enumerate(zip(self._cells, self._margins, strict=True)):
            if i in free:
                base, *others = np.flatnonzero(margin)
                offset += np.where(margin > 0, 0.0, NEVER)[values]
                statistics += [values == level for level in others]
                start += np.log(margin[others] / margin[base]).tolist()
            else:
                mean = margin @ np.arange(len(margin)) / self._observed.size
                offset -= log_factorial(values)
                statistics.append(values)
                start.append(np.log(mean) if mean else NEVER)
        return offset, statistics, start

    def _margins_of(self, table: Floats) -> list[Floats]:
        pooled = table.sum(axis=0)
        return [np.bincount(values, pooled).astype(float) for values in self._cells]


def _places(counts: Ints, levels: Sequence[Levels]) -> Ints:
    return np.asarray(np.ravel_multi_index(tuple(counts.T), [level.top + 1 for level in levels], mode="clip"))


def _log_tails(counts: Ints, levels: Sequence[Levels]) -> Floats:
    return np.asarray(sum(level.log_tail(column) for level, column in zip(levels, counts.T, strict=True)))
