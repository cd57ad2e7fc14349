"""A TIFF of several pages, as a volume."""

import re
from contextlib import suppress
from typing import cast

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import IMAGEDESCRIPTION, X_RESOLUTION, Y_RESOLUTION, TiffImageFile

from treeviewer.formats.images.layers import Gatherer, checked_shape
from treeviewer.formats.images.picture_pixels import check_size, pixels_of
from treeviewer.formats.images.volume import Volume, placement_of
from treeviewer.formats.limits import FormatError
from treeviewer.formats.reading import Reading
from treeviewer.model.arrays import Floats
from treeviewer.model.frame import Frame
from treeviewer.model.units import PIXELS, millimetres_in

MAX_PAGES = 10_000
_SUBFILE_TYPE, _REDUCED_OR_TRANSPARENCY = 254, 0b101
_MOST_CHANNELS = 4
"""More "channels" than this, with no slices, are slices that their writer did not name."""


def pages_of(image: Image.Image) -> list[int]:
    """The pages that are pictures in their own right, and no thumbnails."""
    if not isinstance(image, TiffImageFile):
        return [0]
    pages = []
    with suppress(EOFError):
        for page in range(MAX_PAGES + 1):
            image.seek(page)
            if not image.tag_v2.get(_SUBFILE_TYPE, 0) & _REDUCED_OR_TRANSPARENCY:
                pages.append(page)
        raise FormatError(f"it has more than {MAX_PAGES:,} pages, which is the limit.")
    pages = pages or [0]
    image.seek(pages[0])
    check_size(image)
    if (promised := int(_imagej(image).get("images", 1))) > len(pages):
        raise FormatError(f"it is cut short: its header gives {promised:,} pages, and it has {len(pages):,}.")
    return pages


def volume(image: Image.Image, pages: list[int], reading: Reading) -> Volume:
    tiff = cast(TiffImageFile, image)
    fields, size = _imagej(tiff), image.size
    channels, slices, frames = (int(fields.get(axis, 1)) for axis in ("channels", "slices", "frames"))
    if slices > 1 and frames > 1:
        raise FormatError(f"it is a series of {frames:,} volumes; save one of them alone.")
    if channels < 1 or len(pages) % channels or channels == len(pages) > _MOST_CHANNELS:
        channels = 1
    shape = checked_shape([*size, len(pages) // channels], channels, 1)
    placement, frame = _geometry(tiff, fields)
    gatherer = Gatherer(shape, channels, reading.whole)
    for done, page in enumerate(pages):
        reading.progress(done, len(pages))
        image.seek(page)
        if image.size != size:
            raise FormatError("its pages differ in size, so they are not the slices of one mask.")
        if reading.whole:
            values = pixels_of(image).greys()
        else:
            values = np.asarray(image) if image.mode == "P" else pixels_of(image).values
        gatherer.add(done % channels, done // channels * values.size, values.ravel())
    return Volume(shape=shape, layers=gatherer.layers(), placement=placement, frame=frame)


def _imagej(image: TiffImageFile) -> dict[str, str]:
    description = str(image.tag_v2.get(IMAGEDESCRIPTION, ""))
    return dict(re.findall(r"^(\w+)=(.*?)\s*$", description, re.M)) if description.startswith("ImageJ=") else {}


def _geometry(image: TiffImageFile, fields: dict[str, str]) -> tuple[Floats, Frame]:
    """ImageJ keeps pixels per unit in the resolution tags. From any other writer those are only for printing."""
    sides = np.ones(3)
    if "unit" in fields:
        with np.errstate(all="ignore"):
            sides[:2] /= [float(image.tag_v2.get(tag, 1)) for tag in (X_RESOLUTION, Y_RESOLUTION)]
    sides[2] = abs(float(fields.get("spacing", 1)))
    unit, z_unit = (_millimetres(fields.get(key, fields.get("unit", ""))) for key in ("unit", "zunit"))
    if unit and z_unit:
        return placement_of(np.diag(sides * [unit, unit, z_unit]), np.zeros(3)), Frame(unit_assumed=False)
    with np.errstate(all="ignore"):
        return placement_of(np.diag(sides / sides[0]), np.zeros(3)), Frame(unit=PIXELS, unit_assumed=False)


def _millimetres(unit: str) -> float | None:
    return millimetres_in(re.sub(r"\\u00b5|\\u03bc", "u", unit.lower()))  # ImageJ escapes the µ
