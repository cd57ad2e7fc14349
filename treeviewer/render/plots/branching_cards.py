"""The commonest forks and the dependency graphs of a branching process, as cards in a grid."""

from collections.abc import Sequence

import numpy as np

from treeviewer.engine.branching.graphs.links import Graph, Link
from treeviewer.engine.branching.motifs import Motif
from treeviewer.model.arrays import Floats
from treeviewer.model.wording import counted
from treeviewer.render.colouring import Legend
from treeviewer.render.plots.branching_parts import (
    Dependence,
    Fork,
    state_legend,
)
from treeviewer.render.plots.description import Mark, Plot, Shapes, Texts
from treeviewer.render.plots.outlines import Places, bow, box, disc, ring, sketch, stroke
from treeviewer.render.theme import class_colour
from treeviewer.study.branching.fit import Branching
from treeviewer.study.branching.sentences import brood_in_words

_MOST_MOTIFS, _MOTIFS_IN_A_ROW, _MOST_TWIGS = 8, 4, 9
_RELATIONS = {"together": "text", "excluding": "highlight"}


def motifs_plot(result: Branching) -> Plot:
    motifs = result.motifs[:_MOST_MOTIFS]
    centres = _grid(len(motifs), _MOTIFS_IN_A_ROW, 1.2)
    limbs: list[Floats] = []
    colours: list[str] = []
    for motif, centre in zip(motifs, centres, strict=True):
        children = np.repeat(np.arange(len(motif.counts)), _drawn_counts(motif.counts)).tolist()
        reach, fork = min(0.45 * (len(children) - 1), 1.25), centre + 0.12j
        for angle in np.linspace(reach, -reach, len(children)):
            limbs.append(stroke(bow(fork, fork + 0.38j * np.exp(1j * angle)), 0.06 if len(children) < 6 else 0.04))
        limbs += [stroke(bow(fork - 0.3j, fork), 0.085), disc(fork, 0.055)]
        colours += map(class_colour, [*children, motif.parent, motif.parent])
    cards = [box(centre, 0.95, 1.15) for centre in centres]
    parts, labels = [Fork(own.parent, own.counts) for own in motifs], [motif_label(result, own) for own in motifs]
    crowds = [f"{sum(own.counts):,}" * (sum(own.counts) > _MOST_TWIGS) for own in motifs]
    names = [name if name[0].isalpha() else f"state {name}" for name in result.states.names]
    shares = [f"{own.share:.0%} of {names[own.parent]}" for own in motifs]
    marks: list[Mark] = [
        Shapes(cards, "muted", 0.1, ids=parts, labels=labels),
        Shapes(limbs, colours),
        Texts(centres.real + 0.43, centres.imag + 0.48, crowds, "muted", size=0.8, anchor=1),
        Texts(centres.real, centres.imag - 0.3, [counted(own.observed, "time") for own in motifs], room=0.9),
        Texts(centres.real, centres.imag - 0.47, shares, "muted", size=0.85, room=0.92),
    ]
    return sketch(marks, np.concatenate(cards), _MOTIFS_IN_A_ROW, "The commonest forks", state_legend(result))


def dependence_plot(result: Branching) -> Plot:
    """A card for each parent state, on which its children's states stand in a ring."""
    names, choices = result.states.names, result.process.choices
    size = len(names)
    across = 2 if size in (2, 4) else 3 + (size > 9)
    middles, radius = _grid(size, across, 1.0), min(0.06, 0.5 / size)
    colours: list[str] = []
    cards, discs, links, parts, inks, remarks = [], [], [], [], [], []
    for parent, (middle, choice) in enumerate(zip(middles, choices, strict=True)):
        graph, centres = choice.graph if choice else None, middle - 0.01j + 0.26 * ring(size)
        arcs, edges = (graph.arcs, graph.edges) if graph else ((), ())
        borne = np.flatnonzero(result.mean_matrix[parent] > 0).tolist()
        cards.append(box(middle, 0.96, 0.96))
        discs += [disc(centres[child], radius) for child in borne]
        colours += map(class_colour, borne)
        for link in (*arcs, *edges):
            pieces = _link(link, bow(centres[link.first], centres[link.second], 0, 1.2 * radius), link in arcs)
            links += pieces
            parts += [Dependence(parent, link.first, link.second, link.relation == "together")] * len(pieces)
            inks += [_RELATIONS[link.relation]] * len(pieces)
        remarks.append(_remark(graph, len(borne)) if choice else "no parents")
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
    return sketch(marks, np.concatenate(cards), 3, title, legend)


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


def _remark(graph: Graph | None, child_states: int) -> str:
    if child_states < 2:
        return "all in one state" if child_states else "no children"
    if graph is None:
        return "no graph fitted"
    if graph.unsearched:
        return f"{len(graph.unsearched)} not tested"
    return "" if graph.arcs or graph.edges else "no link found"


def _link(link: Link, way: Places, directed: bool) -> list[Floats]:
    """Dashes tell the two relations apart without colour."""
    pieces = [way] if link.relation == "together" else [way[:7], way[11:17], way[21:]]
    return [stroke(piece, 0.02, 0.06 * (directed and piece is pieces[-1])) for piece in pieces]


def _drawn_counts(counts: Sequence[int]) -> list[int]:
    """A large brood is drawn in proportion, with each of its states."""
    return [-(-count * _MOST_TWIGS // max(sum(counts), _MOST_TWIGS)) for count in counts]


def _grid(count: int, across: int, height: float) -> Places:
    rows, columns = np.divmod(np.arange(count), across)
    return np.asarray(columns - 1j * height * rows)
