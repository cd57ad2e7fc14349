"""DICOM: a series of mask slices, a multi-frame image, or a segmentation object. Only geometry and pixels are read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydicom import Dataset, dcmread
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.utils import iter_pixels

from treeviewer.formats.images.dicom_files import (
    dataset_of,
    field,
    finite,
    frame_count,
    gather,
    parsing,
    recognises,
    whole_number,
)
from treeviewer.formats.images.dicom_stack import Plane, between, stacked
from treeviewer.formats.images.layers import MAX_SIDE, Gatherer, Layer, checked_shape
from treeviewer.formats.images.segments import Title
from treeviewer.formats.images.volume import Volume, traced
from treeviewer.formats.limits import DamagedError, FormatError
from treeviewer.formats.reading import Reading
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.wording import counted
from treeviewer.tracing.graph import RawGraph

__all__ = ["gather", "read", "recognises", "volume"]

MAX_FRAME_PIXELS = 100_000_000


class _File(NamedTuple):
    path: Path
    size: tuple[int, int]
    """Columns and rows."""
    bits: int
    deflated: bool
    planes: list[Plane]
    names: dict[int, str]
    """Of its segments, by number."""
    identity: str


def read(reading: Reading) -> list[RawGraph]:
    return traced(volume(reading), reading)


def volume(reading: Reading) -> Volume:
    distinct: dict[str, _File] = {}
    for done, path in enumerate(reading.files):
        reading.progress(done, 2 * len(reading.files))
        with parsing(path):
            file = _file(path)
        distinct.setdefault(file.identity, file)
    files = list(distinct.values())
    first, planes = files[0], [plane for file in files for plane in file.planes]
    stack = stacked(planes, sparse=bool(first.names))
    numbers = sorted({plane.segment or 0 for plane in planes})
    layer_of = np.searchsorted(numbers, [plane.segment or 0 for plane in planes])
    # Only the frames that are stored count: a segmentation object has few for each of its many layers.
    checked_shape([*first.size, 1], 1, first.bits / 8 * len(planes))
    shape = checked_shape([*first.size, int(stack.slices.max()) + 1], 1, 0)
    _check_distinct(planes, layer_of * shape.slices + stack.slices)

    gatherer = Gatherer(shape, len(numbers), reading.whole)
    is_blank = np.zeros(len(planes), bool)
    for index, pixels in enumerate(frame for file in files for frame in _frames(file)):
        reading.progress(len(planes) + index, 2 * len(planes))
        plane, start = planes[index], int(stack.slices[index]) * len(pixels)
        gatherer.add(int(layer_of[index]), start, pixels, plane.slope, plane.intercept)
        is_blank[index] = pixels.min() == pixels.max()
    layers = gatherer.layers() if first.names else _without_gaps(gatherer, planes, stack.slices, is_blank)

    notes = list(stack.notes)
    if not first.names and (missing := shape.slices - len(planes)):
        notes.append(f"Took {counted(missing, 'missing slice')}, with nothing on either side, to be empty.")
    if copies := len(reading.files) - len(files):
        notes.append(f"Left out {counted(copies, 'copy', 'copies')} of a slice.")
    titles: dict[tuple[int, float | None], Title] = {
        (numbers.index(number), None) if number in numbers and numbers != [0] else (0, number): Title(number, name)
        for number, name in first.names.items()
        if number in numbers or numbers == [0]
    }
    return Volume(
        shape=shape, layers=layers, placement=stack.placement, frame=stack.frame, titles=titles, notes=tuple(notes)
    )


def _file(path: Path) -> _File:
    header = dataset_of(path)
    size, count = (whole_number(header, "Columns"), whole_number(header, "Rows")), frame_count(header)
    if header.get("SamplesPerPixel", 1) != 1:
        raise FormatError("it is a colour picture, and no mask.")
    if count > MAX_SIDE or size[0] * size[1] > MAX_FRAME_PIXELS:
        raise FormatError(f"it is past the limit of {MAX_SIDE:,} frames of {MAX_FRAME_PIXELS:,} pixels.")
    syntax = header.file_meta.TransferSyntaxUID
    try:
        decodable = get_decoder(syntax).is_available
    except NotImplementedError:
        decodable = False
    if not decodable:
        raise FormatError("its pixels are compressed in a way that cannot be unpacked here; save it uncompressed.")
    shared = [*(header.get("SharedFunctionalGroupsSequence") or ())[:1]]
    own = header.get("PerFrameFunctionalGroupsSequence")
    if own and len(own) < count:
        raise DamagedError(f"it declares {count:,} frames, and describes {len(own):,}")
    planes = [_plane(path, header, [own[index], *shared] if own else shared, index, count) for index in range(count)]
    names = {
        whole_number(entry, "SegmentNumber"): str(entry.get("SegmentLabel", ""))
        for entry in header.get("SegmentSequence", ())
    }
    identity = f"{header.get('SOPInstanceUID') or path} {planes[0].position} {planes[0].number}"
    return _File(path, size, whole_number(header, "BitsAllocated"), syntax.is_deflated, planes, names, identity)


def _plane(path: Path, header: Dataset, groups: Sequence[Dataset], index: int, count: int) -> Plane:
    def value(sequence: str, name: str) -> Any:
        """From the frame's own group, the shared one, or the top of the header."""
        holders = [*(group[sequence][0] for group in groups if group.get(sequence)), header]
        return next((holder[name].value for holder in holders if holder.get(name) not in (None, "")), None)

    def numbers(sequence: str, name: str, *shape: int) -> Floats | None:
        with field(name):
            found = value(sequence, name)
            return None if found is None else finite(found).reshape(shape)

    def number(sequence: str, name: str, default: float) -> float:
        return float(numbers(sequence, name) or default)

    position = numbers("PlanePositionSequence", "ImagePositionPatient", 3)
    directions = numbers("PlaneOrientationSequence", "ImageOrientationPatient", 2, 3)
    pixel = numbers("PixelMeasuresSequence", "PixelSpacing", 2)
    spacing = value("PixelMeasuresSequence", "SpacingBetweenSlices") or value("PixelMeasuresSequence", "SliceThickness")
    segment = value("SegmentIdentificationSequence", "ReferencedSegmentNumber")
    slope = number("PixelValueTransformationSequence", "RescaleSlope", 1)
    if header.get("SegmentationType") == "FRACTIONAL":
        slope = 1 / whole_number(header, "MaximumFractionalValue", least=1)
    has_own_position = count == 1 or any("PlanePositionSequence" in group for group in groups)
    return Plane(
        file=path,
        number=index if count > 1 else int(header.get("InstanceNumber") or 0),
        position=position if has_own_position else None,
        directions=directions,
        pixel=None if pixel is None else pixel[::-1],  # DICOM gives the step between rows first
        gap=abs(float(spacing)) if spacing and 1e-6 < abs(float(spacing)) < 1e6 else None,
        segment=None if segment is None else int(segment),
        slope=slope,
        intercept=number("PixelValueTransformationSequence", "RescaleIntercept", 0),
    )


def _frames(file: _File) -> Iterator[Column]:
    with parsing(file.path), field("PixelData"):
        area = file.size[0] * file.size[1]
        if file.bits == 1 and area % 8:  # frames then start within a byte, which pydicom's iterator overlooks
            packed = np.frombuffer(dcmread(file.path).PixelData, np.uint8)
            frames: Iterator[Column] = (
                np.unpackbits(packed[start // 8 : (start + area) // 8 + 1], bitorder="little")[start % 8 :][:area]
                for start in range(0, area * len(file.planes), area)
            )
        else:
            frames = iter_pixels(dcmread(file.path) if file.deflated else file.path, raw=True)
        for _ in file.planes:
            yield next(frames).reshape(area)


def _check_distinct(planes: Sequence[Plane], places: Ints) -> None:
    for first, second in pairwise(np.argsort(places, kind="stable")):
        if places[first] == places[second]:
            where = between(planes[first], planes[second]).replace(" between", ":")
            raise FormatError(f"two of its slices lie in the same place{where}.")


def _without_gaps(gatherer: Gatherer, planes: Sequence[Plane], slices: Ints, is_blank: Column) -> list[Layer]:
    """The layer of a series, whose missing slices are harmless only between blank ones, which they then copy."""
    order = np.argsort(slices)
    gaps = np.flatnonzero(np.diff(slices[order]) > 1)
    (layer,) = gatherer.layers()
    area = layer.bounds[-1] // (slices.max() + 1)
    for before, after in zip(order[gaps], order[gaps + 1], strict=True):
        if not (is_blank[before] and is_blank[after]):
            missing = counted(int(slices[after] - slices[before]) - 1, "slice")
            raise FormatError(f"it lacks {missing}{between(planes[before], planes[after])}.")
        blank, gap = np.searchsorted(layer.bounds, area * (slices[before] + np.arange(2)), "right") - 1
        layer.values[gap] = layer.values[blank]
    return [Layer.merged(*layer)]
