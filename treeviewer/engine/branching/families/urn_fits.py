"""Maximum-likelihood fits of the laws in `urns`, and the choice among them."""

import math
from dataclasses import replace

import numpy as np

from treeviewer.engine.branching.families.newton import maximise
from treeviewer.engine.branching.families.observed import Observed
from treeviewer.engine.branching.families.regression import Design, Link
from treeviewer.engine.branching.families.urn_likelihood import WIDEST_LOGIT, Estimate, Likelihood
from treeviewer.engine.branching.families.urns import Kind, inflate, total_terms

_WORTH_TRYING = 0.4
"""The least score statistic, in prices. BIC asks 2 of the likelihood ratio, which is seldom over 4 times the score."""


def fit_poisson(design: Design) -> Estimate:
    return _climb(Estimate(design, design.start()))


def poisson_fits(observed: Observed) -> list[Estimate]:
    """Independent Poisson regressions: with the exponential link, then with the others if the parents matter."""
    design, width = Design(observed), observed.counts.shape[1]
    usual = fit_poisson(design)
    if design.size == width:
        return [usual]
    start = design.start()[:width]
    without_parents = observed.size * np.exp(start) @ (start - 1) - observed.weights @ observed.log_factorials
    links = []
    if usual.log_likelihood > without_parents + observed.price:
        curved = observed.given.max() > 1
        links += [Link.POWER] if curved else []
        raising = (usual.coefficients[width:] > 0).all()
        links += [Link.ADDITIVE] if raising and (curved or observed.arcs.sum(axis=0).max() > 1) else []
    return [usual, *(fit_poisson(Design(observed, link)) for link in links)]


def with_family_of(model: Estimate, poisson: Estimate) -> Estimate:
    """The model's family with the link of this Poisson fit. It may be left unconverged if it is the worse."""
    kept = 1 - (model.extra_zeros or 0.0)
    start = replace(
        poisson, coefficients=poisson.design.scaled(poisson.coefficients, 1 / kept), extra_zeros=model.extra_zeros
    )
    return _fit_size(_resized(start, model.kind, model.size), model.merit)


def urn_candidates(poisson: Estimate) -> list[Estimate]:
    """The Poisson fit and those of its extensions that the residuals call for. A loser may be left unconverged."""
    found = [poisson]

    def best() -> float:
        return max(estimate.merit for estimate in found)

    def add(estimate: Estimate) -> Estimate:
        found.append(estimate)
        return estimate

    kind = _kind_wanted(poisson)
    dispersed = add(with_dispersion(poisson, kind)) if kind else poisson
    if kind and _zero_shortfall(dispersed) <= 0:
        return found
    if kind != Kind.BINOMIAL and _lacks_zeros(poisson):
        inflated = add(with_extra_zeros(poisson))
        if inflated.merit > dispersed.merit or not kind:
            if inflated_kind := _kind_wanted(inflated) or (Kind.BINOMIAL if _ends_abruptly(inflated) else Kind.POISSON):
                add(with_dispersion(inflated, inflated_kind, to_beat=best()))
            return found
    if kind:
        add(with_extra_zeros(dispersed, to_beat=best()))
    elif _ends_abruptly(poisson):
        # A bound and extra zeros can cancel in the variance, as they do for forks in two.
        add(with_extra_zeros(_resized(poisson, Kind.BINOMIAL, 1), to_beat=best()))
    return found


def with_dispersion(base: Estimate, kind: Kind, *, to_beat: float = -math.inf) -> Estimate:
    """A Poisson fit, zero-inflated or not, made binomial or negative binomial."""
    size = 1 / max(kind * _dispersion(base)[1], 1e-3)
    return _fit_size(_resized(base, kind, size), to_beat)


def with_extra_zeros(base: Estimate, *, to_beat: float = -math.inf) -> Estimate:
    observed = base.design.observed
    zeros = float(observed.weights @ (observed.totals == 0)) / observed.size
    share = min(max(min(2 * _zero_shortfall(base), zeros), 0.02), 0.9)
    coefficients = base.design.scaled(base.coefficients, 1 / (1 - share))
    return _fit_size(replace(base, coefficients=coefficients, extra_zeros=share), to_beat)


def _fit_size(start: Estimate, to_beat: float) -> Estimate:
    if start.kind != Kind.BINOMIAL:
        return _climb(start, to_beat, free_size=start.kind == Kind.NEGATIVE_BINOMIAL)
    least = start.design.observed.most_children
    best = _climb(_resized(start, start.kind, least))
    if Likelihood(best, free_size=True).size_slope() <= 0:
        return best
    # The size is a whole number, next to the best real one.
    relaxed = _climb(_resized(start, start.kind, max(start.size, least + 0.5)), to_beat, free_size=True)
    for size in sorted({math.floor(relaxed.size), math.ceil(relaxed.size)} - {least}):
        if relaxed.merit > max(to_beat, best.merit):
            best = max(best, _climb(_resized(relaxed, start.kind, size)), key=lambda estimate: estimate.merit)
    return best


def _resized(base: Estimate, kind: Kind, size: float) -> Estimate:
    """With another size, and about the same means."""
    design, coefficients = base.design, base.coefficients
    if kind == Kind.BINOMIAL:
        size = max(size, design.observed.most_children)
        rates = base.total_rates
        mean = float(design.observed.weights @ (rates / (1 + rates / base.size))) / design.observed.size
        coefficients = design.scaled(coefficients, max(1 - mean / base.size, 1e-3) / max(1 - mean / size, 1e-3))
    return replace(base, coefficients=coefficients, kind=kind, size=size)


def _dispersion(poisson: Estimate) -> tuple[float, float]:
    """The score statistic for a in variance = mean + a mean², and a's moment estimate."""
    observed, rates = poisson.design.observed, poisson.total_rates
    weights, totals = observed.weights, observed.totals
    if poisson.extra_zeros:
        weights = weights * np.exp(
            np.log1p(-poisson.extra_zeros) - rates - inflate(-rates, totals, poisson.extra_zeros)
        )
    excess, scale = float(weights @ ((totals - rates) ** 2 - totals)), float(weights @ rates**2) + 1e-12
    return excess / math.sqrt(2 * scale), excess / scale


def _kind_wanted(poisson: Estimate) -> Kind:
    score = _dispersion(poisson)[0]
    return Kind(int(np.sign(score)) if score**2 > _WORTH_TRYING * poisson.design.observed.price else 0)


def _ends_abruptly(poisson: Estimate) -> bool:
    """Whether a bound at the largest total would gain enough from the next total alone."""
    observed, rates = poisson.design.observed, poisson.total_rates + 1e-12
    beyond = observed.most_children + 1
    expected = observed.weights @ np.exp(beyond * np.log(rates) - rates - math.lgamma(beyond + 1))
    return bool(expected * (1 - (poisson.extra_zeros or 0.0)) > observed.price / 4)


def _zero_shortfall(estimate: Estimate) -> float:
    """The slope of the mean log-likelihood in the share of extra zeros, where there are none."""
    observed = estimate.design.observed
    empty = observed.totals == 0
    logs = total_terms(estimate.kind, estimate.size, observed.totals[empty], estimate.total_rates[empty])
    return float(observed.weights[empty] @ np.exp(np.minimum(-logs, WIDEST_LOGIT))) / observed.size - 1 - 1e-6


def _lacks_zeros(poisson: Estimate) -> bool:
    """By the score test, or by the number of zeros, which high rates elsewhere do not blunt."""
    observed, shortfall = poisson.design.observed, _zero_shortfall(poisson)
    if shortfall <= 0:
        return False
    weights, rates = observed.weights, np.minimum(poisson.total_rates, WIDEST_LOGIT)
    chances, bar = np.exp(-rates), _WORTH_TRYING * observed.price
    if (shortfall * observed.size) ** 2 > bar * (weights @ (np.expm1(rates) - rates)):
        return True
    variance = weights @ (chances * (1 - chances)) - (weights @ (chances * rates)) ** 2 / (weights @ rates + 1e-12)
    return bool(shortfall > 1 or (weights @ ((observed.totals == 0) - chances)) ** 2 > bar * variance)


def _climb(start: Estimate, to_beat: float = -math.inf, *, free_size: bool = False) -> Estimate:
    likelihood = Likelihood(start, free_size=free_size)
    peak = maximise(likelihood, likelihood.start, to_beat=to_beat + start.cost)
    return Estimate(start.design, peak.at[: start.design.size], start.kind, *likelihood.extras(peak.at), peak.height)
