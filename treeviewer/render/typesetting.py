"""Measuring and breaking text for print. Sizes and widths are in points."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from treeviewer.model.wording import without_middle
from treeviewer.render.fonts import font_for, legible
from treeviewer.render.theme import LIGHT

_LEADING = 1.32
_LEAD = 3  # letters, which tell one family of names from another
_LAST_WORD = re.compile(r"[A-Za-z0-9]*$")
_UNBROKEN = re.compile(r"\S+(?: [=<>] \S+(?: \([^()]{1,16}\)\S*)?)?")  # n = 12 (F 6, M 6) stays on one line


class Style(NamedTuple):
    size: float = 8.0
    colour: str = LIGHT.text
    bold: bool = False

    @property
    def line(self) -> float:
        return _LEADING * self.size

    def font(self, text: str) -> FontProperties:
        return font_for(text, self.size, self.bold)


def width_of(text: str, style: Style) -> float:
    return style.size * _width_in_sizes(legible(text), style.bold)


@lru_cache(8192)
def _width_in_sizes(text: str, bold: bool) -> float:
    return float(text_to_path.get_text_width_height_descent(text, font_for(text, 1, bold), False)[0]) if text else 0.0


def cut(text: str, room: float, style: Style) -> str:
    text = legible(text)
    if width_of(text, style) <= room:
        return text
    kept = min(len(text), max(int(3 * room / style.size), 0))
    while kept and width_of(short := without_middle(text, kept), style) > room:
        kept = min(kept - 1, int(kept * room / width_of(short, style)))
    return short if kept else "…"


def cut_apart(names: Sequence[str], room: float, style: Style) -> list[str]:
    """What they all end in, and then what they all start with, goes before anything that tells them apart."""
    names = [*map(legible, names)]
    for way in (-1, 1):
        if len(set(names)) > 1 and max(width_of(name, style) for name in names) > room:
            alike = takewhile(lambda own: len(set(own)) == 1, zip(*(name[::way] for name in names), strict=False))
            shared = len(_LAST_WORD.sub("", "".join(own[0] for own in alike)))
            names = [("…" + name[::way][shared:])[::way] if shared > 2 else name for name in names]
    short = [cut(name, room, style) for name in names]
    for same in [own for own, count in Counter(short).items() if count > 1]:  # some may share more than all do
        places = [place for place, own in enumerate(short) if own == same]
        if 1 < len({names[place] for place in places}) < len(set(names)):
            for place, own in zip(places, cut_apart([names[at] for at in places], room, style), strict=True):
                led = names[place][:_LEAD] * own.startswith("…") + own
                short[place] = led if width_of(led, style) <= room else cut(led.removesuffix("…"), room, style)
    return short


def wrapped(text: str, room: float, style: Style, most: int) -> list[str]:
    """At most so many lines, of which the last ends in an ellipsis if there is more."""
    space, lines, used = width_of("n n", style) - width_of("nn", style), list[str](), room
    for word in _words(legible(text), room, style):
        needed = width_of(word, style) + 0.2  # for the bearings of its outer letters
        if used + space + needed <= room:
            lines[-1], used = f"{lines[-1]} {word}", used + space + needed
        elif len(lines) < most:
            lines.append(word)
            used = needed
        else:
            while lines and lines[-1] and width_of(lines[-1] + "…", style) > room:
                lines[-1] = lines[-1][:-1]
            return [*lines[:-1], *(line + "…" for line in lines[-1:])]
    return lines


def _words(text: str, room: float, style: Style) -> Iterator[str]:
    """One that is longer than a line is broken, at a joint if it has one."""
    for word in _UNBROKEN.findall(text):
        while word:
            fits = min(len(word), max(int(4 * room / style.size), 0) + 1)
            while fits > 1 and (width := width_of(word[:fits], style)) > room:
                fits = max(min(fits - 1, int(fits * room / width)), 1)
            if fits < len(word):
                fits = max(word.rfind(joint, fits // 3, fits) for joint in "_-/ ") + 1 or fits
            yield word[:fits].strip()
            word = word[fits:]
