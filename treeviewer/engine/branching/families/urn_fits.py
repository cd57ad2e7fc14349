"""Maximum-likelihood fits of the laws in `urns`, and the choice among them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from treeviewer.engine.branching.families.newton import Slopes, maximise
from treeviewer.engine.branching.families.observed import Fit, Observed
from treeviewer.engine.branching.families.regression import Design
from treeviewer.engine.branching.families.urns import Kind, Urn, inflate, sums_below, total_terms
from treeviewer.model.arrays import Floats

_LOG_SIZES = (-7.0, 14.0)
_WIDEST_LOGIT = 30.0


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

    def fit(self) -> Fit:
        law = Urn(self.kind, self.design.rates(self.coefficients), self.size, self.extra_zeros)
        return Fit(law, self.log_likelihood)


def fit_poisson(design: Design) -> Estimate:
    return _climb(Estimate(design, design.start()))


def best_poisson(observed: Observed) -> Estimate:
    """Independent Poisson regressions, on the parents' counts or on their logarithms."""
    scales = (False, True) if observed.given.max(initial=0) > 1 else (False,)
    return max((fit_poisson(Design(observed, logarithmic=scale)) for scale in scales), key=lambda fit: fit.merit)


def urn_candidates(poisson: Estimate) -> list[Estimate]:
    """The Poisson fit and those of its extensions that the residuals call for. A loser may be left unconverged."""
    found = [poisson]

    def best() -> float:
        return max(estimate.merit for estimate in found)

    def add_dispersed(base: Estimate) -> Kind:
        score = _dispersion(base)[0]
        # The likelihood ratio is seldom over four times the score statistic, which it is for a constant count.
        if score**2 < 0.4 * poisson.design.observed.price:
            return Kind.POISSON
        kind = Kind.NEGATIVE_BINOMIAL if score > 0 else Kind.BINOMIAL
        found.append(with_dispersion(base, kind, to_beat=best()))
        return kind

    kind = add_dispersed(poisson)
    dispersed, inflated_kind = found[-1], Kind.POISSON
    if _missing_zeros(poisson) > 0:
        found.append(with_extra_zeros(poisson))
        inflated_kind = add_dispersed(found[-1])
    if kind not in (Kind.POISSON, inflated_kind) and _missing_zeros(dispersed) > 0:
        found.append(with_extra_zeros(dispersed, to_beat=best()))
    return found


def with_dispersion(base: Estimate, kind: Kind, *, to_beat: float = -math.inf) -> Estimate:
    """A Poisson fit, zero-inflated or not, made binomial or negative binomial."""
    size = 1 / max(kind * _dispersion(base)[1], 1e-3)
    return _fit_size(_resized(base, kind, size), to_beat)


def with_extra_zeros(base: Estimate, *, to_beat: float = -math.inf) -> Estimate:
    share = min(max(2 * _missing_zeros(base), 0.02), 0.9)
    coefficients = base.coefficients.copy()
    coefficients[: base.design.observed.counts.shape[1]] -= math.log1p(-share)
    return _fit_size(replace(base, coefficients=coefficients, extra_zeros=share), to_beat)


def _fit_size(start: Estimate, to_beat: float) -> Estimate:
    if start.kind != Kind.BINOMIAL:
        return _climb(start, to_beat, free_size=start.kind == Kind.NEGATIVE_BINOMIAL)
    least = _least_size(start)
    if start.size < 2 * least:
        start = _climb(_resized(start, start.kind, least))
        if _Likelihood(start, free_size=True).size_slope() <= 0:
            return start
    relaxed = _climb(start, to_beat, free_size=True)
    if relaxed.merit < to_beat:
        return replace(relaxed, log_likelihood=-math.inf)
    sizes = {max(whole(relaxed.size), least) for whole in (math.floor, math.ceil)}
    return max((_climb(_resized(relaxed, start.kind, size)) for size in sorted(sizes)), key=lambda fit: fit.merit)


def _least_size(estimate: Estimate) -> int:
    return max(int(estimate.design.observed.totals.max()), 1)


def _resized(base: Estimate, kind: Kind, size: float) -> Estimate:
    """With another size, and about the same means."""
    coefficients = base.coefficients.copy()
    if kind == Kind.BINOMIAL:
        size = max(size, _least_size(base))
        intercepts = coefficients[: base.design.observed.counts.shape[1]]
        rate = float(np.exp(np.minimum(intercepts, _WIDEST_LOGIT)).sum())
        shrinkage = 1 + rate / base.size
        intercepts -= math.log(shrinkage * max(1 - rate / shrinkage / size, 1e-3))
    return replace(base, coefficients=coefficients, kind=kind, size=size)


def _total_rates(estimate: Estimate) -> Floats:
    return np.asarray(np.exp(estimate.design.log_rates(estimate.coefficients)).sum(axis=1))


def _dispersion(poisson: Estimate) -> tuple[float, float]:
    """The score statistic for a in variance = mean + a mean², and a's moment estimate."""
    observed, rates = poisson.design.observed, _total_rates(poisson)
    weights, totals = observed.weights, observed.totals
    if poisson.extra_zeros:
        weights = weights * np.exp(
            np.log1p(-poisson.extra_zeros) - rates - inflate(-rates, totals, poisson.extra_zeros)
        )
    excess, scale = float(weights @ ((totals - rates) ** 2 - totals)), float(weights @ rates**2) + 1e-12
    return excess / math.sqrt(2 * scale), excess / scale


def _missing_zeros(estimate: Estimate) -> float:
    """Roughly the share of extra zeros; positive if a few would raise the likelihood."""
    observed = estimate.design.observed
    empty = observed.totals == 0
    logs = total_terms(estimate.kind, estimate.size, observed.totals[empty], _total_rates(estimate)[empty])
    ratio = float(observed.weights[empty] @ np.exp(np.minimum(-logs, _WIDEST_LOGIT))) / observed.size
    return min(ratio - 1 - 1e-6, float(observed.weights[empty].sum()) / observed.size / 2)


def _climb(start: Estimate, to_beat: float = -math.inf, *, free_size: bool = False) -> Estimate:
    likelihood = _Likelihood(start, free_size=free_size)
    peak = maximise(likelihood, likelihood.start, to_beat=to_beat + start.cost)
    return Estimate(start.design, peak.at[: start.design.size], start.kind, *likelihood.extras(peak.at), peak.height)


class _Likelihood:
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
            extra_zeros = 1 / (1 + math.exp(-min(max(at[-1], -_WIDEST_LOGIT), _WIDEST_LOGIT)))
        return size, extra_zeros

    def size_slope(self) -> float:
        return float(self(self.start)[1]()[0][self._estimate.design.size])

    def __call__(self, at: Floats) -> tuple[float, Slopes]:
        design, kind = self._estimate.design, self._estimate.kind
        observed, (size, extra_zeros) = design.observed, self.extras(at)
        log_rates = design.log_rates(at)
        rates = np.exp(log_rates)
        total_rates = rates.sum(axis=1)
        plain = (observed.counts * log_rates).sum(axis=1) - observed.log_factorials
        plain += total_terms(kind, size, observed.totals, total_rates)
        logs = plain if extra_zeros is None else inflate(plain, observed.totals, extra_zeros)

        def slopes() -> tuple[Floats, Floats]:
            if extra_zeros is None:
                scores, information = self._plain_slopes(rates, total_rates, size, observed.weights)
                return observed.weights @ scores, information
            # Louis's identity, the missing datum being whether the urn gave the row.
            from_urn = np.exp(plain + math.log1p(-extra_zeros) - logs)
            weights = observed.weights * from_urn
            scores, information = self._plain_slopes(rates, total_rates, size, weights)
            scores[:, -1] = -1
            information -= (scores.T * (weights * (1 - from_urn))) @ scores
            information[-1, -1] += observed.size * extra_zeros * (1 - extra_zeros)
            gradient = weights @ scores
            gradient[-1] += observed.size * (1 - extra_zeros)
            return gradient, information

        return float(observed.weights @ logs), slopes

    def _plain_slopes(self, rates: Floats, total_rates: Floats, size: float, weights: Floats) -> tuple[Floats, Floats]:
        """Each row's score and the summed information, without extra zeros but with room for them."""
        design, kind = self._estimate.design, self._estimate.kind
        totals, last, width = design.observed.totals, design.size, len(self.start)
        scores, information = np.empty((len(rates), width)), np.zeros((width, width))
        expected = rates
        if kind != Kind.POISSON:
            power = size + totals if kind == Kind.NEGATIVE_BINOMIAL else np.full(len(totals), size)
            shares = rates / (size + total_rates)[:, None]
            expected = shares * power[:, None]
            pulls = design.columns * shares[:, design.targets]
            information[:last, :last] = (pulls.T * (-weights * power)) @ pulls
        scores[:, :last] = design.columns * (design.observed.counts - expected)[:, design.targets]
        spread = (design.columns * expected[:, design.targets]).T * weights
        information[:last, :last] += spread @ design.columns * design.same_target
        if self._free_size:
            steps = np.arange(totals.max()) * float(kind)
            steps /= size + steps
            share, log_term = total_rates / (size + total_rates), size * np.log1p(total_rates / size)
            drift = size - power * (1 - share)
            scores[:, last] = power * share - log_term - sums_below(steps, totals)
            information[last, :last] = information[:last, last] = (weights * drift) @ pulls
            information[last, last] = weights @ (
                log_term - share * (size + drift) - sums_below(steps * (1 - steps), totals)
            )
        return scores, information
