"""Pictures whose colours run into each other: antialiased or once-JPEG masks, probabilities, and photographs."""

from typing import NamedTuple

import numpy as np

from treeviewer.formats.images.picture_pixels import Pixels, sparse
from treeviewer.formats.limits import GreyValues
from treeviewer.model.arrays import Column, Flags, Floats, Ints

PHOTOGRAPH = "it is a photograph or other shaded picture, and no mask."
_SCANNED, _SAMPLES = 2_000_000, 60_000
_SAME_HUE = np.cos(np.radians(28))
_MOST_INKS = 12
_FLAT = 0.06
"""Of the full contrast. Pixels that differ by less are alike."""
_GRAINY = 0.012


class Inks(NamedTuple):
    """The colours with which a blended picture was drawn."""

    background: Floats
    """(c,)"""
    contrasts: Floats
    """(k, c) Each ink less the background."""

    def classify(self, colours: Floats) -> Ints:
        """1 + the ink nearest in hue, where a colour is half that ink or more; otherwise 0."""
        strengths = np.linalg.norm(self.contrasts, axis=1)
        along = (colours - self.background) @ (self.contrasts / strengths[:, None]).T
        nearest = along.argmax(axis=1)
        return np.where(along.max(axis=1) >= strengths[nearest] / 2, nearest + 1, 0)


def inks_of(pixels: Pixels, background: Column) -> Inks | None:
    """None if every value is a class of its own."""
    patches = _patches(pixels.values, background)
    if not _are_blended(pixels, patches, background):
        return None
    spread = pixels.channels(sparse(pixels.values))
    paper = np.median(spread, axis=0)
    contrasts = pixels.channels(patches) - paper
    strengths = np.linalg.norm(contrasts[:, 0], axis=1)
    full = np.percentile(strengths[strengths >= strengths.max() / 4], 90)
    if (np.linalg.norm(spread - paper, axis=1) <= _FLAT * full).mean() < 0.5 or full == 0:
        raise GreyValues(PHOTOGRAPH)
    if _grain(pixels) > _GRAINY * full:
        raise GreyValues(PHOTOGRAPH)
    strong = strengths > full / 4
    flat = np.linalg.norm(contrasts[:, 1:] - contrasts[:, :1], axis=2).max(axis=1) < _FLAT * full
    return Inks(paper, _inks(contrasts[strong, 0], flat[strong]))


def _grain(pixels: Pixels) -> float:
    """How far from its neighbours' mean a pixel usually lies. In a mask, most lie in a flat background."""
    rows = pixels.channels(pixels.values[:: pixels.values.size // _SAMPLES + 1])
    bends = np.linalg.norm(np.diff(rows, 2, axis=1), axis=2) / 2
    return float(np.percentile(bends, 60)) if bends.size else 0.0


def _patches(values: Column, background: Column) -> Column:
    """(n, 5) A sample of what is drawn: a pixel, those left and right of it, and those above and below."""
    step = values.size // _SCANNED + 1
    rows, columns = np.nonzero(values[::step] != background)
    chosen = np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLES)).astype(int)
    patch_rows = (step * rows[chosen, None] + np.array([0, 0, 0, -1, 1])).clip(0, len(values) - 1)
    return values[patch_rows, (columns[chosen, None] + np.array([0, -1, 1, 0, 0])).clip(0, values.shape[1] - 1)]


def _are_blended(pixels: Pixels, patches: Column, background: Column) -> bool:
    """Classes border on the background and keep their value up to there. Blends step from one to the other."""
    differs = patches[:, 1:] != patches[:, :1]
    if not differs.any():
        return False
    colours = pixels.channels(patches)
    detours = np.linalg.norm(colours[:, 1:] - colours[:, :1], axis=2).reshape(-1, 2, 2)
    direct = np.linalg.norm(colours[:, 1::2] - colours[:, 2::2], axis=2)
    between = ((detours.min(axis=2) > 0) & (detours.sum(axis=2) < 1.05 * direct)).any(axis=1)
    inland = (patches[:, 1:][differs] != background).mean()
    return bool(between.sum() > 0.15 * differs.any(axis=1).sum() or (inland > 0.5 and len(np.unique(patches)) > 8))


def _inks(contrasts: Floats, flat: Flags) -> Floats:
    """A hue is an ink if it is common or fills areas, which the blend of two inks does not."""
    strengths = np.linalg.norm(contrasts, axis=1)
    hues = contrasts / strengths[:, None]
    bins = np.unique((hues * 6).round() @ (16.0 ** np.arange(hues.shape[1])), return_inverse=True)[1]
    left = np.ones(len(hues), bool)
    inks: list[Floats] = []
    while left.any() and len(inks) < _MOST_INKS:
        hue = hues[bins == np.bincount(bins[left], (strengths**2 * (1 + 4 * flat))[left]).argmax()].mean(axis=0)
        hue /= np.linalg.norm(hue)
        own = left & (hues @ hue > _SAME_HUE)
        left &= ~own
        filling = own & flat & (strengths > strengths.max() / 3)
        if not inks or own.mean() > 0.15 or filling.sum() > max(10, flat.sum() / 200):
            inks.append(hue * _strength(strengths[own], flat[own]))
    return np.array(inks)


def _strength(strengths: Floats, flat: Flags) -> float:
    """Of one ink. Shades of one hue cannot be told from its edges, so they are one class, as strong as the weakest."""
    if flat.mean() < 0.2:  # lines too thin to have an inside
        return float(np.percentile(strengths, 90))
    low, middle, high = np.percentile(strengths[flat], [10, 50, 90])
    at_levels = np.abs(strengths[flat, None] - [low, middle, high]).min(axis=1) < 0.03 * high
    if at_levels.mean() < 0.7:
        raise GreyValues(PHOTOGRAPH)
    return float(low if low < 0.7 * high else middle)
