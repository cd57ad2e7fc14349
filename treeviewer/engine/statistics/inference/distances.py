"""Whether trees lie in different places, or spread differently, from their distances alone."""

from dataclasses import dataclass

import numpy as np

from treeviewer.engine.statistics.inference.design import Design
from treeviewer.engine.statistics.inference.families import strengths
from treeviewer.engine.statistics.inference.products import Products
from treeviewer.engine.statistics.landmarks import Distances
from treeviewer.model.arrays import Floats
from treeviewer.model.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class Location:
    p: float
    f: float
    """The pseudo-F, with each row's own residual in the denominator, so that unequal spread does not pass for it."""
    explained: float
    """R²: the factor's share of the variance that the covariates leave."""
    explained_by_chance: float
    strengths: Floats
    """See `families.strengths`."""


@dataclass(frozen=True, eq=False)
class Spread:
    p: float
    f: float
    radii: Floats
    """(rows,) Each row's distance from where the model puts it, which for plain groups is its group's centre."""
    strengths: Floats


def location(
    distances: Distances, design: Design, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> Location:
    """A test in the manner of PERMANOVA."""
    model = _Model(distances, design)

    def f(factors: Floats) -> Floats:
        explained, leverages, squared_radii = model.fitted(factors)
        return _ratio(explained, (leverages * squared_radii).sum(axis=1), model.rounding)

    statistics = np.concatenate([f(factors) for factors in design.shuffled(permutations, seed, progress)])
    share = _ratio(model.fitted(design.factor[None])[0], model.squares.sum(), model.rounding)
    chance = design.factor.shape[1] / design.freedom
    explained = float(share[0].clip(0, 1))
    return Location(design.p_value(statistics), float(statistics[0]), explained, chance, strengths(design, statistics))


def spread(
    distances: Distances, design: Design, *, permutations: int, seed: int = 0, progress: Progress = unwatched
) -> Spread:
    """A test in the manner of PERMDISP. The centres are found anew for each shuffle, as small groups need."""
    model = _Model(distances, design.unpaired())  # two trees lie equally far from their own person's centre
    tested = design.factor.shape[1]

    def f(factors: Floats) -> Floats:
        radii = design.residuals(np.sqrt(model.fitted(factors)[2]).T).T
        explained = (np.einsum("br,brq->bq", radii, design.contrasts(factors)) ** 2).sum(axis=1)
        rest = (radii**2).sum(axis=1) - explained
        return _ratio(explained, rest * tested / (design.freedom - tested), model.rounding)

    statistics = np.concatenate([f(factors) for factors in design.shuffled(permutations, seed, progress)])
    radii = np.sqrt(model.fitted(design.factor[None])[2][0])
    return Spread(design.p_value(statistics), float(statistics[0]), radii, strengths(design, statistics))


class _Model:
    """A linear model of points that are known only by their inner products."""

    def __init__(self, distances: Distances, design: Design) -> None:
        self._products = Products.of(distances, design).within(design).less(design.nuisance, design.nuisance.T)
        self._design, self.rounding, self.squares = design, 1e-10 * self._products.scale, self._products.diagonal()
        self._leverages = (design.nuisance**2).sum(axis=1) + design.paired / np.bincount(design.persons)[design.persons]

    def fitted(self, factors: Floats) -> tuple[Floats, Floats, Floats]:
        """For each factor: the sum of squares explained, its leverage on each row, and each row's squared residual.

        A row draws the fit towards itself by its leverage, and its residual is enlarged to make up for that.
        """
        contrasts = self._design.contrasts(factors)
        by_row = contrasts.swapaxes(0, 1)
        images = (self._products @ by_row.reshape(len(by_row), -1)).reshape(by_row.shape).swapaxes(0, 1)
        inner = contrasts.swapaxes(1, 2) @ images
        squares = self.squares + np.einsum("brq,brq->br", contrasts, contrasts @ inner - 2 * images)
        leverages = np.einsum("brq,brq->br", contrasts, contrasts)
        unbiased = squares * (squares > self.rounding) / (1 - self._leverages - leverages).clip(1e-9)
        return np.trace(inner, axis1=1, axis2=2), leverages, unbiased


def _ratio(upper: Floats, lower: Floats, rounding: float) -> Floats:
    return np.where(upper > rounding, upper, 0) / np.maximum(lower, rounding or 1)
