"""Whether vessels are those of a retina and, if so, where its optic disc lies and which eye it is.

Places and directions are complex numbers here, x + iy.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from treeviewer.model.arrays import Column, Floats, Ints, placed
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.retina.canvas import Canvas
from treeviewer.tracing.retina.disc import bright_disc

_SAMPLES, _SECTORS = 10_000, 12
_DISC_IN_FIELDS, _DISC_IN_CALIBRES = 0.055, 14.0
"""The disc's radius, in widths of a 45° photograph and in radii of the widest vessels."""
_RING = (1.0, 3.5)
"""Where vessels run straight out from the disc, in its radii."""
_CLEAR_LEAN = 0.1


@dataclass(frozen=True, eq=False)
class Eye:
    disc: Floats
    """(3,)"""
    radius: float
    """Of the disc, as expected from the width of the field and of the vessels."""
    side: str
    """Left or right, in lower case; empty if the picture does not tell."""
    is_mirrored: bool = False

    def mirrored(self, mirror: Floats) -> Self:
        return replace(self, disc=placed(self.disc, mirror), is_mirrored=True)


class _Vessels(NamedTuple):
    """Even samples along all lines."""

    places: Column
    tangents: Column
    radii: Floats
    """No more than the 95th percentile, so that a lump does not outweigh the vessels."""
    classes: Ints
    step: float
    """The length that each sample stands for."""


class _Pattern(NamedTuple):
    """How the vessels lie about a place."""

    spokes: Floats
    """For each class, how many vessels run out through the ring."""
    radial_share: float
    widest_gap: float
    """Between spokes, in degrees."""
    uprightness: float
    """1 if the ring's vessels all lie above and below, 0 if evenly around."""
    bends: tuple[float, float]
    """The mean sine of their turn from the radial towards the right, in the upper half and the lower."""


def find_eye(graphs: Sequence[RawGraph], canvas: Canvas | None = None) -> Eye | None:
    """From a graph for each class. In a retina, slender vessels fill the field and run out from one place."""
    vessels = _sampled(graphs)
    low, high = np.percentile([vessels.places.real, vessels.places.imag], [0.5, 99.5], axis=1)
    middle, field = complex(*(low + high) / 2), (high - low).max()
    if not (vessels.step * _SAMPLES > 6 * field > 300 * vessels.radii.max() and (high - low).min() > field / 2):
        return None
    radius = float(np.sqrt(_DISC_IN_FIELDS * field * _DISC_IN_CALIBRES * vessels.radii.max()))
    # A photograph loses the fine spokes, and shows the disc itself instead.
    disc = bright_disc(canvas, radius) if canvas else None
    is_seen = disc is not None and _radiates(_pattern(vessels, disc, radius), spokes=4, share=0.42, gap=170)
    if disc is None or not is_seen:
        disc = _convergence(vessels, middle, field, radius)
    pattern = _pattern(vessels, disc, radius)
    if not (is_seen or _radiates(pattern, spokes=6, share=0.6, gap=120)):
        return None

    # The arcades bend around the macula, and a photograph of the macula has the disc on the nose's side.
    bend = sum(pattern.bends) / 2
    lean = bend + (middle - disc).real / field / 2
    is_sided = abs(lean) >= _CLEAR_LEAN and bend * np.sign(lean) > _CLEAR_LEAN / 4
    # A neuron or a palmate leaf radiates too, but is one class, with no arcades, and is not crowded above and below.
    has_arcades = is_sided and pattern.bends[0] * pattern.bends[1] > 0
    is_crowded = pattern.spokes.sum() >= 12 and pattern.uprightness >= 0.3 and pattern.radial_share >= 0.7
    if not ((pattern.spokes >= 2).sum() >= 2 or has_arcades or is_crowded or is_seen):
        return None
    return Eye(np.array([disc.real, disc.imag, 0]), radius, ("left" if lean > 0 else "right") if is_sided else "")


def _radiates(pattern: _Pattern, *, spokes: int, share: float, gap: float) -> bool:
    is_upright = pattern.uprightness >= 0.05
    return bool(
        pattern.spokes.sum() >= spokes and pattern.radial_share >= share and pattern.widest_gap <= gap and is_upright
    )


def _sampled(graphs: Sequence[RawGraph]) -> _Vessels:
    ends = np.concatenate([(graph.points[:, 0] + 1j * graph.points[:, 1])[graph.edges] for graph in graphs])
    radii = np.concatenate([graph.end_radii.mean(axis=1) for graph in graphs if graph.end_radii is not None])
    classes = np.repeat(np.arange(len(graphs)), [len(graph.edges) for graph in graphs])
    chords = ends[:, 1] - ends[:, 0]
    travelled = np.cumsum(np.abs(chords))
    step = travelled[-1] / _SAMPLES
    edges = np.searchsorted(travelled, step * (np.arange(_SAMPLES) + 0.5))
    radii = np.minimum(radii[edges], np.percentile(radii[edges], 95))
    return _Vessels(ends[edges].mean(axis=1), np.sign(chords[edges]), radii, classes[edges], step)


def _convergence(vessels: _Vessels, middle: complex, field: float, radius: float) -> complex:
    """The place at which wide vessels point from the most directions, found on ever finer grids."""
    wide = vessels.radii >= np.median(vessels.radii)
    best, reach = middle, 0.55 * field
    for count, stride in ((29, 4), (9, 1), (7, 1)):
        places, tangents, radii = (each[wide][::stride] for each in (vessels.places, vessels.tangents, vessels.radii))
        ticks = np.linspace(-reach, reach, count)
        centres = (best + ticks + 1j * ticks[:, None]).ravel()
        rays = (places / radius).astype(np.complex64) - (centres[:, None] / radius).astype(np.complex64)
        rows, columns = np.nonzero(np.abs(rays) < 5)
        rays = rays[rows, columns]
        distances, misses = np.abs(rays), (rays * tangents[columns].conj()).imag
        votes = radii[columns] ** 1.5 * np.exp(-((misses / (0.3 + 0.2 * distances)) ** 2) - (distances / 2.5) ** 2)
        votes *= 1 + np.abs(np.sign(rays).imag)  # the trunks leave upwards and downwards
        # A vote is shared between two sectors. A power below 1 of their sums favours votes from all around.
        sectors, shares = np.divmod((np.angle(rays) / (2 * np.pi) + 1) * _SECTORS, 1)
        sums = np.zeros(_SECTORS * len(centres))
        for onward, share in enumerate((1 - shares, shares)):
            sums += np.bincount(rows * _SECTORS + (sectors.astype(int) + onward) % _SECTORS, votes * share, len(sums))
        best, reach = centres[(sums**0.75).reshape(-1, _SECTORS).sum(axis=1).argmax()], ticks[1] - ticks[0]
    return complex(best)


def _pattern(vessels: _Vessels, disc: complex, radius: float) -> _Pattern:
    rays = (vessels.places - disc) / radius
    distances, turns = np.abs(rays), vessels.tangents * np.sign(rays).conj()
    turns *= np.sign(turns.real)
    in_ring = (distances > _RING[0]) & (distances < _RING[1])
    on_spoke = in_ring & (turns.real > 0.85)
    angles = np.sort(np.angle(rays[on_spoke], deg=True))

    def mean(values: Column, where: Column) -> float:
        weights = vessels.radii**2 * where
        return float((values * weights).sum() / max(weights.sum(), 1e-300))

    beyond = (distances > 2) & (distances < 10)
    return _Pattern(
        spokes=np.bincount(vessels.classes, on_spoke) * vessels.step / radius / (_RING[1] - _RING[0]),
        radial_share=mean(on_spoke, in_ring),
        widest_gap=np.diff(angles, append=angles[:1] + 360).max(initial=0),
        uprightness=mean(-np.cos(2 * np.angle(rays)), in_ring),
        bends=(mean(-turns.imag, beyond & (rays.imag > 0)), mean(turns.imag, beyond & (rays.imag < 0))),
    )
