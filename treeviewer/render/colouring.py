"""The ways to colour branches. A and B always share one scale."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from treeviewer.engine.spaces.qed.morph import Morph
from treeviewer.model.arrays import Column, Floats, Ints
from treeviewer.model.bronchi import anatomical_key
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import LABEL
from treeviewer.model.tree import Tree
from treeviewer.model.wording import natural_key
from treeviewer.render.anatomy_colours import LOBE_COLOURS, SEGMENT_COLOURS
from treeviewer.render.subtrees import carried_subtrees, main_subtrees
from treeviewer.render.theme import (
    CLASSES,
    COLOUR_A,
    COLOUR_B,
    DIVERGING,
    FAINT,
    LINE,
    NEUTRAL,
    RAMP,
    class_colour,
    rgb,
)

DEFAULT_COLOURING = "generation"
BY_ANATOMY = {"lobe": LOBE_COLOURS, "segment": SEGMENT_COLOURS}
_BUILT_IN = ("generation", "radius", "subtree", "matching", "tree")
_ATTRIBUTE = "attribute:"
_LEGEND_BANDS = 48


@dataclass(frozen=True)
class Legend:
    title: str
    labels: tuple[str, ...]
    colours: tuple[str, ...]
    continuous: bool = False
    """The colours are the bands of a ramp from the first label to the last, not one for each label."""
    neutral: str = ""
    """What `FAINT` means, beside a ramp."""
    limits: tuple[float, float] | None = None
    """The values at the ends of a ramp."""


@dataclass(frozen=True, eq=False)
class Paint:
    colours: list[Floats]
    """For each tree, (points, 3) from 0 to 255."""
    legend: Legend


@dataclass(frozen=True)
class Colouring:
    title: str
    paint: Callable[[Sequence[Tree], Morph | None], Paint]


@dataclass(frozen=True, eq=False)
class Shading:
    """A number for each branch of one tree. NaN is faint."""

    values: Floats
    limits: tuple[float, float] | None = None
    """Those of the ramp; by default, the least and greatest value."""
    ends: tuple[str, str] | None = None
    """What values below and above zero mean. With them, the ramp diverges from zero."""
    neutral: str = ""
    """What NaN means."""

    def colouring(self, title: str) -> Colouring:
        return Colouring(title, partial(self._paint, title))

    def _paint(self, title: str, trees: Sequence[Tree], morph: Morph | None) -> Paint:
        reach = float(np.abs(self.values[np.isfinite(self.values)]).max(initial=0)) or 1.0
        limits = self.limits or ((-reach, reach) if self.ends else None)
        values = self.values[trees[0].point_branches]
        paint = ramp(title, [values], limits, DIVERGING if self.ends else RAMP)
        legend = replace(paint.legend, neutral=self.neutral)
        if self.ends:
            labels = (f"{label.lstrip('-')} {end}" for label, end in zip(legend.labels, self.ends, strict=True))
            legend = replace(legend, labels=tuple(labels))
        if not np.isfinite(values).any():
            legend = Legend(title, (self.neutral or "no value",), (FAINT,))
        return Paint([np.where(np.isfinite(values)[:, None], paint.colours[0], rgb(FAINT))], legend)


@dataclass(frozen=True, eq=False)
class Classes:
    """A class for each branch of one tree. Those of class -1 are faint."""

    codes: Ints
    labels: Sequence[str]
    colours: Sequence[str] = ()
    """By default, `class_colour` of each code."""
    neutral: str = "no value"
    """What -1 means. If it is empty, the legend leaves it out."""
    neutral_colour: str = FAINT
    notable: tuple[int, ...] = ()
    """The codes whose branches keep their labels in a view too small for all."""

    def colouring(self, title: str) -> Colouring:
        return Colouring(title, partial(self._paint, title))

    def _paint(self, title: str, trees: Sequence[Tree], morph: Morph | None) -> Paint:
        colours = (*(self.colours or map(class_colour, range(len(self.labels)))), self.neutral_colour)
        listed = len(self.labels) + bool(self.neutral and (self.codes < 0).any())
        legend = Legend(title, (*self.labels, self.neutral)[:listed], colours[:listed])
        return Paint([_picked(colours, self.codes[trees[0].point_branches])], legend)


def colourings(trees: Sequence[Tree], *, airways: bool = False) -> dict[str, Colouring]:
    """Those that apply to these trees, by name. `airways` are named only when they are painted by lobe or segment."""
    table = {"generation": Colouring("Generation", _by_generation)}
    if are_phylograms := bool(trees) and all(tree.frame.phylogram for tree in trees):
        table = {DEFAULT_COLOURING: Colouring("Plain", _plain), "depth": Colouring("Depth", _by_generation)}
    for name in BY_ANATOMY if airways else ():
        table[name] = Colouring(name.capitalize(), partial(_by_anatomy, name))
    taken = {*_BUILT_IN, *table}
    if any(tree.radii is not None and not tree.frame.laid_out for tree in trees):
        table["radius"] = Colouring("Radius", _by_radius)
    table["subtree"] = Colouring("Subtree", _by_subtree)
    table["matching"] = Colouring("Matched, shrinking, growing", _by_matching)
    table["tree"] = Colouring("A and B", _by_tree)
    for tree in trees:
        for name in (*tree.attributes, *(name for name, values in tree.point_attributes.items() if values.ndim == 1)):
            if not (name in taken and name in tree.attributes and _fixed_colours(name, tree.attributes[name])):
                table[_ATTRIBUTE + name if name in taken else name] = Colouring(name, partial(_by_attribute, name))
    if are_phylograms:
        table[LABEL] = Colouring("Names of forks", _plain)
        if all((tree.attributes[LABEL][~tree.is_tip] == "").all() for tree in trees):
            del table[LABEL]
    return table


def chosen_colouring(choices: Mapping[str, Colouring], name: str) -> Colouring:
    if name not in choices:
        raise TreeviewerError(f"These trees cannot be coloured by {name!r}; choose from {', '.join(choices)}.")
    return choices[name]


def _plain(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    return Paint([_picked([LINE], np.zeros(len(tree.points), int)) for tree in trees], Legend("", (), ()))


def _by_generation(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    return ramp("Generation", [tree.generations[tree.point_branches] for tree in trees])


def _by_radius(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    radii = [np.full(len(tree.points), np.nan) if tree.radii is None else tree.radii for tree in trees]
    return ramp(f"Radius ({trees[0].frame.unit})", radii)


def _by_subtree(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    groups = [main_subtrees(tree) for tree in (trees[:1] if morph else trees)]
    if morph:
        groups.append(carried_subtrees(groups[0], morph))
    colours = (*CLASSES, NEUTRAL)
    legend = Legend("One colour a subtree", ("trunk",), (NEUTRAL,))
    return Paint(
        [_picked(colours, group[tree.point_branches]) for tree, group in zip(trees, groups, strict=True)], legend
    )


def _by_matching(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    colours = (NEUTRAL, COLOUR_A, COLOUR_B)
    fates = [morph.alone[0] * 1, morph.alone[1] * 2] if morph else [np.zeros(len(tree), int) for tree in trees]
    legend = Legend("From A to B", ("matched", "shrinking (only in A)", "growing (only in B)"), colours)
    return Paint([_picked(colours, fate[tree.point_branches]) for tree, fate in zip(trees, fates, strict=True)], legend)


def _by_tree(trees: Sequence[Tree], morph: Morph | None) -> Paint:
    colours = (COLOUR_A, COLOUR_B)[: len(trees)]
    painted = [_picked(colours, np.full(len(tree.points), side)) for side, tree in enumerate(trees)]
    return Paint(painted, Legend("Tree", ("A", "B")[: len(trees)], colours))


def _by_anatomy(name: str, trees: Sequence[Tree], morph: Morph | None) -> Paint:
    from treeviewer.study.anatomy.named import names_of

    namings = [names_of(tree, keep_spurs=True).tree for tree in trees]
    paint = _by_attribute(name, namings, morph)
    return replace(paint, legend=replace(paint.legend, title=name.capitalize()))


def _fixed_colours(name: str, values: Column) -> Mapping[str, str]:
    """Those of lobes or segments, if that is what the attribute holds."""
    colours = BY_ANATOMY.get(name, {})
    return colours if colours and set(values.tolist()) <= {"", *colours} else {}


def _by_attribute(name: str, trees: Sequence[Tree], morph: Morph | None) -> Paint:
    columns = [_at_points(tree, name) for tree in trees]
    present = [column for column in columns if column is not None]
    numeric = all(column.dtype.kind in "fiub" for column in present)
    filled = [
        np.full(len(tree.points), np.nan if numeric else "")
        if column is None
        else column.astype(float if numeric else str)
        for tree, column in zip(trees, columns, strict=True)
    ]
    values, codes = np.unique(np.concatenate(filled), return_inverse=True)
    labels = {
        value: f"{value:.0f}" if numeric else value for value in values.tolist() if value == value and value != ""
    }
    if numeric and (len(labels) > len(CLASSES) or not all(value.is_integer() for value in labels)):
        return ramp(name, filled)
    fixed = _fixed_colours(name, values)
    ordered = list(labels) if numeric else sorted(labels, key=anatomical_key if fixed else natural_key)
    colours = {value: fixed.get(value) or class_colour(index) for index, value in enumerate(ordered)}
    painted = _picked([colours.get(value, NEUTRAL) for value in values.tolist()], codes)
    legend = Legend(name, tuple(labels[value] for value in ordered), tuple(colours.values()))
    return Paint(np.split(painted, np.cumsum([len(column) for column in filled])[:-1]), legend)


def _at_points(tree: Tree, name: str) -> Column | None:
    if name in tree.attributes:
        return tree.attributes[name][tree.point_branches]
    values = tree.point_attributes.get(name)
    return values if values is not None and values.ndim == 1 else None


def ramp(
    title: str, columns: Sequence[Column], limits: tuple[float, float] | None = None, stops: Sequence[str] = RAMP
) -> Paint:
    finite = np.concatenate([column[np.isfinite(column)] for column in columns]).astype(float)
    low, high = limits or ((finite.min(), finite.max()) if len(finite) else (0.0, 0.0))
    painted = []
    for column in columns:
        shares = (column - low) / (high - low or 1)
        painted.append(np.where(np.isfinite(shares)[:, None], _along_ramp(shares, stops), rgb(NEUTRAL)))
    labels = number_label(low), number_label(high)
    bands = _along_ramp(np.linspace(0, 1, _LEGEND_BANDS), stops).round().astype(np.uint8)
    colours = tuple(f"#{band.tobytes().hex()}" for band in bands)
    return Paint(painted, Legend(title, labels, colours, continuous=True, limits=(float(low), float(high))))


def number_label(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.3g}"


def _along_ramp(shares: Floats, stops: Sequence[str]) -> Floats:
    places, channels = np.linspace(0, 1, len(stops)), np.array([rgb(colour) for colour in stops]).T
    return np.stack([np.interp(shares, places, channel) for channel in channels], axis=1)


def _picked(colours: Sequence[str], codes: Ints) -> Floats:
    return np.array([rgb(colour) for colour in colours], float)[codes]
