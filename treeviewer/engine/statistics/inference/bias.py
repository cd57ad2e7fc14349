"""Something known to raise the tested values, so that a rise along with it is evidence only beyond its reach."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betainc

from treeviewer.engine.statistics.inference.design import Design
from treeviewer.model.arrays import Floats

CLEAR = 0.01
"""The p of an F test under which a bias goes with the factor."""
REACH = 2
"""The values are taken to rise by at most this many times the bias."""


@dataclass(frozen=True, eq=False)
class Bias:
    design: Design
    slopes: Floats
    """(q,) Its rise with each column of the design's factor."""

    @classmethod
    def of(cls, amounts: Floats, design: Design) -> Self | None:
        """From its amount in each tree. None unless that clearly goes with the factor."""
        own, factor = design.residuals(design.averaged(amounts[:, None]))[:, 0], design.residuals(design.factor)
        if own @ own < 1e-12:
            return None
        slopes, tested = np.linalg.lstsq(factor, own)[0], factor.shape[1]
        left = min(np.square(own - factor @ slopes).sum() / (own @ own), 1)
        return cls(design, slopes) if betainc((design.freedom - tested) / 2, tested / 2, left) <= CLEAR else None

    def unexplained(self, factors: Floats, residuals: Floats) -> Floats:
        """(batch, features) The share of each one's change with the factor that the bias cannot account for."""
        contrasts = self.design.contrasts(factors)
        directions = np.einsum("br,brq->bq", factors @ self.slopes, contrasts)
        changes = np.tensordot(contrasts, residuals, (1, 0))
        rises = np.einsum("bq,bqf->bf", directions, changes).clip(0)
        own = (directions**2).sum(axis=1, keepdims=True)
        blamed, squares = np.minimum(rises, REACH * own), own * (changes**2).sum(axis=1)
        return np.asarray((1 - blamed * (2 * rises - blamed) / squares.clip(1e-300)).clip(0))
