"""What can be told of a figure before it has a size: its panels, their letters and its foot note."""

import re
from collections.abc import Callable, Iterable
from itertools import count, groupby, product, repeat
from string import ascii_lowercase
from typing import cast

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.plots.description import Plot
from treeviewer.render.sheets.description import Panel, Sheet, View

MOST_PANELS = 1000
_SYNTHETIC, _SAID_AGAIN = "Synthetic data.", "The data are synthetic."
_FULL_STOP = re.compile(r"(?<=\.)(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bal\.) ")  # but not of "J.", "Dr." or "et al."


def sheet_of(figure: object) -> Sheet:
    if isinstance(figure, Sheet):
        return figure
    return Sheet([*figure] if isinstance(figure, Iterable) and not isinstance(figure, str) else [cast("Panel", figure)])


def leaves_of(panel: Panel) -> list[Plot | View]:
    """In reading order. It checks that the panel is one."""
    if isinstance(panel, Plot | View):
        return [panel]
    if not isinstance(panel, Sheet):
        raise TreeviewerError(f"A figure is made of plots, views and sheets, not of a {type(panel).__name__}.")
    if not panel.panels:
        raise TreeviewerError("A figure needs at least one panel.")
    if panel.columns is not None and not (isinstance(panel.columns, int) and panel.columns > 0):
        raise TreeviewerError(f"A sheet's columns must be a whole number from 1, not {panel.columns!r}.")
    leaves = [leaf for own in panel.panels for leaf in leaves_of(own)]
    if panel.alike and not all(isinstance(leaf, View) for leaf in leaves):
        raise TreeviewerError("Only views can be alike; put them on a sheet of their own within this one.")
    if len(leaves) > MOST_PANELS:
        raise TreeviewerError(f"A figure may have {MOST_PANELS:,} panels, and this one has {len(leaves):,}.")
    return leaves


def foot_note(sheet: Sheet, caveats: Callable[[Sheet], str]) -> str:
    """Each sentence once. What is true of every panel comes first, and the rest in the order of the letters."""
    about: dict[str, dict[int, str]] = {_SYNTHETIC: {}}
    for place, (panel, letter) in enumerate(zip(sheet.panels, letters_of(sheet), strict=True)):
        for note in _notes(panel, caveats):
            for sentence in _FULL_STOP.split(note):
                about.setdefault(sentence, {})[place] = letter
    lettered = {
        sentence: own if sheet.lettered and len(own) < len(sheet.panels) else {}
        for sentence, own in about.items()
        if own
    }
    notes = []
    for letters, sentences in groupby(sorted(lettered, key=lambda own: [*lettered[own]]), lettered.__getitem__):
        notes += [f"({', '.join(letters.values())})"] * bool(letters) + [*sentences]
    return " ".join([caveats(sheet), *notes, sheet.note]).strip()


def _notes(panel: Panel, caveats: Callable[[Sheet], str]) -> list[str]:
    match panel:
        case Sheet():
            notes = [caveats(panel), *(note for own in panel.panels for note in _notes(own, caveats)), panel.note]
        case Plot():
            notes = [_SYNTHETIC, panel.note.replace(_SAID_AGAIN, "")] if panel.synthetic else [panel.note]
        case View():
            notes = []
    return [" ".join(note.split()) for note in notes if note.strip()]


def letters_of(sheet: Sheet) -> list[str]:
    """After z comes aa."""
    every = ("".join(own) for length in count(1) for own in product(ascii_lowercase, repeat=length))
    return [letter for letter, _ in zip(every if sheet.lettered else repeat(""), sheet.panels, strict=False)]
