"""A branching process as discs, arrows and little forks."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.branching.graphs.links import Link
from treeviewer.engine.branching.motifs import Motif
from treeviewer.model.arrays import Floats
from treeviewer.model.wording import counted
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.branching_parts import (
    Dependence,
    Descent,
    Fork,
    State,
    descent_label,
    state_label,
    state_legend,
)
from treeviewer.render.plots.description import Axis, Mark, Plot, Shapes, Texts
from treeviewer.render.plots.outlines import Places, bow, box, disc, loop, stroke
from treeviewer.render.theme import DARK, class_colour, rgb
from treeviewer.study.branching.fit import Branching
from treeviewer.study.branching.sentences import brood_in_words

LEAST_ARROW = 0.02
_MOST_ARROWS, _MOST_NUMBERED_ARROWS = 40, 16
_MOST_MOTIFS, _MOTIFS_IN_A_ROW, _MOST_TWIGS = 8, 4, 9
_RELATIONS = {"together": "text", "excluding": "highlight"}


def transitions_plot(result: Branching) -> Plot:
    names, means = result.states.names, result.mean_matrix
    size = len(names)
    centres = _ring(size) * (1.0 if size < 5 else 1.15)
    centres = centres.real * (1.25 if size > 1 else 1) + 1j * centres.imag * (0.8 if size < 5 else 1)
    radius = min(0.3, 2.3 / max(size, 1) - 0.0) if size < 8 else 0.22
    strongest = np.argsort(-means, axis=None, kind="stable")[: min(int((means >= LEAST_ARROW).sum()), _MOST_ARROWS)]
    parts = [Descent(*divmod(cell, size)) for cell in strongest.tolist()]
    arrows, spots = [], []
    for part in parts:
        start, end = centres[part.parent], centres[part.child]
        width = 0.012 + 0.065 * means[part.parent, part.child] / means.max()
        if start == end:
            way = loop(start, complex(np.sign(start.real.round(6)) or 0, start.imag * (size > 4)) or 1, radius)
        else:
            way = bow(start, end, 0.11, radius + 0.02)
        arrows.append(stroke(way, width, 0.09 + width))
        at = len(way) // 2 if start == end else len(way) * 2 // 5
        aside = -1j * (way[at + 1] - way[at - 1]) / abs(way[at + 1] - way[at - 1])
        spots.append(way[at] + aside * width / 2 + complex(0.17 * aside.real, 0.1 * aside.imag))
    numbered, states = np.array(spots[:_MOST_NUMBERED_ARROWS], complex), [State(code) for code in range(size)]
    colours = [class_colour(code) for code in range(size)]
    labels = [descent_label(result, own) for own in parts]
    discs = [disc(centre, radius) for centre in centres]
    marks: list[Mark] = [
        Shapes(arrows, [colours[own.parent] for own in parts], 0.85, ids=parts, labels=labels),
        Shapes(discs, colours, ids=states, labels=[state_label(result, own) for own in states]),
        Texts(centres.real, centres.imag, names, [*map(_ink_on, colours)], room=1.85 * radius),
        Texts(
            numbered.real, numbered.imag, [f"{means.flat[cell]:.2f}" for cell in strongest[: len(numbered)]], size=0.9
        ),
    ]
    places = np.concatenate([*arrows, *discs, *(box(spot, 0.3, 0.16) for spot in numbered)])
    legend = state_legend(result) if max(map(len, names)) > (10 if size < 8 else 5) else None
    return _sketch(marks, places, 4.0, "Children of each state that one parent bears, on average", legend)


def motifs_plot(result: Branching) -> Plot:
    motifs = result.motifs[:_MOST_MOTIFS]
    centres = _grid(len(motifs), _MOTIFS_IN_A_ROW, 1.2)
    limbs, colours = [], []
    for motif, centre in zip(motifs, centres, strict=True):
        children = np.repeat(np.arange(len(motif.counts)), _drawn_counts(motif.counts)).tolist()
        reach, fork = min(0.45 * (len(children) - 1), 1.25), centre + 0.12j
        for child, angle in zip(children, np.linspace(reach, -reach, len(children)), strict=True):
            limbs.append(stroke(bow(fork, fork + 0.38j * np.exp(1j * angle)), 0.06 if len(children) < 6 else 0.04))
        limbs += [stroke(bow(fork - 0.3j, fork), 0.085), disc(fork, 0.055)]
        colours += map(class_colour, [*children, motif.parent, motif.parent])
    cards = [box(centre, 0.95, 1.15) for centre in centres]
    parts, labels = [Fork(own.parent, own.counts) for own in motifs], [motif_label(result, own) for own in motifs]
    crowds = [f"{sum(own.counts):,}" * (sum(own.counts) > _MOST_TWIGS) for own in motifs]
    shares = [f"{own.share:.0%} of {result.states.names[own.parent]}" for own in motifs]
    marks: list[Mark] = [
        Shapes(cards, "muted", 0.1, ids=parts, labels=labels),
        Shapes(limbs, colours),
        Texts(centres.real + 0.43, centres.imag + 0.48, crowds, "muted", size=0.8, anchor=1),
        Texts(centres.real, centres.imag - 0.3, [counted(own.observed, "time") for own in motifs], room=0.9),
        Texts(centres.real, centres.imag - 0.47, shares, "muted", size=0.85, room=0.92),
    ]
    return _sketch(marks, np.concatenate(cards), _MOTIFS_IN_A_ROW, "The commonest forks", state_legend(result))


def dependence_plot(result: Branching) -> Plot:
    """A card for each parent state, on which its children's states stand in a ring."""
    names, choices = result.states.names, result.process.choices
    size = len(names)
    across = 2 if size in (2, 4) else 3
    middles, radius = _grid(size, across, 1.0), min(0.06, 0.5 / size)
    cards, discs, colours, links, parts, inks, remarks = [], [], [], [], [], [], []
    for parent, (middle, choice) in enumerate(zip(middles, choices, strict=True)):
        graph, centres = choice.graph if choice else None, middle - 0.02j + 0.27 * _ring(size)
        borne = np.flatnonzero(result.mean_matrix[parent] > 0).tolist()
        cards.append(box(middle, 0.96, 0.96))
        discs += [disc(centres[child], radius) for child in borne]
        colours += map(class_colour, borne)
        for link in (*graph.arcs, *graph.edges) if graph else ():
            pieces = _link(link, bow(centres[link.first], centres[link.second], 0, 1.2 * radius), link in graph.arcs)  # type: ignore[union-attr]
            links += pieces
            parts += [Dependence(parent, link.first, link.second, link.relation == "together")] * len(pieces)
            inks += [_RELATIONS[link.relation]] * len(pieces)
        linked = graph and (graph.arcs or graph.edges)
        lack = "no children" if not borne else "one state of child" if len(borne) == 1 else "no link found"
        remarks.append("no parents" if not choice else "" if linked else lack if graph else "not searched")
    marks: list[Mark] = [
        Shapes(cards, "muted", 0.1),
        Shapes(links, inks, ids=parts, labels=[_dependence_label(names, own) for own in parts]),
        Shapes(discs, colours),
        Texts(middles.real, middles.imag + 0.39, [f"Parent: {name}" for name in names], room=0.92),
        Texts(middles.real, middles.imag - 0.41, remarks, "muted", size=0.85, room=0.92),
    ]
    key = state_legend(result)
    legend = Legend("", ("together (solid)", "excluding (dashed)", *key.labels), (*_RELATIONS.values(), *key.colours))
    title = "Which states of children come together, or exclude each other"
    return _sketch(marks, np.concatenate(cards), 3, title, legend)


def motif_label(result: Branching, motif: Motif) -> str:
    names = result.states.names
    return (
        f"{names[motif.parent]} → {brood_in_words(names, motif.counts)}\n"
        f"{motif.observed:,} observed, {motif.expected:,.1f} expected"
    )


def _dependence_label(names: Sequence[str], part: Dependence) -> str:
    relation = "tend to come together" if part.together else "tend to exclude each other"
    return (
        f"Under a parent in {names[part.parent]}, children in {names[part.first]} and {names[part.second]} {relation}"
    )


def _link(link: Link, way: Places, directed: bool) -> list[Floats]:
    """Dashes tell the two relations apart without colour."""
    pieces = [way] if link.relation == "together" else [way[:5], way[9:14], way[18:]]
    return [stroke(piece, 0.02, 0.07 * (directed and piece is pieces[-1])) for piece in pieces]


def _drawn_counts(counts: Sequence[int]) -> list[int]:
    """A large brood is drawn in proportion, with each of its states."""
    return [-(-count * _MOST_TWIGS // max(sum(counts), _MOST_TWIGS)) for count in counts]


def _ring(size: int) -> Places:
    """Clockwise from the upper left."""
    start = np.pi if size == 2 else np.pi / 2 + np.pi / size
    places: Places = np.exp(1j * (start - 2 * np.pi * np.arange(size) / size)) * (size > 1)
    return places


def _grid(count: int, across: int, height: float) -> Places:
    rows, columns = np.divmod(np.arange(count), across)
    return np.asarray(columns - 1j * height * rows)


def _ink_on(colour: str) -> str:
    return DARK.view if np.dot(rgb(colour), (0.3, 0.59, 0.11)) > 100 else DARK.text


def _sketch(marks: list[Mark], places: Floats, least_width: float, title: str, legend: Legend | None) -> Plot:
    """Without axes. `places` are all that must show."""
    (left, bottom), (right, top) = places.min(axis=0) - 0.02, places.max(axis=0) + 0.02
    spare = max(least_width - (right - left), 0) / 2
    x, y = Axis(ticks=(), limits=(left - spare, right + spare)), Axis(ticks=(), limits=(bottom, top))
    shape = (top - bottom) / (right - left + 2 * spare) + 0.03
    return Plot(marks, x, y, title=title, legend=legend, equal=True, shape=shape)
