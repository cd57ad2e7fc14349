"""Means, other derived trees and a morph's track, laid over a map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from treeviewer.engine.spaces.metrics import STAND_IN, metric_named
from treeviewer.model.arrays import Floats
from treeviewer.render.plots.description import Line, Mark, Plot, Points, Shape

if TYPE_CHECKING:
    from treeviewer.study.map_guests import Guest


def with_guests(plot: Plot, guests: Sequence["Guest"], metric: str, track: Floats | None = None) -> Plot:
    """A mean is a star in its group's colour, and any other derived tree a diamond."""
    colours = dict(zip(plot.legend.labels, plot.legend.colours, strict=False)) if plot.legend else {}
    marks: list[Mark] = [*plot.marks, *([] if track is None else [Line(track[:, 0], track[:, 1], "text", 1.2, True)])]
    for guest in guests:
        x, y = guest.point[:2]
        shape: Shape = "star" if guest.is_mean else "diamond"
        colour, size = colours.get(guest.group or "", "text"), 15 if guest.is_mean else 9
        marks.append(Points(x, y, colour, shape, size, ids=[guest.id], labels=[guest.tree.name]))
        marks.append(Points(x, y, "text", shape, size, hollow=True))
    return replace(plot, marks=marks, note=f"{guest_key(guests, metric, track)} {plot.note}".strip())


def guest_key(guests: Sequence["Guest"], metric: str, track: Floats | None = None) -> str:
    borrowed = not metric_named(metric).has_geodesic
    means = f"{STAND_IN.title} means, which may lie off centre here" if borrowed else "means"
    shown = {
        f"Stars are {means}.": any(guest.is_mean for guest in guests),
        "Diamonds are derived trees.": not all(guest.is_mean for guest in guests),
        f"The dashes follow the {STAND_IN.title} morph.": borrowed and track is not None,
    }
    return " ".join(words for words, applies in shown.items() if applies)
