"""Persistence images (Adams et al. 2017): diagrams as pixels on one grid, which can be averaged and compared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from treeviewer.model.arrays import Floats, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.errors import TreeviewerError

PIXELS, LEAST_PIXELS, MOST_PIXELS = 40, 4, 100
SIGMA_SHARE = 0.04
_MARGIN_SIGMAS = 3
_SIGMA_SHARES = (1e-4, 10)


@dataclass(frozen=True, eq=False)
class Grid:
    births: Floats
    """(columns + 1,) The edges of the pixels across."""
    persistences: Floats
    """(rows + 1,) Their edges upwards."""
    sigma: float
    """Of the Gaussian that each feature is spread into, in the diagrams' unit."""
    descending: bool
    """Persistence is birth less death, as for bars that run from a tip down to a fork; otherwise death less birth.
    A feature that runs the other way lies below zero."""

    @property
    def centres(self) -> tuple[Floats, Floats]:
        """The birth of each column, and the persistence of each row."""
        return (self.births[1:] + self.births[:-1]) / 2, (self.persistences[1:] + self.persistences[:-1]) / 2

    def near(self, diagram: Diagram, row: int, column: int) -> Ints:
        """The features that lie in a pixel or within sigma of it."""
        persistences = _signed(diagram.births, diagram.deaths, self.descending)
        across, up = diagram.births.clip(*self.births[column:][:2]), persistences.clip(*self.persistences[row:][:2])
        return np.flatnonzero(np.hypot(diagram.births - across, persistences - up) <= self.sigma)


def check_pixels(pixels: int) -> None:
    if not LEAST_PIXELS <= pixels <= MOST_PIXELS:
        raise TreeviewerError(f"Choose from {LEAST_PIXELS} to {MOST_PIXELS} pixels a side.")


def grid_for(diagrams: Sequence[Diagram], *, pixels: int = PIXELS, sigma: float | None = None) -> Grid:
    """It reaches 3 sigma past every feature that lasts. By default sigma is 4% of their range on the wider axis."""
    check_pixels(pixels)
    births, deaths = np.vstack([np.empty((0, 2)), *(own.points[own.persistences > 0] for own in diagrams)]).T
    if not len(births):
        raise TreeviewerError("Nothing in these diagrams lasts, so their images would be empty.")
    descending = bool((births - deaths).sum() > 0)
    persistences = _signed(births, deaths, descending)
    span = float(max(np.ptp(births), np.ptp(np.append(persistences, 0))))
    sigma = SIGMA_SHARE * span if sigma is None else sigma
    least, most = (share * span for share in _SIGMA_SHARES)
    if not least <= sigma <= most:
        raise TreeviewerError(f"The features spread over {span:.3g}, so choose a sigma from {least:.2g} to {most:.2g}.")
    margin = _MARGIN_SIGMAS * sigma
    across, up = (np.linspace(own.min() - margin, own.max() + margin, pixels + 1) for own in (births, persistences))
    return Grid(across, up, sigma, descending)


def persistence_image(diagram: Diagram, grid: Grid | None = None) -> Floats:
    """(rows, columns) The exact integral over each pixel of a Gaussian at each feature, weighted by its persistence.

    So a pixel is in the diagram's unit, and the pixels add up to its total persistence, less the Gaussians' tails.
    """
    grid = grid or grid_for([diagram])
    persistences = _signed(diagram.births, diagram.deaths, grid.descending)
    across, up = (
        np.diff(ndtr((edges - own[:, None]) / grid.sigma))
        for edges, own in ((grid.births, diagram.births), (grid.persistences, persistences))
    )
    return (up.T * diagram.persistences) @ across


def _signed(births: Floats, deaths: Floats, descending: bool) -> Floats:
    return births - deaths if descending else deaths - births
