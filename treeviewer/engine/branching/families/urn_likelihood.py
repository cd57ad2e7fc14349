"""The log-likelihood of the laws in `urns`, with its first two derivatives."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeviewer.engine.branching.families.newton import Slopes
from treeviewer.engine.branching.families.observed import Fit, row_sums
from treeviewer.engine.branching.families.regression import Design
from treeviewer.engine.branching.families.urns import Kind, Urn, inflate, sums_below, total_terms
from treeviewer.model.arrays import Floats

_LOG_SIZES = (-7.0, 14.0)
WIDEST_LOGIT = 30.0


@dataclass(frozen=True, eq=False)
class Estimate:
    """An urn's parameters as the optimiser holds them."""

    design: Design
    coefficients: Floats
    kind: Kind = Kind.POISSON
    size: float = math.inf
    extra_zeros: float | None = None
    log_likelihood: float = -math.inf

    @property
    def cost(self) -> float:
        extras = (self.kind != Kind.POISSON) + (self.extra_zeros is not None)
        return self.design.observed.price * (self.design.size + extras)

    @property
    def merit(self) -> float:
        return self.log_likelihood - self.cost

    @cached_property
    def total_rates(self) -> Floats:
        return row_sums(np.exp(self.design.log_rates(self.coefficients)))

    def fit(self) -> Fit:
        observed, rates = self.design.observed, self.design.rates(self.coefficients)
        law = Urn(self.kind, rates, self.size, self.extra_zeros)
        # A negative binomial loses little by a mean far above every count, but a simulation would run away with it.
        ceiling = np.log(2 * observed.counts.max(axis=0) + 2)
        if self.kind == Kind.BINOMIAL or (rates.log_range[1] <= ceiling).all():
            return Fit(law, self.log_likelihood)
        lowest, highest = np.minimum(rates.log_range, ceiling)
        law = replace(law, rates=replace(rates, log_range=(lowest, highest)))
        return Fit(law, float(observed.weights @ law.log_probabilities(observed.counts, observed.given)))


class Likelihood:
    """Of the coefficients, then log size if that is free, then the logit of the extra zeros if there are any."""

    def __init__(self, estimate: Estimate, *, free_size: bool) -> None:
        self._estimate, self._free_size = estimate, free_size
        extras = [math.log(estimate.size)] if free_size else []
        if estimate.extra_zeros is not None:
            extras.append(math.log(estimate.extra_zeros / (1 - estimate.extra_zeros)))
        self.start = np.concatenate([estimate.coefficients, extras])

    def extras(self, at: Floats) -> tuple[float, float | None]:
        size, extra_zeros = self._estimate.size, self._estimate.extra_zeros
        if self._free_size:
            size = math.exp(min(max(at[self._estimate.design.size], _LOG_SIZES[0]), _LOG_SIZES[1]))
        if extra_zeros is not None:
            extra_zeros = 1 / (1 + math.exp(-min(max(at[-1], -WIDEST_LOGIT), WIDEST_LOGIT)))
        return size, extra_zeros

    def size_slope(self) -> float:
        return float(self(self.start)[1]()[0][self._estimate.design.size])

    def __call__(self, at: Floats) -> tuple[float, Slopes]:
        design, kind = self._estimate.design, self._estimate.kind
        observed, (size, extra_zeros) = design.observed, self.extras(at)
        log_rates = design.log_rates(at)
        rates = np.exp(log_rates)
        total_rates = row_sums(rates)
        plain = row_sums(observed.counts * log_rates) - observed.log_factorials
        plain += total_terms(kind, size, observed.totals, total_rates)
        logs = plain if extra_zeros is None else inflate(plain, observed.totals, extra_zeros)

        def slopes() -> tuple[Floats, Floats]:
            jacobian = design.jacobian(at, rates)
            if extra_zeros is None:
                scores, information = self._plain_slopes(jacobian, rates, total_rates, size, observed.weights)
                return observed.weights @ scores, information
            # Louis's identity, the missing datum being whether the urn gave the row.
            from_urn = np.exp(plain + math.log1p(-extra_zeros) - logs)
            weights = observed.weights * from_urn
            scores, information = self._plain_slopes(jacobian, rates, total_rates, size, weights)
            scores[:, -1] = -1
            information -= (scores.T * (weights * (1 - from_urn))) @ scores
            information[-1, -1] += observed.size * extra_zeros * (1 - extra_zeros)
            gradient = weights @ scores
            gradient[-1] += observed.size * (1 - extra_zeros)
            return gradient, information

        if kind == Kind.BINOMIAL and size < observed.most_children - 1e-9:
            return -math.inf, slopes  # the formula goes on there, but is no law
        return float(observed.weights @ logs), slopes

    def _plain_slopes(
        self, jacobian: Floats, rates: Floats, total_rates: Floats, size: float, weights: Floats
    ) -> tuple[Floats, Floats]:
        """Each row's score and the summed information, without extra zeros but with room for them."""
        design, kind = self._estimate.design, self._estimate.kind
        totals, last, width = design.observed.totals, design.size, len(self.start)
        if kind == Kind.POISSON:
            scores, information = design.poisson_slopes(jacobian, design.observed.counts, rates, weights)
        else:
            power = size + totals if kind == Kind.NEGATIVE_BINOMIAL else np.full(len(totals), size)
            shares = rates / (size + total_rates)[:, None]
            pulls, expected = jacobian * design.by_coefficient(shares), shares * power[:, None]
            scores, information = design.poisson_slopes(jacobian, design.observed.counts, expected, weights)
            information -= (pulls.T * (weights * power)) @ pulls
        if width > last:
            narrow = scores, information
            scores, information = np.empty((len(rates), width)), np.zeros((width, width))
            scores[:, :last], information[:last, :last] = narrow
        if self._free_size:
            steps = np.arange(totals.max()) * float(kind)
            steps /= size + steps
            share, log_term = total_rates / (size + total_rates), size * np.log1p(total_rates / size)
            drift = size - power * (1 - share)
            scores[:, last] = power * share - log_term - sums_below(steps)[totals]
            information[last, :last] = information[:last, last] = (weights * drift) @ pulls
            information[last, last] = weights @ (
                log_term - share * (size + drift) - sums_below(steps * (1 - steps))[totals]
            )
        return scores, information
