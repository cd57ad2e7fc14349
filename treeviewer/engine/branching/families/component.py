"""The best law, by BIC, of one component of a dependency graph given its parents."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import attrgetter

import numpy as np

from treeviewer.engine.branching.families.log_linear import LogLinear
from treeviewer.engine.branching.families.log_linear_fits import MOST_MEMBERS, fit_log_linear
from treeviewer.engine.branching.families.margins import divergence
from treeviewer.engine.branching.families.observed import Conditional, Fit, Observed, distinct_rows
from treeviewer.engine.branching.families.shock import fit_common_shock
from treeviewer.engine.branching.families.urn_fits import poisson_fits, urn_candidates, with_family_of
from treeviewer.engine.branching.families.urns import Kind, Urn
from treeviewer.engine.branching.laws import Broods
from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.errors import TreeviewerError

Pair = tuple[int, int]
_MERIT = attrgetter("merit")
_LEVELS_CHECKED = 12
_TIE = 1e-3
"""A log-linear law that only equals a named one leaves it the place."""


@dataclass(frozen=True, eq=False)
class Component:
    """The law of the counts `members` given the counts `given`. Its methods take whole broods, (m, K)."""

    members: tuple[int, ...]
    given: tuple[int, ...]
    law: Conditional
    log_likelihood: float
    _observed: Observed
    _edges: list[Pair]

    @property
    def title(self) -> str:
        return f"{self.law.title} regression" if self.given else self.law.title

    @property
    def parameter_count(self) -> int:
        return self.law.parameter_count

    @property
    def bic(self) -> float:
        """Lower is better."""
        return -2 * self._observed.merit(Fit(self.law, self.log_likelihood))

    @cached_property
    def signs(self) -> dict[Pair, int]:
        """1 (together) or -1 (excluding), for each arc as (parent, member) and each edge as (lower, higher)."""
        observed, members = self._observed, self.members
        strengths = {(self.given[k], members[i]): self.law.effects[k, i] for k, i in np.argwhere(observed.arcs)}
        residuals = observed.counts - self.law.means(observed.given)
        covariances = (residuals.T * observed.weights) @ residuals
        for place, (a, b) in enumerate(self._edges):
            strength = self.law.couplings[place] if isinstance(self.law, LogLinear) else covariances[a, b]
            strengths[min(members[a], members[b]), max(members[a], members[b])] = strength
        return {pair: 1 if strength >= 0 else -1 for pair, strength in strengths.items()}

    def log_probabilities(self, counts: Ints) -> Floats:
        """(m,) Minus infinity beyond a bounded law's bound."""
        return self.law.log_probabilities(counts[:, list(self.members)], counts[:, list(self.given)])

    def means(self, counts: Ints) -> Floats:
        """(m, d) Only the given columns are read."""
        return self.law.means(counts[:, list(self.given)])

    def sample(self, counts: Ints, random: np.random.Generator) -> Ints:
        """(m, d) Only the given columns are read."""
        return self.law.sample(counts[:, list(self.given)], random)


def fit_component(
    broods: Broods,
    members: Iterable[int],
    given: Iterable[int] = (),
    *,
    edges: Iterable[Pair] | None = None,
    arcs: Iterable[Pair] | None = None,
) -> Component:
    """By default every two members are joined, and each given count acts on each member; `arcs` are (given, member)."""
    members, given = tuple(members), tuple(given)
    observed = observe(broods, members, given, arcs)
    joined = pairs = list(combinations(range(len(members)), 2))
    if edges is not None:
        wanted = {frozenset(edge) for edge in edges}
        joined = [(a, b) for a, b in pairs if {members[a], members[b]} in wanted]
    if joined == pairs:
        best = _best_complete(observed, pairs)
    elif len(members) <= MOST_MEMBERS:
        best = fit_log_linear(observed, joined)
    else:
        raise TreeviewerError(f"An undirected graph can join at most {MOST_MEMBERS} states, not {len(members)}.")
    return Component(members, given, *best, observed, joined)


def observe(
    broods: Broods, members: tuple[int, ...], given: tuple[int, ...] = (), arcs: Iterable[Pair] | None = None
) -> Observed:
    """The distinct rows of these columns."""
    present = broods.weights > 0
    if not present.any():
        raise TreeviewerError("There are no parents to fit a law to.")
    rows, places = distinct_rows(broods.counts[:, [*members, *given]][present])
    acts = np.full((len(given), len(members)), arcs is None)
    for parent, member in arcs or ():
        acts[given.index(parent), members.index(member)] = True
    weights = np.bincount(places, broods.weights[present]).astype(float)
    return Observed(rows[:, : len(members)], rows[:, len(members) :], weights, acts)


def _best_complete(observed: Observed, pairs: list[Pair]) -> Fit:
    usual, *others = poisson_fits(observed)
    poisson = max([usual, *others], key=_MERIT)
    # Several plain Poisson counts are independent, which is another graph.
    urns = urn_candidates(poisson)[bool(pairs) :]
    # A link that suits the Poisson law best may only be making up for what that law lacks, such as a bound.
    if poisson is not usual and (best := max(urns, key=_MERIT, default=poisson)) is not poisson:
        urns.append(with_family_of(best, usual))
    fits = [max(urns, key=_MERIT).fit()] if urns else []

    def to_beat() -> float:
        return max(map(observed.merit, fits), default=-np.inf) + _TIE

    if pairs and (shock := fit_common_shock(poisson.design, poisson.coefficients, to_beat=to_beat())):
        fits.append(shock)
    if observed.counts.shape[1] <= MOST_MEMBERS and (pairs or _leaves_room(fits[0].law, observed)):
        table = fit_log_linear(observed, pairs, to_beat=to_beat())
        # A lone count with an unbounded Poisson margin is Poisson, but for its tail.
        if (pairs or table.law.parameter_count > poisson.design.size) and observed.merit(table) > to_beat():
            fits.append(table)
    return max(fits or [poisson.fit()], key=observed.merit)


def _leaves_room(law: Conditional, observed: Observed) -> bool:
    """Whether a log-linear law might fit one count better: not if an unbounded law already has its histogram right."""
    if observed.most_children == 1:
        return False
    if isinstance(law, Urn) and law.kind == Kind.BINOMIAL:
        return True
    levels = min(observed.most_children + 1, _LEVELS_CHECKED)
    settings, places = distinct_rows(observed.given)
    logs = law.log_probabilities(np.tile(np.arange(levels), len(settings))[:, None], settings.repeat(levels, axis=0))
    expected = np.bincount(places, observed.weights) @ np.exp(logs).reshape(-1, levels)
    seen = np.bincount(np.minimum(observed.totals, levels), observed.weights, levels + 1).astype(float)
    return divergence(seen, np.append(expected, max(observed.size - expected.sum(), 0))) > observed.price + levels / 4
