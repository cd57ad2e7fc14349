"""One range of colours, and so one legend, for several stages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.colouring import BY_ANATOMY, Classes, Paint, Shading, chosen_colouring, colourings
from treeviewer.render.stage import Stage
from treeviewer.render.theme import class_colour

_WITHOUT_A_RANGE = ("subtree", "matching", "tree")


def coloured_alike(stages: Sequence[Stage], colouring: str) -> list[Stage]:
    if len(stages) == 1 or colouring in _WITHOUT_A_RANGE:
        return [stage.coloured(colouring) for stage in stages]
    shadings = [stage.exhibit.shadings.get(colouring) if stage.exhibit else None for stage in stages]
    if any(shadings):
        paints = _shaded(stages, shadings, colouring)
    else:
        airways = colouring in BY_ANATOMY and all(any(stage.examined().poses) for stage in stages)
        trees = [tree for stage in stages for tree in stage.trees]
        paint = chosen_colouring(colourings(trees, airways=airways), colouring).paint(trees, None)
        colours = iter(paint.colours)
        paints = [Paint([next(colours) for _ in stage.trees], paint.legend) for stage in stages]
    legend = max((paint.legend for paint in paints), key=lambda own: (own.continuous, len(own.labels)))
    return [stage.painted(replace(own, legend=legend), colouring) for stage, own in zip(stages, paints, strict=True)]


def _shaded(stages: Sequence[Stage], shadings: Sequence[Shading | Classes | None], title: str) -> list[Paint]:
    ramps = [own for own in shadings if isinstance(own, Shading)]
    classes = [own for own in shadings if isinstance(own, Classes)]
    if len(stages) not in (len(ramps), len(classes)):
        raise TreeviewerError(f"Not all of these views can be coloured by {title!r}.")
    shared = _one_ramp(ramps) if ramps else _one_set(classes)
    return [own.colouring(title).paint(stage.trees, None) for stage, own in zip(stages, shared, strict=True)]


def _one_ramp(shadings: Sequence[Shading]) -> Sequence[Shading | Classes]:
    values = np.concatenate([own.limits or own.values for own in shadings])
    values = values[np.isfinite(values)]
    values = np.append(values, -values) if shadings[0].ends else values
    limits = (float(values.min()), float(values.max())) if values.any() else None
    return [replace(own, limits=limits, ends=shadings[0].ends) for own in shadings]


def _one_set(shadings: Sequence[Classes]) -> Sequence[Shading | Classes]:
    """A class keeps the colour it first had, unless another has taken that."""
    colours: dict[str, str] = {}
    for own in sorted(shadings, key=lambda own: -len(own.labels)):
        for code, label in enumerate(own.labels):
            wishes = [*own.colours[code : code + 1], *map(class_colour, range(len(colours) + 1))]
            colours.setdefault(label, next((wish for wish in wishes if wish not in colours.values()), wishes[-1]))
    labels = list(colours)
    codes = [np.array([*map(labels.index, own.labels), -1])[own.codes] for own in shadings]
    return [replace(shadings[0], codes=own, labels=labels, colours=[*colours.values()]) for own in codes]
