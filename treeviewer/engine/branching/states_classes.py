"""Sorting branches into a few classes by one of their values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from treeviewer.engine.branching.states_values import Source, as_text, find_source, is_known, is_text, source_named
from treeviewer.model.arrays import Column, Flags, Floats, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed, natural_key

MOST_STATES = 12
_FEW_MISSING = 0.01
"""Leaving out the parents of more than this share would favour small broods, so they become a state of their own."""
_ADJECTIVES = {"calibre": ("thin", "thick"), "length": ("short", "long")}


@dataclass(frozen=True)
class Classes:
    source: Source
    names: tuple[str, ...]
    description: str
    cuts: tuple[float, ...] | None = None
    """A value that equals a cut is in the class above it. Without cuts, each class is a value."""
    levels: tuple[tuple[str, int], ...] = ()
    """Each value as text, with its class."""
    missing: int = -1
    """The class of the branches without a value."""

    def codes(self, tree: Tree) -> Ints:
        """-1 for a branch that is in no class."""
        values = self.source.values(tree)
        if values is None or (self.cuts is not None and is_text(values)):
            return np.full(len(tree), -1)
        if self.cuts is not None:
            return np.where(is_known(values), np.searchsorted(self.cuts, values, "right"), self.missing)
        distinct, which = np.unique(values, return_inverse=True)
        classes = dict(self.levels) | {"": self.missing}
        return np.array([classes.get(value, -1) for value in as_text(distinct).tolist()])[which]


def classes_of(text: str, trees: Sequence[Tree], censored: Sequence[Flags], count: int) -> Classes:
    """`text` is NAME, NAME/COUNT or NAME:CUT,CUT. Numbers with many values get `count` classes unless it says."""
    asked = None if find_source(text, trees) else re.fullmatch(r"(.+?)(?:/\s*(\d{1,9})\s*|:([^:]+))", text)
    source = source_named(asked[1] if asked else text, trees)
    pairs = [
        (own, flags) for tree, flags in zip(trees, censored, strict=True) if (own := source.values(tree)) is not None
    ]
    textual = any(is_text(own) for own, _ in pairs)
    values = np.concatenate([as_text(own) if textual else own for own, _ in pairs])
    known = is_known(values)
    if not known.any():
        raise TreeviewerError(f"No branch has a value for {source.title}; choose other states.")
    if asked and textual:
        raise TreeviewerError(f"{source.title} holds text, which cannot be cut into classes; give its name alone.")
    if textual or not (asked or source.measured or len(np.unique(values[known])) > MOST_STATES):
        classes = _by_value(source, values[known])
    else:
        # Cuts among the parents leave no class whose children are all unseen.
        parents = known & ~np.concatenate([flags for _, flags in pairs])
        count = int(asked[2]) if asked and asked[2] else count
        cuts = (
            _given_cuts(asked[3])
            if asked and asked[3]
            else _even_cuts(values[parents if parents.any() else known], count)
        )
        classes = _by_cuts(source, cuts, values[known], source.unit(trees[0]))
    if np.mean(~known) <= _FEW_MISSING:
        return classes
    name = _unused("missing", classes.names)
    description = f"{classes.description} (and {name}, for the branches without a value)"
    return replace(classes, names=(*classes.names, name), description=description, missing=len(classes.names))


def _round_number(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    shortened = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 16))
    return next((number for number in shortened if low < number <= high), high)


def cut_near(values: Floats, share: float) -> float | None:
    """A round number with about this share of the values under it, and at least one on each side."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        return None
    misses = np.abs(np.cumsum(counts)[:-1] / len(values) - share)
    near = np.flatnonzero(misses <= misses.min() + 0.02)
    low, high = float(distinct[near[0]]), float(distinct[near[-1] + 1])
    return float(np.ceil((low + high) / 2)) if _whole(distinct) else _round_number(low, high)


def _whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _even_cuts(values: Floats, count: int) -> tuple[float, ...]:
    """Each cut shares out what the ones before it left, so that one very common value does not swallow a class."""
    if not 1 <= count <= MOST_STATES:
        raise TreeviewerError(f"Ask for 1 to {MOST_STATES} classes, not {count:,}.")
    cuts = []
    for left in range(count, 1, -1):
        if (cut := cut_near(values, 1 / left)) is None:
            break
        cuts.append(cut)
        values = values[values >= cut]
    return tuple(cuts)


def _given_cuts(text: str) -> tuple[float, ...]:
    try:
        cuts = sorted({float(cut) for cut in text.split(",")})
    except ValueError:
        cuts = []
    if not (0 < len(cuts) < MOST_STATES and np.isfinite(cuts).all()):
        raise TreeviewerError(f"Give 1 to {MOST_STATES - 1} cuts as numbers, as in calibre:1,2.5, and not {text!r}.")
    return tuple(cuts)


def _by_cuts(source: Source, cuts: tuple[float, ...], values: Floats, unit: str) -> Classes:
    if not cuts:
        return Classes(source, ("all",), f"one class of {source.title}", cuts)
    if not unit and _whole(np.append(values, cuts)):
        starts = [min(values.min(), cuts[0] - 1), *cuts]
        ranges = [f"{low:.0f}" + f" to {high - 1:.0f}" * bool(high - 1 > low) for low, high in pairwise(starts)]
        ranges.append(f"{cuts[-1]:.0f}" + " or more" * bool(values.max() > cuts[-1]))
    else:
        ends = [f"{cut:.10g}" for cut in cuts]
        ranges = [f"under {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"from {ends[-1]}"]
        ranges = [f"{own} {unit}".strip() for own in ranges]
    if not (unit and len(cuts) < 4):
        return Classes(source, tuple(ranges), f"classes of {source.title}: {listed(ranges)}", cuts)
    least, most = _ADJECTIVES[source.name]
    names = [(least, most), (least, "medium", most), (f"very {least}", least, most, f"very {most}")][len(cuts) - 1]
    meanings = [f"{name} ({own})" for name, own in zip(names, ranges, strict=True)]
    return Classes(source, names, f"classes of {source.title}: {listed(meanings)}", cuts)


def _by_value(source: Source, values: Column) -> Classes:
    distinct, counts = np.unique(values, return_counts=True)
    distinct = as_text(distinct)
    room = MOST_STATES - (len(distinct) > MOST_STATES)
    names = sorted(distinct[np.argsort(-counts, kind="stable")[:room]].tolist(), key=_value_key)
    codes = {name: code for code, name in enumerate(names)}
    levels = tuple((value, codes.get(value, len(names))) for value in distinct.tolist())
    description = f"the values of {source.title}: {listed(names)}"
    if rare := len(distinct) - len(names):
        names.append(_unused("other", names))
        description += f", with {rare:,} rarer ones together as {names[-1]}"
    return Classes(source, tuple(names), description, levels=levels)


def _value_key(text: str) -> tuple[float, list[str | int]]:
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?", text) else np.inf, natural_key(text)


def _unused(name: str, names: Sequence[str]) -> str:
    while name in names:
        name = f"({name})"
    return name
