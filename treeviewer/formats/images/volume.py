"""An image as any format reads it, and the way from there to masks and graphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from treeviewer.formats.images.choosing import choose, segment_needed
from treeviewer.formats.images.layers import Layer, Shape
from treeviewer.formats.images.segments import Title, segments_in
from treeviewer.formats.limits import FormatError
from treeviewer.formats.reading import Reading
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame
from treeviewer.model.sources import Mask, Source
from treeviewer.tracing.graph import RawGraph
from treeviewer.tracing.masks.trace import trace


@dataclass(frozen=True, eq=False, kw_only=True)
class Volume:
    shape: Shape
    layers: list[Layer]
    placement: Floats
    """(4, 4) As in `Source`."""
    frame: Frame
    titles: Mapping[tuple[int, float | None], Title] = field(default_factory=dict)
    """What the header calls each layer's label; with no label, the whole layer."""
    notes: tuple[str, ...] = ()


class Part(NamedTuple):
    """What is traced as one."""

    mask: Mask
    name: str
    notes: tuple[str, ...]
    cut_half_way: bool


def placement_of(steps: Floats, origin: Floats, millimetres: float = 1) -> Floats:
    """From a row for the step along each of two or three axes. A 2D image is given a depth like its pixels' width."""
    columns = np.zeros((3, 4))
    columns[: steps.shape[1], : len(steps)] = steps.T
    columns[: len(origin), 3] = origin
    with np.errstate(all="ignore"):
        if len(steps) == 2:
            normal = np.cross(columns[:, 0], columns[:, 1])
            columns[:, 2] = normal / np.sqrt(np.linalg.norm(normal))
        columns *= millimetres
        spacing = np.linalg.norm(columns[:, :3], axis=0)
        usable = (np.abs(columns) < 1e12).all() and spacing.min() > max(1e-12, spacing.max() / 1e4)
        if not usable or abs(np.linalg.det(columns[:, :3] / spacing)) < 0.01:
            raise FormatError("its header gives the voxels no usable size, direction or position.")
    return np.vstack([columns, [0, 0, 0, 1]])


def parts_of(volume: Volume, reading: Reading) -> list[Part]:
    """The masks to trace, the chief one first."""
    segments, notes = segments_in(volume.layers, volume.shape, volume.titles)
    if reading.options.ask_segment:
        raise segment_needed("it has", segments)
    spacing = Source(placement=volume.placement).spacing
    choices = choose(segments, spacing, reading.options.segment, reading.progress)
    is_cut, notes = len(segments) == 1 and segments[0].cut_half_way, [*volume.notes, *notes]
    return [
        Part(Mask(runs=choice.runs, placement=volume.placement), choice.name, (*notes, *choice.notes), is_cut)
        for choice in choices
    ]


def traced(volume: Volume, reading: Reading) -> list[RawGraph]:
    graphs = []
    for part in parts_of(volume, reading):
        graph = trace(part.mask, volume.frame, reading.progress)
        repairs = (*part.notes, *graph.repairs)
        graphs.append(replace(graph, part=part.name, repairs=repairs, cut_half_way=part.cut_half_way))
    return graphs
