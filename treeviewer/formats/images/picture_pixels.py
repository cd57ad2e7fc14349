"""A picture file's pixels as one number each, and a fresh PNG of them."""

import io
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from treeviewer.formats.limits import FormatError
from treeviewer.model.arrays import Column, Floats

MAX_PIXELS = 80_000_000
MAX_SIDE = 30_000
_CONTENTS = ("PNG", "TIFF", "JPEG", "GIF", "BMP")
"""What a file may hold, whatever its ending says."""
_SAMPLES = 250_000


@dataclass(frozen=True, eq=False)
class Pixels:
    values: Column
    """(rows, columns) Grey values, or colours as 0xBBGGRR."""
    coloured: bool
    palette: Mapping[int, int] = field(default_factory=dict)
    """The number that the file gives each colour, if it has a palette."""

    def channels(self, values: Column) -> Floats:
        """(..., 3) Red, green and blue, or (..., 1) grey."""
        return (_unpacked(values) if self.coloured else values[..., None]).astype(np.float32)

    def greys(self) -> Floats:
        """Of a colour picture its green, in which blood is darkest, unless that is nearly blank."""
        if not self.coloured:
            return self.values.astype(np.float32)
        spreads = self.channels(sparse(self.values)).std(axis=0)
        return _unpacked(self.values)[..., 1 if spreads[1] > spreads.max() / 5 else spreads.argmax()].astype(np.float32)

    def as_png(self) -> bytes:
        """Grey values are stretched from black to white, or a mask of 0 and 1 would not show."""
        if self.coloured:
            return png_of(Image.fromarray(_unpacked(self.values)))
        return png_of(Image.fromarray(stretched(self.values)))


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """Only the header has been read. What Pillow raises within is put down to the file."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(file, formats=_CONTENTS) as image:
                check_size(image)
                yield image
        except Image.DecompressionBombError:
            raise FormatError(f"it has more than {MAX_PIXELS:,} pixels, which is the limit.") from None
        except UnidentifiedImageError:
            raise FormatError("it is not a PNG, TIFF or JPEG picture, or its type of pixel is unknown.") from None
        except (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError, OverflowError, struct.error) as error:
            raise FormatError("the picture is damaged or cut short.") from error


def check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
        raise FormatError(
            f"it has {image.width:,} × {image.height:,} pixels, "
            f"and the limit is {MAX_PIXELS:,} in all and {MAX_SIDE:,} along a side."
        )


def pixels_of(image: Image.Image) -> Pixels:
    """As a viewer shows them."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode in ("1", "L", "I", "F") or image.mode.startswith("I;16"):
        return Pixels(np.nan_to_num(np.asarray(image.convert("L") if image.mode == "1" else image), posinf=0), False)
    entries = np.array(image.getpalette() or [], np.uint32).reshape(-1, 3) @ np.array([1, 1 << 8, 1 << 16])
    palette = {int(colour): number for number, colour in reversed(list(enumerate(entries)))}
    colours = _opaque(image.convert("RGBA")) if image.has_transparency_data else image
    packed = (colours if colours.mode == "RGB" else colours.convert("RGB")).tobytes("raw", "RGBX")
    values = np.frombuffer(packed, "<u4").reshape(image.height, image.width) & 0xFFFFFF
    return Pixels(values, True, palette)


def sparse(values: Column) -> Column:
    """An even sample of a picture's pixels."""
    step = int(np.sqrt(values.size / _SAMPLES)) + 1
    return values[::step, ::step].ravel()


def commonest(values: Column) -> Column:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()]


def stretched(greys: Column) -> Column:
    low, high = float(greys.min()), float(greys.max())
    return ((greys.astype(np.float32) - low) * (255 / (high - low or 1)) + 0.5).astype(np.uint8)


def png_of(image: Image.Image) -> bytes:
    """Of an image made from an array, which therefore has no metadata."""
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=4)
    return content.getvalue()


def _unpacked(colours: Column) -> Column:
    return np.ascontiguousarray(colours, "<u4").view(np.uint8).reshape(*np.shape(colours), 4)[..., :3]


def _opaque(image: Image.Image) -> Image.Image:
    """Laid on its own background or, if that is transparent, on a shade unlike what is drawn."""
    alpha = image.getchannel("A")
    if np.ptp(alpha.getextrema()) == 0:
        return image
    values = np.asarray(image).view("<u4")[..., 0]
    drawn = np.asarray(alpha) > np.max(alpha.getextrema()) / 2
    ink = values[drawn]
    if drawn.mean() > 0.5:
        backdrop = _unpacked(commonest(ink))
    else:
        shades = np.array([0, 255, 128])[:, None].repeat(3, axis=1)
        inks = _unpacked(ink[:: len(ink) // _SAMPLES + 1])
        backdrop = shades[(np.abs(inks - shades[:, None]).max(axis=2) < 64).sum(axis=1).argmin()]
    laid = Image.new("RGB", image.size, tuple(backdrop.tolist()))
    laid.paste(image, mask=ImageOps.autocontrast(alpha))
    return laid
