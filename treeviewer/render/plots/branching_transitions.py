"""The mean matrix as a diagram: a disc for each state, and an arrow from a parent's state to a child's."""

import numpy as np

from treeviewer.model.arrays import Ints
from treeviewer.render.plots.branching_parts import Descent, State, descent_label, state_label, state_legend
from treeviewer.render.plots.description import Mark, Plot, Shapes, Texts
from treeviewer.render.plots.outlines import Places, bow, box, disc, loop, ring, sketch, stroke
from treeviewer.render.theme import DARK, class_colour, rgb
from treeviewer.study.branching.fit import Branching

_LEAST_MEAN = 0.02
_MOST_ARROWS, _MOST_TAGS = 36, 16
_TAG = 0.33, 0.16


def transitions_plot(result: Branching) -> Plot:
    names, means = result.states.names, result.mean_matrix
    size = len(names)
    across, up = {2: (1.0, 1.0), 3: (1.3, 0.8), 4: (1.55, 1.05)}.get(size, (1.4, 1.3))
    centres, radius = across * ring(size).real + 1j * up * ring(size).imag, min(0.3, 2.2 / size)
    strongest = np.argsort(-means, axis=None, kind="stable")[: min(int((means >= _LEAST_MEAN).sum()), _MOST_ARROWS)]
    parts, amounts = [Descent(*divmod(cell, size)) for cell in strongest.tolist()], means.ravel()[strongest]
    ways = [_way(centres, own, radius) for own in parts]
    widths = 0.012 + 0.06 * amounts / (means.max() or 1)
    arrows = [stroke(way, width, 0.09 + width) for way, width in zip(ways, widths.tolist(), strict=True)]
    tagged, states = _tag_places(ways), [State(code) for code in range(size)]
    spots = np.array([*tagged.values()], complex)
    discs, tags = [disc(centre, radius) for centre in centres], [box(spot, *_TAG) for spot in spots]
    colours, inks = [class_colour(code) for code in range(size)], [class_colour(own.parent) for own in parts]
    labels, numbers = [descent_label(result, own) for own in parts], [f"{mean:.2f}" for mean in amounts[[*tagged]]]
    fills = [inks[own] for own in tagged]
    marks: list[Mark] = [
        Shapes(arrows, inks, 0.8, ids=parts, labels=labels),
        Shapes(tags, fills, ids=[parts[own] for own in tagged], labels=[labels[own] for own in tagged]),
        Shapes(discs, colours, ids=states, labels=[state_label(result, own) for own in states]),
        Texts(centres.real, centres.imag, names, [*map(_ink_on, colours)], room=1.85 * radius),
        Texts(spots.real, spots.imag, numbers, [*map(_ink_on, fills)], size=0.9, room=_TAG[0], whole=True),
    ]
    legend = state_legend(result) if max(map(len, names)) > (10 if size < 8 else 5) else None
    title = "Children of each state that one parent bears, on average"
    return sketch(marks, np.concatenate([*arrows, *discs, *tags]), 4.0, title, legend)


def _way(centres: Places, part: Descent, radius: float) -> Places:
    """Arrows swing to their right, so that two between the same states lie apart."""
    start, end = centres[part.parent], centres[part.child]
    if part.parent != part.child:
        return bow(start, end, 0.19 / abs(end - start) * (1 if len(centres) < 8 else 0.6), radius + 0.02)
    sideways = len(centres) < 5 and abs(start.real) > 0.1  # a panel has more width than height to spare
    return loop(start, np.sign(start.real) if sideways else start or 1, radius)


def _tag_places(ways: list[Places]) -> dict[int, complex]:
    """By arrow: on it, near its middle, and as far as may be off the others. No tag covers a stronger arrow's."""
    spots: dict[int, complex] = {}
    for place, way in enumerate(ways[:_MOST_TAGS]):
        options = way[len(way) // 6 : -len(way) // 4]
        options = options[_covered(options, np.array([*spots.values()], complex), 1.05) == 0]
        others = np.array([*ways[:place], *ways[place + 1 :]], complex).ravel()
        if len(options):
            spots[place] = options[np.argmin(abs(options - way[len(way) // 2]) + _covered(options, others, 0.6))]
    return spots


def _covered(centres: Places, places: Places, reach: float) -> Ints:
    """How many places lie within this many tags' widths and heights of each centre."""
    gaps = centres[:, None] - places
    return np.asarray(((abs(gaps.real) < reach * _TAG[0]) & (abs(gaps.imag) < reach * _TAG[1])).sum(axis=1))


def _ink_on(colour: str) -> str:
    return DARK.view if np.dot(rgb(colour), (0.3, 0.59, 0.11)) > 100 else DARK.text
