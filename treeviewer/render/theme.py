"""Colours. The palettes stay distinct for the common kinds of colour blindness."""

from dataclasses import dataclass

# Okabe and Ito's palette, with a yellow that shows on white, and then three that keep clear of those.
CLASSES = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#d8d028", "#0072b2", "#d55e00", "#90c8a0", "#a84090", "#707058")
_YELLOW = 4
GROUPS = ("#0aa082", "#b464f0", "#aa460a", "#e6be78", "#fa505a", "#1450d2", "#965a8c", "#8c1ea0", "#788c1e", "#6478be")
"""For groups of trees, among which A and B must keep their own colours."""
# After viridis, but starting lighter: its darkest end would be lost on a dark ground.
RAMP = ("#6463c2", "#3590b4", "#26b48e", "#84d552", "#ecd81c")
NEUTRAL = "#a9b0ba"
DIVERGING = ("#2b8cff", "#45b4ff", "#9be0ff", "#fff8e8", "#ffd257", "#ff9229", "#f5451f")
FAINT = "#727b88"
"""For branches that should stand back beside a ramp."""
LINE = "#5b9bd5"
"""For phylograms, on a dark or a light ground."""
COLOUR_A = "#e69f00"
COLOUR_B = "#56b4e9"


@dataclass(frozen=True)
class Theme:
    view: str
    panel: str
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    highlight: str
    warning: str


DARK = Theme("#12161c", "#1c2129", "#2a313c", "#39424f", "#e8ecf1", "#9aa5b4", "#3d7fc4", "#ff5fa2", "#ff9d45")
LIGHT = Theme("#ffffff", "#f1f3f6", "#ffffff", "#ccd2db", "#1b222c", "#5b6675", "#2a6db3", "#d81b72", "#b84e00")


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def colours_after(taken: int, count: int) -> tuple[str, ...]:
    """For a second set of classes beside a first. Yellow is passed over, since small marks in it are faint on white."""
    return tuple(class_colour(index) for index in range(taken, taken + count + 1) if index != _YELLOW)[:count]


def class_colour(index: int, palette: tuple[str, ...] = CLASSES) -> str:
    """Past the palette its colours come again, darker and then lighter."""
    towards, share = (("#000000", 0), ("#000000", 0.42), ("#ffffff", 0.5))[index // len(palette) % 3]
    return blended(palette[index % len(palette)], towards, share)


def blended(colour: str, towards: str, share: float) -> str:
    pairs = zip(rgb(colour), rgb(towards), strict=True)
    return "#" + bytes(round(own + share * (other - own)) for own, other in pairs).hex()
