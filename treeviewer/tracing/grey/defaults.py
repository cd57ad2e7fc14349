"""The settings that an image suggests for itself."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Flags, Floats
from treeviewer.model.diagram import Diagram
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import unwatched
from treeviewer.tracing.grey.field import sample_of
from treeviewer.tracing.grey.rejoining import spans_of
from treeviewer.tracing.grey.settings import GreySettings, Thresholds
from treeviewer.tracing.grey.vesselness import spread_of, vesselness

_PREVIEW_VOXELS = 200_000
_GAP_IN_RADII = 6
_FLOOR = 0.8


def completed(settings: GreySettings, values: Floats, spacing: Floats, field: Flags | None) -> GreySettings:
    """With a filter, a kind of vessel and scales."""
    name = settings.filter or ("none" if settings.scales is None and _is_probability(values) else "vesselness")
    if name == "none":
        low, middle, high = values.min(), np.median(sample_of(values, field)), values.max()
        return replace(
            settings, filter=name, vessels=settings.vessels or ("dark", "bright")[int(middle - low <= high - middle)]
        )
    usual = _scales(values.shape, spacing)
    finest, widest = settings.scales or usual
    least, most = spacing.min() / 4, max(float(f"{(spacing * values.shape).max() / 4:.3g}"), usual[1])
    if not least <= finest <= widest <= most:
        raise TreeviewerError(f"For this image the scales must lie between {least:.3g} and {most:.3g}.")
    vessels = settings.vessels or _kind(values, spacing, (finest, widest), field)
    if settings.scales is None:
        widest = min(float(f"{_widest(values, spacing, widest, field, vessels):.3g}"), most)
    return replace(settings, filter=name, scales=(finest, widest), vessels=vessels)


def floor_of(strength: Floats, settings: GreySettings, field: Flags | None) -> float | None:
    """Where a volume's diagrams end. Below it lies the background, which would take nearly all the time."""
    if strength.ndim == 2:
        return None
    sample = sample_of(strength, field)
    ground = float(np.median(sample))
    floor = _FLOOR if settings.scales else ground + max(spread_of(sample), (float(strength.max()) - ground) / 100)
    return floor if settings.level is None else min(floor, settings.level)


def default_thresholds(
    strength: Floats, components: Diagram, spacing: Floats, settings: GreySettings, field: Flags | None
) -> Thresholds:
    # The highest of n normal values lies near √(2 ln n) deviations, and most components are the noise's.
    luck = float(np.sqrt(2 * np.log(max(len(components), 100))))
    gap = _GAP_IN_RADII * (settings.scales or _scales(strength.shape, spacing))[1]
    if settings.filter == "vesselness":
        found = Thresholds(level=2.3, persistence=0.6 * luck, saddle=1.2, gap=gap, loops=luck)
    else:
        sample = sample_of(strength, field)
        ground, noise = float(np.median(sample)), spread_of(sample)
        lives = components.persistences
        height = float(np.median(components.births[lives >= lives.max() / 2])) - ground if len(lives) else 0.0
        level = ground + max(height / 2, min(2.5 * noise, height))
        saddle = min(ground + max(2 * noise, height / 20), level)
        life = min(max(luck * noise, height / 10), height)
        found = Thresholds(level=level, persistence=life, saddle=saddle, gap=gap, loops=max(life, height / 2))
    rounded = {
        name: value if name in ("level", "saddle") else float(f"{value:.3g}") for name, value in vars(found).items()
    }
    return Thresholds(**rounded | settings.given_thresholds)


def _is_probability(values: Floats) -> bool:
    """Nearly all of it lies at one end of the range, and much of the rest at the other."""
    low, high = float(values.min()), float(values.max())
    if not any(abs(low) <= 0.02 * top and 0.9 * top <= high <= 1.02 * top for top in (1, 100, 255, 65535)):
        return False
    degrees = sample_of(values, None) / high
    return bool((degrees < 0.1).mean() > 2 / 3 and (values > 0.75 * high).sum() >= (values > 0.3 * high).sum() / 4)


def _scales(shape: tuple[int, ...], spacing: Floats) -> tuple[float, float]:
    """A larger picture is of the same thing in finer pixels; a larger volume mostly holds more."""
    side = float(np.median(spacing) if len(shape) == 3 else spacing.max())
    width = max(shape) if len(shape) == 2 else 0
    return float(f"{side * max(1.3, width / 800):.3g}"), float(f"{side * max(5.7, width / 125):.3g}")


def _kind(values: Floats, spacing: Floats, scales: tuple[float, float], field: Flags | None) -> str:
    """Whichever kind of tube stands out more, in a small copy."""
    small, sides, within = _reduced(values, spacing, field, 0)
    radius = float(max(np.sqrt(scales[0] * scales[1]), 1.3 * np.median(sides)))
    radii = radius, max(radius, scales[1])
    dark, bright = (vesselness(sign * small, sides, radii, within, unwatched) for sign in (-1, 1))
    return "dark" if (dark**3).sum() > (bright**3).sum() else "bright"


def _widest(values: Floats, spacing: Floats, usual: float, field: Flags | None, vessels: str) -> float:
    """The usual radius, unless the strongest tube in a small copy is as wide or wider, as a trachea or an aorta is."""
    small, sides, within = _reduced(values, spacing, field, usual / 2.5)
    bright = small if vessels == "bright" else -small
    strength = vesselness(bright, sides, (usual / 2, 4 * usual), within, unwatched)
    pieces, count = ndimage.label(strength > max(3, strength.max() / 4))
    if not count:
        return usual
    chief = pieces == np.bincount(pieces.ravel(), strength.ravel() ** 2)[1:].argmax() + 1
    beyond = ndimage.distance_transform_edt(~chief, sides) / ndimage.distance_transform_edt(chief, sides).max()
    half = (np.median(bright[chief]) + np.percentile(bright[beyond < 3], 30)) / 2
    depths = ndimage.distance_transform_edt((beyond <= 1) & (bright > half), sides)
    radius = float(np.percentile(depths[chief], 98) - sides.min() / 2)
    is_tube = spans_of(chief.view(np.uint8), sides)[0] > 6 * radius
    return max(1.45 * radius, usual) if is_tube else usual


def _reduced(values: Floats, spacing: Floats, field: Flags | None, side: float) -> tuple[Floats, Floats, Flags | None]:
    """The image, its spacing and its field, in few voxels that are at least about so wide."""
    side = max(side, (values.size * spacing.prod() / _PREVIEW_VOXELS) ** (1 / values.ndim))
    steps = np.round(side / spacing).clip(1, np.maximum(np.array(values.shape) // 4, 1)).astype(int)
    every = tuple(slice(None, None, step) for step in steps)
    within = None if field is None or not field[every].any() else field[every]
    return np.ascontiguousarray(ndimage.uniform_filter(values, steps)[every]), spacing * steps, within
