"""How often BIC chooses the family that made some synthetic counts, and how long a choice takes."""

import time
from collections.abc import Callable

import numpy as np

from tests.planted_graphs import broods_of
from treeviewer.engine.branching.families import fit_component
from treeviewer.model.arrays import Floats, Ints

Draw = Callable[[np.random.Generator, Floats], Ints]
"""(n, d) counts, from the (n, 1) factors by which a parent count multiplies their rates or odds."""

PARENTS = 5000
RUNS = 50


def _poisson(random: np.random.Generator, factors: Floats) -> Ints:
    return np.asarray(random.poisson(2 * factors))


def _multinomial(*odds: float) -> Draw:
    def draw(random: np.random.Generator, factors: Floats) -> Ints:
        weights = np.hstack([factors * odds, np.ones_like(factors)])
        return np.asarray(random.multinomial(6, weights / weights.sum(axis=1, keepdims=True))[:, :-1])

    return draw


def _negative_multinomial(*means: float) -> Draw:
    return lambda random, factors: random.poisson(factors * means * random.gamma(3, 1 / 3, factors.shape))


def _inflated(draw: Draw) -> Draw:
    return lambda random, factors: draw(random, factors) * (random.random(factors.shape) > 0.3)


def _common_shock(random: np.random.Generator, factors: Floats) -> Ints:
    return np.asarray(random.poisson(factors * [0.5, 1.0]) + random.poisson(1.0, factors.shape))


def _log_linear(coupling: float, *margins: list[float]) -> Draw:
    cells = np.indices([len(margin) for margin in margins]).reshape(len(margins), -1).T
    logs = sum(np.take(margin, values) for margin, values in zip(margins, cells.T, strict=True))
    logs = logs + coupling * cells.prod(axis=1)

    def draw(random: np.random.Generator, factors: Floats) -> Ints:
        tilted = logs + np.log(factors) * cells.sum(axis=1)
        return np.asarray(cells[(tilted + random.gumbel(size=tilted.shape)).argmax(axis=1)])

    return draw


_URNS: dict[str, Draw] = {
    "Poisson": _poisson,
    "binomial": _multinomial(1.0),
    "negative binomial": _negative_multinomial(4.0),
    "multinomial": _multinomial(1.0, 0.5),
    "negative multinomial": _negative_multinomial(3.0, 1.5),
}
FAMILIES: dict[str, Draw] = {
    **_URNS,
    **{f"zero-inflated {title}": _inflated(draw) for title, draw in _URNS.items()},
    "common-shock Poisson": _common_shock,
    "log-linear": _log_linear(0.0, [0, -2, 0.5, -1, 0]),
    "pairwise log-linear": _log_linear(-0.3, [0, -1, 0.5, 0], [0, 1, 0.5]),
}


def _measure(title: str, *, regression: bool) -> str:
    chosen, seconds = 0, []
    for seed in range(RUNS):
        random = np.random.default_rng(seed)
        parent = random.binomial(3, 0.5, (PARENTS, 1))
        counts = FAMILIES[title](random, np.exp(0.3 * (parent - 1.5) * regression))
        broods, width = broods_of(np.hstack([counts, parent])), counts.shape[1]
        start = time.process_time()
        found = fit_component(broods, range(width), [width] * regression)
        seconds.append(time.process_time() - start)
        chosen += found.law.title == title
    return f"{chosen:3}/{RUNS} {1000 * np.median(seconds):5.1f} ms"


if __name__ == "__main__":
    print(f"{PARENTS} synthetic parents. Runs that chose the true family, and median CPU time: alone, as a regression")
    for name in FAMILIES:
        print(f"{name:36}{_measure(name, regression=False)}   {_measure(name, regression=True)}")
