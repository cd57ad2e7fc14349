"""From a grey image to a mask: a slow step that filters it and finds its diagrams, and a quick one for thresholds."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, part_of, unwatched
from treeviewer.model.repairs import Repair
from treeviewer.model.wording import counted, measured
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.tracing.grey.cubical import ImageDiagram, diagrams
from treeviewer.tracing.grey.defaults import completed, default_thresholds, floor_of
from treeviewer.tracing.grey.field import continued, field_of
from treeviewer.tracing.grey.image import GreyImage
from treeviewer.tracing.grey.plugging import plug
from treeviewer.tracing.grey.rejoining import draw_join, joins_between, spans_of
from treeviewer.tracing.grey.settings import SEGMENTED, GreySettings, Thresholds
from treeviewer.tracing.grey.vesselness import vesselness

MAX_PIECES = 20_000
_LEAST_SLENDERNESS, _LEAST_SPAN = 4.5, 3.0
"""A lone piece is a spot unless it is so many of its own widths long, and of the widest radius."""
_WIDEST_SPOT = 2 / 3
"""Of the image."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    image: GreyImage
    settings: GreySettings
    """With the filter, the kind of vessel and any scales filled in."""
    strength: Floats
    """Like the image's values, and high in vessels. The diagrams and thresholds are of this."""
    field: Flags | None
    """What lies inside a photograph's rim. None if it has none."""
    diagrams: dict[int, ImageDiagram]
    thresholds: Thresholds
    """The defaults, but for those that the settings gave."""

    @property
    def unit(self) -> str:
        return "× noise" if self.settings.filter == "vesselness" else ""

    @property
    def quantity(self) -> str:
        plain = "value" if self.settings.vessels == "bright" else "inverted value"
        return "vesselness" if self.settings.filter == "vesselness" else plain


@dataclass(frozen=True, eq=False, kw_only=True)
class Segmentation:
    analysis: Analysis
    thresholds: Thresholds
    mask: Flags
    added: Flags
    """The voxels of the mask that lie below the level: its joins and filled holes."""
    lasting: int
    """How many components were kept."""
    dropped: Ints
    """(n, d) The highest voxel of each component that reaches the level and was not."""
    spots: Ints
    """(n, d) The same of those that last, but were left out as lone spots."""
    joins: list[Ints]
    """Each is a path of voxels."""
    plugs: Ints
    """(n, d) A voxel in each hole that was filled."""

    @property
    def pieces(self) -> int:
        return self.lasting - len(self.joins)

    @cached_property
    def saddles(self) -> Ints:
        """(n, d) The lowest voxel of each join."""
        lowest = [path[self.analysis.strength[tuple(path.T)].argmin()] for path in self.joins]
        return np.array(lowest, np.int64).reshape(-1, self.mask.ndim)

    @property
    def settings(self) -> GreySettings:
        """What gives this mask again."""
        return replace(self.analysis.settings, **asdict(self.thresholds))

    @property
    def sentence(self) -> str:
        if not self.lasting:
            but = " but lone spots" * bool(len(self.spots))
            return f"No component{but} reaches the level and lasts, so the mask is empty."
        return (
            f"Kept {counted(self.lasting, 'lasting component')} and dropped {len(self.dropped) + len(self.spots):,}. "
            f"With {counted(len(self.joins), 'join')} and {counted(len(self.plugs), 'filled hole')}, "
            f"the mask is in {counted(self.pieces, 'piece')}."
        )

    @property
    def method(self) -> str:
        analysis, limits, unit = self.analysis, self.thresholds, self.analysis.image.frame.unit
        how = "with no filter"
        if scales := analysis.settings.scales:
            how = f"by their vesselness at radii of {scales[0]:.4g} to {measured(scales[1], unit)}"
        rim, level = ", inside its rim" * (analysis.field is not None), f"{limits.level:.4g} {analysis.unit}".strip()
        return (
            f"{SEGMENTED} for {analysis.settings.vessels} vessels, {how}{rim}: "
            f"the components above {level} that last {limits.persistence:.4g} or more, "
            f"rejoined over saddles down to {limits.saddle:.4g} and gaps up to {measured(limits.gap, unit)}, "
            f"with narrow holes that last under {limits.loops:.4g} filled."
        )

    @property
    def repairs(self) -> tuple[Repair, ...]:
        image = self.analysis.image
        steps = [np.stack([path[:-1], path[1:]], axis=1) for path in self.joins]
        lines = image.places(np.concatenate(steps)) if steps else None
        changes = (
            (f"Rejoined {counted(len(self.joins), 'faint gap')} along the ridge.", self.saddles, lines),
            (f"Filled {counted(len(self.plugs), 'short-lived hole')}.", self.plugs, None),
            (f"Left out {counted(len(self.dropped), 'short-lived component')} as noise.", self.dropped, None),
            (f"Left out {counted(len(self.spots), 'lone spot')}.", self.spots, None),
        )
        made = (Repair(sentence, image.places(voxels), own) for sentence, voxels, own in changes if len(voxels))
        return (Repair(self.method, settings=self.settings), *map(Repair, image.notes), *made)


def analyse(image: GreyImage, settings: GreySettings | None = None, progress: Progress = unwatched) -> Analysis:
    if image.values.min() == image.values.max():
        raise TreeviewerError("The image is blank: all its values are the same.")
    compile_kernels(progress, "tracing.grey")
    field = field_of(image.values)
    values = image.values if field is None else continued(image.values, field)
    settings = completed(settings or GreySettings(), values, image.spacing, field)
    strength = values if settings.vessels == "bright" else values.max() + values.min() - values
    if settings.scales:
        strength = vesselness(strength, image.spacing, settings.scales, field, progress)
    elif field is not None:
        strength = np.where(field, strength, strength.min())
    found = diagrams(strength, range(strength.ndim), floor=floor_of(strength, settings, field), progress=progress)
    thresholds = default_thresholds(strength, found[0], image.spacing, settings, field)
    return Analysis(
        image=image, settings=settings, strength=strength, field=field, diagrams=found, thresholds=thresholds
    )


def segment(analysis: Analysis, thresholds: Thresholds | None = None, progress: Progress = unwatched) -> Segmentation:
    limits, strength, spacing = thresholds or analysis.thresholds, analysis.strength, analysis.image.spacing
    components = analysis.diagrams[0]
    above = strength >= np.float64(limits.level)
    if analysis.field is not None:
        above &= analysis.field
    labels, count = ndimage.label(above, np.ones((3,) * strength.ndim))
    # Each component at the level is the feature whose peak is its highest.
    present = np.flatnonzero(components.births >= limits.level)
    present = present[np.argsort(-components.persistences[present], kind="stable")]
    owners, firsts = np.unique(labels[tuple(components.birth_voxels[present].T)], return_index=True)
    owners, firsts = owners[owners > 0], firsts[owners > 0]
    lasts = components.persistences[present[firsts]] >= limits.persistence
    if lasts.sum() > MAX_PIECES:
        raise TreeviewerError(
            f"{lasts.sum():,} components last, and the limit is {MAX_PIECES:,}; ask for more persistence."
        )
    numbers = np.zeros(count + 1, np.int32)
    numbers[owners[lasts]] = np.arange(lasts.sum()) + 1
    pieces = numbers[labels]
    progress(1, 4)
    joins = joins_between(pieces, strength, spacing, limits)
    progress(2, 4)
    is_spot = _spots(pieces, joins, analysis)
    mask = np.append(False, ~is_spot)[pieces]
    plugs = plug(mask, analysis.diagrams, spacing, limits, part_of(progress, 2, 4))
    for path in joins:
        progress(3, 4)
        draw_join(mask, pieces, path, spacing)
    return Segmentation(
        analysis=analysis,
        thresholds=limits,
        mask=mask,
        added=mask & (pieces == 0),
        lasting=int((~is_spot).sum()),
        spots=components.birth_voxels[present[firsts[lasts]][is_spot]],
        dropped=components.birth_voxels[present[firsts[~lasts]]],
        joins=joins,
        plugs=plugs,
    )


def _spots(pieces: Ints, joins: list[Ints], analysis: Analysis) -> Flags:
    """The pieces that are neither joined nor shaped like a vessel. Without the filter, shape counts for nothing."""
    spacing, scales = analysis.image.spacing, analysis.settings.scales
    spans = spans_of(pieces, spacing)
    if scales is None:
        return np.zeros(len(spans), bool)
    widths = (np.bincount(pieces[pieces > 0])[1:] * spacing.prod() / spans) ** (1 / (pieces.ndim - 1))
    is_spot = spans < np.clip(_LEAST_SLENDERNESS * widths, _LEAST_SPAN * scales[1], 4 * _LEAST_SPAN * scales[1])
    is_spot &= spans < _WIDEST_SPOT * (spacing * pieces.shape).max()
    is_spot[[pieces[tuple(end)] - 1 for path in joins for end in path[[0, -1]]]] = False
    return is_spot
