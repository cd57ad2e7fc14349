"""Maximum-likelihood fits of the pairwise log-linear law."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.branching.families.levels import levels_of, tops_within
from treeviewer.engine.branching.families.log_linear import LogLinear, log_tails, places_of
from treeviewer.engine.branching.families.margins import Form, first_form, margin_of, richer_form
from treeviewer.engine.branching.families.newton import Slopes, maximise
from treeviewer.engine.branching.families.observed import Fit, Observed, distinct_rows, normalised
from treeviewer.model.arrays import Floats

MOST_MEMBERS = 12
_MOST_CELLS = 2**MOST_MEMBERS


def fit_log_linear(observed: Observed, edges: Sequence[tuple[int, int]], *, to_beat: float = -np.inf) -> Fit:
    """`edges` join columns of the counts. A fit that cannot reach the merit `to_beat` may be left unconverged."""
    table, price = Table(observed, edges), observed.price
    forms = [first_form(seen, price) for seen in table.margins]
    best, expected = table.fit(forms)
    while True:
        # A lone count's shape is left to the binomial and the negative binomial.
        richer = [
            richer_form(form, seen, fitted, price, shapes=bool(edges))
            for form, seen, fitted in zip(forms, table.margins, expected, strict=True)
        ]
        if richer == forms:
            return best
        fit, expected = table.fit(richer, to_beat=to_beat if {*richer} <= {Form.POISSON, Form.FREE} else -np.inf)
        best, forms = max(best, fit, key=observed.merit), richer


class Table:
    """The observed counts, tabulated by the parents' counts and by cell."""

    def __init__(self, observed: Observed, edges: Sequence[tuple[int, int]]) -> None:
        self._observed = observed
        counts, given, weights = observed.counts, observed.given, observed.weights
        width = counts.shape[1]
        tops = tops_within([*(counts.max(axis=0) + 1).tolist(), *given.max(axis=0).tolist()], _MOST_CELLS)
        self._levels = tuple(levels_of(counts[:, i], weights, tops[i], observed.price) for i in range(width))
        self._cells = np.indices([level.top + 1 for level in self._levels]).reshape(width, -1)
        highest = np.array(tops[width:], dtype=np.int64)
        self._given_range = np.minimum(given.min(axis=0), highest), highest
        settings, rows = distinct_rows(np.minimum(given, highest))
        size = self._cells.shape[1]
        places = rows * size + places_of(counts, self._levels)
        self._seen = np.bincount(places, weights, len(settings) * size).reshape(-1, size)
        self._sizes, self._pooled = self._seen.sum(axis=1), self._seen.sum(axis=0)
        self.margins = self._margins_of(self._pooled)
        self._log_tails = float(weights @ log_tails(counts, self._levels))
        self._products = [self._cells[a] * self._cells[b] for a, b in edges]
        self._centre = self._sizes @ settings / observed.size
        parents, self._children = np.nonzero(observed.arcs)
        self._predictors = (settings - self._centre)[:, parents]

    def fit(self, forms: list[Form], *, to_beat: float = -np.inf) -> tuple[Fit, list[Floats]]:
        """The law with margins of these forms, and how many it expects at each level of each count."""
        margins = list(map(margin_of, forms, self.margins))
        spread = list(zip(margins, self._cells, strict=True))
        offset = np.sum([margin.offset[values] for margin, values in spread], axis=0)
        statistics = [margin.statistics[:, values] for margin, values in spread]
        # Each coefficient multiplies a statistic of the cell by a factor: 1, or for an arc the parent's count.
        terms = np.vstack([*statistics, *self._products, self._cells[self._children]], dtype=float)
        own, links = len(terms) - len(self._children), len(self._products) + len(self._children)
        factors = np.concatenate([np.ones((len(self._sizes), own)), self._predictors], axis=1)
        count = links + sum(margin.parameter_count for margin in margins)
        count += sum(level.parameter_count for level in self._levels)
        sufficient = (self._seen @ terms.T * factors).sum(axis=0)
        constant = float(self._pooled @ offset) + self._log_tails

        def chances_at(at: Floats) -> tuple[Floats, Floats]:
            return normalised(offset + (factors * at) @ terms)

        def likelihood(at: Floats) -> tuple[float, Slopes]:
            chances, log_sums = chances_at(at)

            def slopes() -> tuple[Floats, Floats]:
                means = chances @ terms.T * factors
                information = self._second_moments(terms, chances) - (means.T * self._sizes) @ means
                return sufficient - self._sizes @ means, information

            return float(sufficient @ at - self._sizes @ log_sums) + constant, slopes

        start = np.concatenate([*(margin.start for margin in margins), np.zeros(links)])
        at, height = maximise(likelihood, start, to_beat=to_beat + self._observed.price * count)
        effects = np.zeros(self._observed.arcs.shape)
        effects[self._observed.arcs] = at[own:]
        log_weights = offset + at[:own] @ terms[:own] - self._centre @ effects @ self._cells
        couplings = at[len(at) - links : own]
        law = LogLinear(self._levels, self._cells.T, log_weights, couplings, effects, self._given_range, count)
        return Fit(law, height), self._margins_of(self._sizes @ chances_at(at)[0])

    def _second_moments(self, terms: Floats, chances: Floats) -> Floats:
        """Summed over the parents' counts first wherever the factors allow."""
        own, predictors = len(terms) - len(self._children), self._predictors.T
        moments = np.empty((len(terms), len(terms)))
        moments[:own, :own] = (terms[:own] * (self._sizes @ chances)) @ terms[:own].T
        if len(terms) > own:
            moments[own:, :own] = (terms[own:] * ((predictors * self._sizes) @ chances)) @ terms[:own].T
            moments[:own, own:] = moments[own:, :own].T
            pairs = (terms[own:, None] * terms[own:]) @ chances.T
            moments[own:, own:] = (pairs * predictors[:, None] * predictors) @ self._sizes
        return moments

    def _margins_of(self, cells: Floats) -> list[Floats]:
        return [np.bincount(values, cells).astype(float) for values in self._cells]
