"""The strands of a view at one moment, as plain arrays."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.topology import concatenated_ranges, first_of_each, offsets_of
from treeviewer.render.camera import Camera, Size
from treeviewer.render.stage import Layer

_ON_A_CORNER, _MOST_OF_A_STEP = 6, 0.45


class Strands(NamedTuple):
    offsets: Ints
    samples: Floats
    """(n, 7) Place, radius, and colour from 0 to 255."""

    @classmethod
    def of(cls, layers: Sequence[Layer], t: float) -> Self:
        """Without those that a morph has yet to grow, or has shrunk away."""
        moments = [(layer, t * layer.figure.moves) for layer in layers]
        samples = np.vstack([np.column_stack([*layer.figure.pose(t), layer.colours_at(t)]) for layer, t in moments])
        counts = np.concatenate([np.diff(layer.figure.offsets) for layer in layers])
        firsts = offsets_of(counts)[:-1]
        spans = np.maximum.reduceat(samples[:, :3], firsts) - np.minimum.reduceat(samples[:, :3], firsts)
        there: Flags = spans.sum(axis=1) > 0
        there[0] |= not there.any()
        return cls(offsets_of(counts[there]), samples[np.repeat(there, counts)])

    @property
    def points(self) -> Floats:
        return self.samples[:, :3]

    @property
    def radii(self) -> Floats:
        return self.samples[:, 3]

    @property
    def colours(self) -> Floats:
        return self.samples[:, 4:]

    @property
    def steps(self) -> Floats:
        """From each sample to the next of its strand; zero at the last."""
        steps = np.diff(self.samples, axis=0, append=self.samples[-1:])
        steps[self.offsets[1:] - 1] = 0
        return steps

    def seen(self, camera: Camera, size: Size) -> Self:
        """In the pixels of a view."""
        radii = self.radii * camera.pixels_per_unit(size)
        return self._replace(samples=np.column_stack([camera.project(self.points, size), radii, self.colours]))

    def thickened(self, least: float) -> Self:
        return self._replace(samples=np.column_stack([self.points, self.radii.clip(min=least), self.colours]))

    def rounded(self, least: float) -> Self:
        """Each corner of over this radius becomes a parabola, which leaves the centreline by no more than that."""
        steps, corners = self.steps, np.flatnonzero(self.radii > least)
        onward, back = steps[corners], -steps[corners - 1]
        lengths = np.linalg.norm([back[:, :3], onward[:, :3]], axis=2).clip(min=1e-300)
        before, after = np.minimum(2 * self.radii[corners], _MOST_OF_A_STEP * lengths) / lengths
        shares = np.linspace(0, 1, _ON_A_CORNER)[:, None]
        curves = (1 - shares) ** 2 * (before[:, None] * back)[:, None] + shares**2 * (after[:, None] * onward)[:, None]
        counts = np.where(self.radii > least, _ON_A_CORNER, 1)
        samples = np.repeat(self.samples, counts, axis=0)
        samples[np.repeat(counts > 1, counts)] += curves.reshape(-1, 7)
        return type(self)(offsets_of(counts)[self.offsets], samples)

    def divided(self, pieces: Floats) -> Self:
        """With each step cut into at least so many."""
        counts = np.ceil(pieces).astype(int).clip(min=1)
        counts[self.offsets[1:] - 1] = 1
        shares = concatenated_ranges(np.zeros_like(counts), counts) / np.repeat(counts, counts)
        samples = np.repeat(self.samples, counts, axis=0) + shares[:, None] * np.repeat(self.steps, counts, axis=0)
        return type(self)(offsets_of(counts)[self.offsets], samples)

    def simplified(self, tolerance: float, of_colour: float) -> Self:
        """Without the samples that those on either side foretell so well (Douglas and Peucker, all strands at once)."""
        scaled = self.samples / ([tolerance] * 4 + [of_colour] * 3)
        along = np.append(0, np.cumsum(np.linalg.norm(self.steps[:-1, :3], axis=1)))
        kept: Flags = np.zeros(len(scaled), bool)
        kept[self.offsets[:-1]] = kept[self.offsets[1:] - 1] = True
        doubtful = np.flatnonzero(~kept)
        while len(doubtful):
            known = np.flatnonzero(kept)
            span = np.searchsorted(known, doubtful)
            before, after = known[span - 1], known[span]
            shares = (along[doubtful] - along[before]) / (along[after] - along[before]).clip(min=1e-300)
            foretold = scaled[before] + shares[:, None] * (scaled[after] - scaled[before])
            errors = np.abs(scaled[doubtful] - foretold).max(axis=1)
            worst = first_of_each(span, -errors)
            worst = worst[errors[worst] > 1]
            kept[doubtful[worst]] = True
            doubtful = doubtful[np.isin(span, span[worst]) & ~kept[doubtful]]
        return type(self)(offsets_of(kept.astype(int))[self.offsets], self.samples[kept])
