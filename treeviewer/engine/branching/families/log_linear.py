"""A pairwise log-linear law on bounded counts, which can follow any undirected graph.

    log p(y | x) = sum_i margin_i(y_i) + sum_{edges} b_ij y_i y_j + sum_{arcs} c_ki x_k y_i - log Z(x)

Each margin has one of the forms in `margins`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.branching.families.levels import Levels
from treeviewer.engine.branching.families.observed import distinct_rows, normalised
from treeviewer.model.arrays import Floats, Ints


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
        logs, places = np.empty(len(counts)), places_of(counts, self.levels)
        for rows, table in self._tables(given):
            logs[rows] = table[places[rows]]
        return logs + log_tails(counts, self.levels)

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


def places_of(counts: Ints, levels: Sequence[Levels]) -> Ints:
    return np.asarray(np.ravel_multi_index(tuple(counts.T), [level.top + 1 for level in levels], mode="clip"))


def log_tails(counts: Ints, levels: Sequence[Levels]) -> Floats:
    return np.asarray(sum(level.log_tail(column) for level, column in zip(levels, counts.T, strict=True)))
