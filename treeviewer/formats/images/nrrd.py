"""NRRD, with 3D Slicer's segments and layers."""

import re
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from treeviewer.formats.images.layers import checked_shape
from treeviewer.formats.images.packing import Packing, Unpacker, bzipped, gzipped, plain
from treeviewer.formats.images.segments import Title
from treeviewer.formats.images.text_header import AS_TEXT, Header, is_list, key, lines_of, with_data_files
from treeviewer.formats.images.volume import Volume, placement_of, traced
from treeviewer.formats.limits import MAX_FILE_BYTES, FormatError
from treeviewer.formats.reading import Reading
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame
from treeviewer.model.units import millimetres_in
from treeviewer.tracing.graph import RawGraph

_UNPACKERS: dict[str, Unpacker] = {"raw": plain, "gzip": gzipped, "gz": gzipped, "bzip2": bzipped, "bz2": bzipped}
_BITS = {"char": 8, "short": 16, "shortint": 16, "int": 32, "longlong": 64, "longlongint": 64}
_BITS |= {f"int{bits}": bits for bits in (8, 16, 32, 64)}
_SIGNS_TO_LPS = {"lps": (1, 1, 1), "ras": (-1, -1, 1), "las": (1, -1, 1)}
_SPATIAL_KINDS = ("domain", "space", "???", "none")


def read(reading: Reading) -> list[RawGraph]:
    return traced(volume(reading), reading)


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    return with_data_files(files, _header)


def volume(reading: Reading) -> Volume:
    header = _header(reading.path)
    sizes = header.whole_numbers("sizes", header.whole_number("dimension"))
    axes = _spatial_axes(header, sizes)
    layered = [axis for axis, size in enumerate(sizes) if axis not in axes and size != 1]
    if len(layered) > 1 or (layered and axes and axes[0] < layered[0] < axes[-1]):
        raise FormatError("its axes are not those of a 2D or 3D image, with or without layers.")
    layer_count, dtype = sizes[layered[0]] if layered else 1, _voxel_type(header)
    if not axes:
        raise FormatError("none of its axes lies in space.")
    shape = checked_shape([sizes[axis] for axis in axes], layer_count, dtype.itemsize)
    placement, frame = _geometry(header, axes, len(sizes))
    packing = Packing(
        files=header.data_files(),
        shape=shape,
        dtype=dtype,
        layer_count=layer_count,
        interleaved=bool(layered) and layered[0] < axes[0],
    )
    layers = _located(packing, header).layers(reading)
    return Volume(shape=shape, layers=layers, placement=placement, frame=frame, titles=_titles(header, layer_count))


def _header(path: Path) -> Header:
    fields: dict[str, str] = {}
    with path.open("rb") as file:
        if not file.read(7).removeprefix(b"\xef\xbb\xbf").startswith(b"NRRD"):
            raise FormatError("it is not an NRRD file.")
        file.seek(0)
        lines = takewhile(bool, lines_of(file))
        for line in lines:
            name, _, text = line.partition(":")
            # A writer's own "name:=text" never overrules the format's "name: text".
            if not (text.startswith("=") and key(name) in fields):
                fields[key(name)] = text.removeprefix("=").strip()
            if is_list(fields.get("datafile")):
                break
        listed = list(lines)
        return Header(path, fields, file.tell(), fields.get("datafile"), listed)


def _spatial_axes(header: Header, sizes: list[int]) -> list[int]:
    if directions := re.findall(r"none|\(", header.text("space directions")):
        spatial = [direction != "none" for direction in directions]
    else:
        spatial = [kind in _SPATIAL_KINDS for kind in header.text("kinds").split()] or [True] * len(sizes)
    if len(spatial) != len(sizes):
        raise FormatError("its header does not describe as many axes as it has.")
    axes = np.flatnonzero(spatial).tolist()
    return axes[:3] + [axis for axis in axes[3:] if sizes[axis] != 1]


def _voxel_type(header: Header) -> np.dtype[Any]:
    name = key(header.text("type")).removesuffix("_t")
    order = ">" if header.text("endian") == "big" else "<"
    if name in ("float", "double"):
        return np.dtype(f"{order}f{4 if name == 'float' else 8}")
    if bits := _BITS.get(re.sub(r"^(unsigned|signed|u)", "", name)):
        return np.dtype(f"{order}{'u' if name[0] == 'u' else 'i'}{bits // 8}")
    raise FormatError("its header names no known type of voxel.")


def _geometry(header: Header, axes: list[int], rank: int) -> tuple[Floats, Frame]:
    units = re.findall(r'"([^"]*)"', header.text("space units", "units"))
    scale = next(filter(None, map(millimetres_in, units)), None)
    vectors = re.findall(r"\([^()]*\)", header.text("space directions"))
    if not vectors:
        spacings = header.numbers("spacings", count=rank, default=np.ones(rank))[axes]
        origin = header.numbers("axis mins", count=rank, default=np.zeros(rank))[axes]
        steps = np.diag(np.where(np.isnan(spacings), 1, spacings))
        return placement_of(steps, np.nan_to_num(origin), scale or 1), Frame(unit_assumed=scale is None)

    width = vectors[0].count(",") + 1
    steps = header.numbers("space directions", count=len(vectors) * width).reshape(-1, width)[: len(axes), :3]
    origin = header.numbers("space origin", count=width, default=np.zeros(width))[:3]
    placement = placement_of(steps, origin, scale or 1)
    words = re.split("[- ]", header.text("space"))
    signs = _SIGNS_TO_LPS.get(("".join(word[:1] for word in words) if len(words) > 1 else words[0])[:3])
    if signs is None:
        return placement, Frame(unit_assumed=scale is None)
    return np.diag([*signs, 1]) @ placement, Frame(unit_assumed=False, patient=True)


def _located(packing: Packing, header: Header) -> Packing:
    """Lines are skipped in the file as it is, and bytes after unpacking."""
    encoding = header.text("encoding")
    if encoding not in _UNPACKERS:
        raise FormatError(AS_TEXT if encoding in ("ascii", "text", "txt", "hex") else "its encoding is unknown.")
    skip, line_count = header.whole_number("byte skip", 0), header.whole_number("line skip", 0)
    if line_count < 0 or not -(encoding == "raw") <= skip <= MAX_FILE_BYTES:
        raise FormatError("its header's 'byte skip' or 'line skip' is not usable.")
    with packing.files[0].open("rb") as file:
        file.seek(header.size if header.data is None else 0)
        for _ in islice(lines_of(file), line_count):
            pass
        return replace(packing, unpacker=_UNPACKERS[encoding], start=-1 if skip < 0 else file.tell(), skip=max(skip, 0))


def _titles(header: Header, layer_count: int) -> dict[tuple[int, float | None], Title]:
    """A segment's number is its label, or its place in the list where layers use the same labels."""
    indices = sorted({int(found[1]) for name in header.fields if (found := re.match(r"segment(\d{1,6})_", name))})
    places: dict[tuple[int, float | None], Title] = {}
    for index in indices:
        # Before Slicer 4.11 each segment had a layer to itself, and the header did not say so.
        layer = header.whole_number(f"Segment{index}_Layer", index if layer_count > 1 else 0)
        label = header.whole_number(f"Segment{index}_LabelValue", 0) or None
        places[layer, label] = Title(index + 1, header.fields.get(f"segment{index}_name", ""))
    labels = {label for _, label in places if label}
    if len(labels) < len(places):
        return places
    return {(layer, label): Title(int(label or 0), title.name) for (layer, label), title in places.items()}
