"""Means, other derived trees and a morph's track, laid over a map."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from treeviewer.model.arrays import Floats
from treeviewer.render.plots.description import Line, Mark, Plot, Points, Shape

if TYPE_CHECKING:
    from treeviewer.study.cohort import Cohort
    from treeviewer.study.map_guests import Guest


def with_guests(plot: Plot, guests: Sequence["Guest"], cohort: "Cohort", track: Floats | None = None) -> Plot:
    """A mean is a star in its group's colour, and any other derived tree a diamond."""
    colours = dict(zip(plot.legend.labels, plot.legend.colours, strict=False)) if plot.legend else {}
    marks: list[Mark] = [*plot.marks, *([] if track is None else [Line(track[:, 0], track[:, 1], "text", 1.2, True)])]
    for guest in guests:
        x, y = guest.point[:2]
        shape: Shape = "star" if guest.is_mean else "diamond"
        colour, size = colours.get(guest.group or "", "text"), 15 if guest.is_mean else 9
        marks.append(Points(x, y, colour, shape, size, ids=[guest.id], labels=[guest.tree.name]))
        marks.append(Points(x, y, "text", shape, size, hollow=True))
    return replace(plot, marks=marks, note=f"{guest_key(guests, cohort, track)} {plot.note}".strip())


def guest_key(guests: Sequence["Guest"], cohort: "Cohort", track: Floats | None = None) -> str:
    maker = cohort.with_geodesic.settings.row
    borrowed = maker is not cohort.settings.row
    caveat = ", which may lie off centre here" * (not cohort.two_metrics)
    means = f"{maker.title} means{caveat}" if borrowed else "means"
    morph = f"{maker.title} morph" if borrowed and not cohort.two_metrics else "morph"
    shown = {
        f"Stars are {means}.": any(guest.is_mean for guest in guests),
        "Diamonds are derived trees.": not all(guest.is_mean for guest in guests),
        f"The cross follows the {morph} along the dashes.": track is not None,
    }
    return " ".join(words for words, applies in shown.items() if applies)
