"""The values of branches from which states are made, and by which branches are censored."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.radii import has_measured_radii
from treeviewer.model.topology import sum_below
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed, some

_BLANKS = ("", "na", "n/a", "nan", "nat", "null", "<na>")


class Measure(NamedTuple):
    title: str
    values: Callable[[Tree], Column | None]
    needs: str = ""
    """What a tree must have. Those that need nothing are whole numbers that follow from a branch's place."""


def strahler_orders(parents: Ints) -> Ints:
    """1 at a tip, and one more wherever two branches of the highest order meet. Each round finds one order."""
    orders, reached = np.zeros(len(parents), np.int64), np.ones(len(parents), bool)
    while reached.any():
        orders += reached
        meetings = np.bincount(parents[reached] + 1, minlength=len(parents) + 1)[1:] > 1
        reached = sum_below(parents, meetings.astype(np.int64)) > 0
    return orders


def _calibres(tree: Tree) -> Floats | None:
    if tree.radii is None or not has_measured_radii(tree) or tree.frame.laid_out:
        return None
    # A branch's first point is its parent's last, and often has the parent's radius.
    own = np.add.reduceat(tree.radii, tree.offsets[:-1]) - tree.radii[tree.offsets[:-1]]
    return 2 * own / (np.diff(tree.offsets) - 1)


def _lengths(tree: Tree) -> Floats | None:
    return tree.lengths if tree.dimension and not tree.frame.laid_out else None


MEASURES = {
    "calibre": Measure("calibre", _calibres, "measured radii"),
    "length": Measure("length", _lengths, "coordinates"),
    "order": Measure("Strahler order", lambda tree: strahler_orders(tree.parents)),
    "generation": Measure("generation", lambda tree: tree.generations),
}
_ALIASES = {"caliber": "calibre", "diameter": "calibre", "strahler": "order", "strahler order": "order"}


class Source(NamedTuple):
    """One of the measures, or an attribute."""

    name: str
    measured: bool

    @property
    def title(self) -> str:
        return MEASURES[self.name].title if self.measured else self.name.strip()

    @property
    def positional(self) -> bool:
        return self.measured and not MEASURES[self.name].needs

    def unit(self, tree: Tree) -> str:
        return tree.frame.unit if self.measured and not self.positional else ""

    def columns(self, trees: Sequence[Tree]) -> list[Column]:
        """The values of those trees that have them."""
        return [own for tree in trees if (own := self.values(tree)) is not None]

    def is_shared(self, trees: Sequence[Tree]) -> bool:
        """All the trees have it, and in one unit."""
        return len({self.unit(tree) for tree in trees}) == 1 and all(self.values(tree) is not None for tree in trees)

    def values(self, tree: Tree) -> Column | None:
        """Floats with NaN, or text with "", where a value is missing. None if the tree has no such values."""
        if self.measured:
            values = MEASURES[self.name].values(tree)
            # Equal branches must not fall on both sides of a cut by rounding.
            return None if values is None else _rounded(values.astype(float))
        if own := _spelling(self.name, list(tree.attributes)):
            return tidied(tree.attributes[own])
        if own := _spelling(self.name, _point_scalars(tree)):
            return tree.point_attributes[own][(tree.offsets[:-1] + tree.offsets[1:]) // 2].astype(float)
        return None


def find_source(name: str, trees: Sequence[Tree]) -> Source | None:
    """An attribute goes before a measure of the same name."""
    if own := _spelling(name, attribute_names(trees)):
        return Source(own, False)
    measure = _ALIASES.get(_folded(name), _folded(name))
    return Source(measure, True) if measure in MEASURES else None


def source_named(name: str, trees: Sequence[Tree]) -> Source:
    source = find_source(name, trees)
    if source and len(units := sorted({source.unit(tree) for tree in trees})) > 1:
        raise TreeviewerError(f"The trees' {source.title} is in {listed(units)}; calibrate them, or fit them apart.")
    if source and any(source.values(tree) is not None for tree in trees):
        return source
    lack = f"there are no {MEASURES[source.name].needs}" if source else "no branch has such a column"
    raise TreeviewerError(f"{name.strip()!r} cannot be used, since {lack}; choose from {some(sources_of(trees), 20)}.")


def sources_of(trees: Sequence[Tree]) -> list[str]:
    """What the states of these trees can be made from."""
    measures = [name for name, own in MEASURES.items() if any(own.values(tree) is not None for tree in trees)]
    return [name for name in measures if not _spelling(name, attribute_names(trees))] + attribute_names(trees)


def attribute_names(trees: Sequence[Tree]) -> list[str]:
    names = (name for tree in trees for name in (*tree.attributes, *_point_scalars(tree)))
    return list(dict.fromkeys(names))


def words_of(heading: str) -> list[str]:
    return [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", heading)]


def is_text(values: Column) -> bool:
    return values.dtype.kind == "U"


def is_known(values: Column) -> Flags:
    return np.asarray(values != "" if is_text(values) else np.isfinite(values))


def as_text(values: Column) -> Column:
    if is_text(values):
        return values
    distinct, which = np.unique(values, return_inverse=True)
    return np.array([f"{value + 0.0:.15g}" if np.isfinite(value) else "" for value in distinct], str)[which]


def tidied(values: Column) -> Column:
    """Text that is all numbers becomes numbers, and the usual words for a missing value become blanks."""
    if values.dtype.kind in "biuf":
        return values.astype(float)
    distinct, which = np.unique(values.astype(str), return_inverse=True)
    texts = ["" if _folded(text) in _BLANKS else text.strip() for text in distinct.tolist()]
    try:
        return np.array([float(text or "nan") for text in texts])[which]
    except ValueError:
        return np.array(texts, str)[which]


def _rounded(values: Floats) -> Floats:
    return np.round(values, 9 - int(np.log10(values.max() or 1.0)))


def _point_scalars(tree: Tree) -> list[str]:
    return [name for name, values in tree.point_attributes.items() if values.ndim == 1]


def _folded(name: str) -> str:
    return name.strip().casefold()


def _spelling(name: str, names: Sequence[str]) -> str | None:
    return name if name in names else next((own for own in names if _folded(own) == _folded(name)), None)
