"""The plain shapes that are written over a view, which the window and the picture writers both draw."""

from dataclasses import dataclass
from textwrap import wrap
from unicodedata import east_asian_width

LETTER, _CAPITAL = 0.58, 0.68  # mean widths, as shares of the type size


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    """The middle of the line."""
    text: str
    colour: str
    size: float = 12
    anchor: float = 0
    """Where x lies in the text: 0 at its left, 1 at its right."""
    backed: bool = True
    """Whether it may be given a ground of its own, to be read over a tree."""


@dataclass(frozen=True)
class Line:
    start: tuple[float, float]
    end: tuple[float, float]
    colour: str
    width: float


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass(frozen=True)
class Ring:
    x: float
    y: float
    radius: float
    colour: str
    width: float


Mark = Text | Line | Box | Ring


def text_width(text: str, size: float) -> float:
    """An estimate that errs on the wide side, in whatever font."""
    return size * sum(
        1 if letter in "MWmw@%" or east_asian_width(letter) in "WF" else LETTER if letter.islower() else _CAPITAL
        for letter in text
    )


def fitted(text: str, width: float, size: int = 12, *, head: float = 0.5) -> str:
    """The text on one line, shortened if need be. `head` is the share of the room that its beginning gets."""
    text, room = " ".join(text.split()), _letters_in(width, size)
    first = min(int(head * room), room - 1)
    return text if len(text) <= room else f"{text[:first]}…{text[len(text) - (room - 1 - first) :]}"


def wrapped(text: str, width: float, size: int = 12) -> list[str]:
    """On one line or two. For a sentence, which a cut in the middle would garble."""
    return wrap(text, _letters_in(width, size), max_lines=2, placeholder="…")


def _letters_in(width: float, size: int) -> int:
    return max(int(width / (LETTER * size)), 5)
