"""The barcode of a function on a tree (Kanari et al. 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviewer.engine.persistence.functions import Function, function_named
from treeviewer.engine.persistence.values import Values, values_of
from treeviewer.engine.spaces.inlet import with_standard_inlet
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.diagram import Diagram
from treeviewer.model.topology import sum_above, sum_below
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Barcode(Diagram):
    """One bar for each tip, in the order of the tips. It is born at its tip and dies at a fork or the root. Exact."""

    tips: Ints
    """(bars,) The branch at whose end each bar is born."""
    tops: Ints
    """(bars,) The branch at whose start each bar dies."""
    parents: Ints
    """(bars,) The bar that each hangs from; -1 at the root. Unlike a branch's parent, it may come later."""
    bar_of_branch: Ints
    """(branches,)"""
    function: Function
    unit: str
    """Empty for an attribute or a count."""
    falls: bool
    """At each fork the least value lasted, not the greatest."""
    filled: int
    """How many branches had no value, and took one from nearer the root."""

    def piece(self, *bars: int) -> Flags:
        """(branches,) The paths from these bars' tips up to where they die."""
        return np.isin(self.bar_of_branch, bars)


def barcode(tree: Tree, function: str = "radial", *, falls: bool | None = None) -> Barcode:
    """Each tip starts a bar, and at a fork all but the oldest end. The oldest was born at the greatest value or, if
    the function `falls`, at the least. Radius does, and so does an attribute that is less at the tips than at the root.

    `function` is radial, path, height, descent, x, y, z, radius, generation or the name of a numeric attribute.
    An inlet that `prepare` has marked counts at its standard length, as in the distances between barcodes.
    """
    return barcodes([tree], function, falls=falls)[0]


def barcodes(trees: Sequence[Tree], function: str = "radial", *, falls: bool | None = None) -> list[Barcode]:
    """Barcodes that can be compared: whether an attribute falls is decided once for all the trees."""
    trees = [with_standard_inlet(tree) for tree in trees]
    functions = [function_named(function, tree) for tree in trees]
    values = [values_of(tree, own) for tree, own in zip(trees, functions, strict=True)]
    if falls is None:
        undecided = any(own.falls is None for own in functions)
        falls = sum(map(_rise, trees, values)) < 0 if undecided else any(own.falls for own in functions)
    return [_barcode(*each, falls) for each in zip(trees, functions, values, strict=True)]


def _rise(tree: Tree, values: Values) -> float:
    return float(values.ends[tree.is_tip].mean() - values.starts[tree.parents < 0].mean())


def _barcode(tree: Tree, function: Function, values: Values, falls: bool) -> Barcode:
    tips = np.flatnonzero(tree.is_tip)
    births = values.ends[tips]
    youngest_first = _by_age(tree, tips, -births if falls else births)
    ages = np.zeros(len(tree), np.int64)
    ages[tips[youngest_first]] = np.arange(len(tips))
    bar_of_branch = youngest_first[sum_below(tree.parents, ages, np.maximum)]
    bar_above = np.append(bar_of_branch, -1)[tree.parents]
    starting = np.flatnonzero(bar_above != bar_of_branch)
    tops = np.empty_like(tips)
    tops[bar_of_branch[starting]] = starting
    return Barcode(
        births, values.starts[tops], tips, tops, bar_above[tops], bar_of_branch,
        function, function.unit(tree), falls, values.filled,
    )  # fmt: skip


def _by_age(tree: Tree, tips: Ints, ages: Floats) -> Ints:
    """Of tips that tie, the farthest along the branches is the oldest. That decides pieces, and changes no bar."""
    order = np.argsort(ages)
    if np.diff(ages[order]).all():
        return order
    return np.lexsort((-tips, tree.generations[tips], sum_above(tree.parents, tree.lengths)[tips], ages))
