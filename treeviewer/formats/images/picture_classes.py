"""The classes in a 2D mask: which pixels are whose, what each is called, and which marks only crossings."""

import colorsys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from treeviewer.formats.images.picture_blends import inks_of
from treeviewer.formats.images.picture_pixels import Pixels, commonest, png_of, sparse, stretched
from treeviewer.formats.images.run_sets import neighbours
from treeviewer.formats.limits import FormatError, SegmentNeeded
from treeviewer.model.arrays import Column, Ints
from treeviewer.model.sources import runs_in
from treeviewer.model.wording import counted, shortened
from treeviewer.tracing.connectivity import components, grouped

MAX_CLASSES = 1_000
MAX_RUNS = 1_000_000
VESSELS = {"red": "arteries", "blue": "veins"}
_UNSURE_COLOURS = ("green", "white", "magenta")
"""Beside red and blue, these mark crossings and vessels of unknown kind."""
_HUES = {18: "red", 45: "orange", 72: "yellow", 160: "green", 195: "cyan", 262: "blue", 335: "magenta", 361: "red"}
"""Each name holds up to that many degrees."""
_SYNONYMS = {"gray": "grey", "purple": "magenta", "artery": "arteries", "vein": "veins"}
_MOST_LISTED = 21


@dataclass(frozen=True, eq=False)
class PixelClass:
    label: int
    """Its value in `Classes.labels`."""
    number: str
    """Its grey value, its place in the file's palette, or else its rank by size."""
    colour: tuple[int, int, int]
    """As shown."""
    runs: Ints
    coloured: bool

    @property
    def size(self) -> int:
        return int(self.runs[:, 3].sum())

    @property
    def hex(self) -> str:
        return "#" + bytes(self.colour).hex()

    @cached_property
    def colour_name(self) -> str:
        hue, saturation, brightness = colorsys.rgb_to_hsv(*self.colour)
        if saturation < 0.25 or brightness < 30:
            return "black" if brightness < 50 else "white" if brightness > 205 else "grey"
        return next(name for end, name in _HUES.items() if 360 * hue < end)


@dataclass(frozen=True, eq=False)
class Classes:
    labels: Column
    """(rows, columns) 0 for the background."""
    members: list[PixelClass]
    png: bytes
    notes: tuple[str, ...]
    blended: bool = False

    @cached_property
    def vessels(self) -> list[PixelClass]:
        """The red and the blue class, if those are the two largest."""
        largest = {member.colour_name: member for member in self._by_size[:2]}
        return [largest[colour] for colour in VESSELS] if largest.keys() == VESSELS.keys() else []

    @cached_property
    def shared(self) -> list[PixelClass]:
        """Small classes that belong to the two largest alike: crossings, and vessels of unknown kind."""
        if len(self.members) < 3:
            return []
        first, second, *rest = self._by_size
        small = [member for member in rest[:3] if member.size < second.size / 2]
        return [member for member in small if self._lies_between(member, first, second)]

    @property
    def own(self) -> list[PixelClass]:
        """Those that may be trees, arteries first."""
        return self.vessels + [member for member in self.members if member not in self.vessels + self.shared]

    def is_unsure(self, member: PixelClass) -> bool:
        return bool(self.vessels) and member.colour_name in _UNSURE_COLOURS

    def name(self, member: PixelClass) -> str:
        if not member.coloured:
            return f"label {member.number}"
        namesakes = sum(other.colour_name == member.colour_name for other in self.members)
        return member.colour_name if namesakes == 1 else member.hex

    def names(self, members: list[PixelClass]) -> str:
        return shortened([self.name(member) for member in members], _MOST_LISTED)

    def asked_for(self, wanted: str) -> list[PixelClass]:
        """Those that any of the words between commas stands for."""
        chosen: set[PixelClass] = set()
        for word in (word.strip() for word in wanted.split(",")):
            key = word.casefold().removeprefix("label ").removeprefix("segment ")
            key = _SYNONYMS.get(key, key)
            found = [member for member in self.members if key == member.number]
            found = found or [member for member in self.members if key in self._words(member)]
            if not found:
                raise self.needed(f"it has no class {word!r}; it has")
            chosen.update(found)
        return [member for member in self.members if member in chosen]

    def needed(self, lead: str) -> SegmentNeeded:
        on_offer = {member.number: ", ".join(self._words(member)[:0:-1]) * member.coloured for member in self.members}
        entries = [f"{number} ({words})" if words else number for number, words in on_offer.items()]
        return SegmentNeeded(f"{lead} {shortened(entries, _MOST_LISTED)}.", on_offer)

    @cached_property
    def _by_size(self) -> list[PixelClass]:
        return sorted(self.members, key=lambda member: -member.size)

    def _words(self, member: PixelClass) -> list[str]:
        kind = [VESSELS[member.colour_name]] if member in self.vessels else []
        return [member.hex[1:], member.hex, member.colour_name, *kind]

    def _lies_between(self, member: PixelClass, first: PixelClass, second: PixelClass) -> bool:
        """It touches either in a colour that custom gives to crossings; or else both, in several places."""
        pairs = [np.stack([batch.firsts, batch.seconds], axis=1) for batch in neighbours(member.runs)]
        pieces = components(np.concatenate(pairs), len(member.runs))
        _, rows, starts, counts = member.runs.T
        columns = np.stack([starts - 1, starts, starts + counts // 2, starts + counts - 1, starts + counts], axis=1)
        rows = (rows[:, None] + [-1, 0, 1]).clip(0, len(self.labels) - 1)
        around = self.labels[rows[:, :, None], columns.clip(0, self.labels.shape[1] - 1)[:, None]]
        touches = np.stack([np.bincount(pieces, (around == own.label).any(axis=(1, 2))) > 0 for own in (first, second)])
        if self.is_unsure(member):
            return bool(touches.any())
        return bool(touches.all(axis=0).sum() >= max(3, touches.shape[1] / 5))


def classes_in(pixels: Pixels) -> Classes:
    background = _background(pixels.values)
    inks = inks_of(pixels, background)
    drawn = pixels.values != background
    values, which = np.unique(pixels.values[drawn], return_inverse=True)
    table: Ints
    if inks is None:
        count, table, notes = len(values), np.arange(1, len(values) + 1), []
        colours = pixels.channels(np.append(background, values))
    else:
        count, table = len(inks.contrasts), inks.classify(pixels.channels(values))
        colours = np.vstack([inks.background, inks.background + inks.contrasts])
        notes = [f"Found blended edges around {counted(count, 'colour')}, and took the outline half way through them."]
    if count > MAX_CLASSES:
        raise FormatError(f"it has {count:,} classes, and the limit is {MAX_CLASSES:,}.")
    labels = np.zeros(drawn.shape, np.min_scalar_type(count))
    labels[drawn] = table[which]

    shown = colours.clip(0, 255).round().astype(np.uint8) if pixels.coloured else stretched(colours).repeat(3, axis=1)
    if not pixels.coloured:
        numbers = [f"{grey:.12g}" for grey in (values if inks is None else colours[1:, 0].round(2))]
    elif inks is None and all(value in pixels.palette for value in values.tolist()):
        numbers = [str(pixels.palette[value]) for value in values.tolist()]
    else:
        numbers = [str(grey) for grey in shown[1:, 0]] if (shown == shown[:, :1]).all() else []
    members = _members(labels, shown, numbers, coloured=bool((shown != shown[:, :1]).any()))
    if inks is not None or count > 255:
        return Classes(labels, members, pixels.as_png(), tuple(notes), blended=inks is not None)
    image = Image.fromarray(labels)
    image.putpalette((stretched(shown) if shown.max() < 64 else shown).tobytes())
    return Classes(labels, members, png_of(image), tuple(notes))


def _background(values: Column) -> Column:
    """The commonest value, unless a closely cropped mask leaves a third of the picture to that of the border."""
    border = commonest(np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]]))
    return border if (sparse(values) == border).mean() > 1 / 3 else commonest(sparse(values))


def _members(labels: Column, colours: Column, numbers: list[str], *, coloured: bool) -> list[PixelClass]:
    """In the order of their numbers. Without any, the largest class is 1."""
    runs, owners = runs_in(labels)
    if len(runs) == 0:
        raise FormatError("the mask is empty: all its pixels have the same value.")
    if len(runs) > MAX_RUNS:
        raise FormatError(f"it has {len(runs):,} stretches of mask along its rows, and the limit is {MAX_RUNS:,}.")
    sizes = np.bincount(owners, runs[:, 3], len(colours))[1:]
    numbers = numbers or [str(rank + 1) for rank in np.argsort(np.argsort(-sizes, kind="stable"))]
    members = [
        PixelClass(label, numbers[label - 1], tuple(colours[label].tolist()), runs[own], coloured)
        for label, own in enumerate(grouped(owners))
        if len(own)
    ]
    return sorted(members, key=lambda member: float(member.number))
