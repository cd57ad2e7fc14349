"""The state of every branch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from treeviewer.engine.branching.censoring import Censoring, censoring_of
from treeviewer.engine.branching.states_classes import MOST_STATES, Classes, classes_of
from treeviewer.engine.branching.states_values import (
    Source,
    as_text,
    attribute_names,
    find_source,
    is_known,
    words_of,
)
from treeviewer.model.arrays import Flags, Ints
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.phylogram import LABEL
from treeviewer.model.tree import Tree

_STATE_WORDS = ("state", "type", "nature", "fate", "class", "category", "kind")
_OF_ANOTHER = {"parent", "ancestor", "mother", "edge", "link"}


@dataclass(frozen=True, eq=False, repr=False)
class States:
    names: tuple[str, ...]
    codes: tuple[Ints, ...]
    """For each tree, each branch's place in `names`; -1 where its value is missing or was never seen."""
    censored: tuple[Flags, ...]
    """For each tree, the branches whose children are not counted. Some may have children."""
    censoring_sentence: str
    classes: tuple[Classes, ...]
    censoring: Censoring

    def __repr__(self) -> str:
        return f"<States: {self.sentence}>"

    @property
    def title(self) -> str:
        """For a legend."""
        return " and ".join(own.source.title for own in self.classes)

    @property
    def sentence(self) -> str:
        return f"The states are {', crossed with '.join(own.description for own in self.classes)}."

    def applied_to(self, trees: Sequence[Tree]) -> Self:
        """The same states, cuts and censoring on other trees."""
        censored = tuple(self.censoring.flags(tree) for tree in trees)
        codes = tuple(_crossed(self.classes, tree) for tree in trees)
        words = self.censoring.sentence(trees, censored)
        return replace(self, codes=codes, censored=censored, censoring_sentence=words)


def assign_states(
    trees: Sequence[Tree], state: str | Sequence[str] | None = None, censor: str | float | None = None
) -> States:
    """Give each branch a state, by one rule for all the trees.

    `state` is an attribute, or calibre, length, order or generation. "length/4" asks for four classes, "length:5,10"
    for these cuts, and "calibre+length" or a pair for the classes of two crossed.

    `censor` is "none", "all" (every tip), a calibre under which branches are censored, "tips<0.5" for tips alone,
    a column of flags, "last:COLUMN", "COLUMN<NUMBER" or "COLUMN=VALUE".
    """
    if not trees:
        raise TreeviewerError("There is no tree to give states to.")
    censoring = censoring_of(trees, censor)
    censored = tuple(censoring.flags(tree) for tree in trees)
    state = state or _default_state(trees, censoring)
    parts = ([state] if find_source(state, trees) else state.split("+")) if isinstance(state, str) else state
    if len(parts) > 2:
        raise TreeviewerError(f"States are made from one or two values, not {len(parts):,}.")
    classes = tuple(classes_of(part, trees, censored, 3 if len(parts) == 1 else 2) for part in parts)
    names = tuple("/".join(own) for own in product(*(own.names for own in classes)))
    if len(classes) > 1 and len(names) > MOST_STATES:
        raise TreeviewerError(f"That makes {len(names)} states, and {MOST_STATES} is the most; ask for fewer classes.")
    codes = tuple(_crossed(classes, tree) for tree in trees)
    return States(names, codes, censored, censoring.sentence(trees, censored), classes, censoring)


def _crossed(classes: Sequence[Classes], tree: Tree) -> Ints:
    codes = np.zeros(len(tree), np.int64)
    for own in classes:
        further = own.codes(tree)
        codes = np.where((codes < 0) | (further < 0), -1, codes * len(own.names) + further)
    return codes


def _default_state(trees: Sequence[Tree], censoring: Censoring) -> str:
    """Order and generation come last: a branch's place fixes them, so they say little about what it bears."""
    if (own := find_source("state", trees)) and _is_categorical(own, trees):
        return own.name
    for name in ("calibre", "length"):
        if Source(name, True).is_shared(trees):
            return name
    taxa = LABEL if any(tree.frame.phylogram for tree in trees) else None  # only childless branches have one
    columns = [Source(name, False) for name in attribute_names(trees) if name != taxa]
    for source in sorted(columns, key=_unlikeness):
        if source != censoring.source and _is_categorical(source, trees):
            return source.name
    return "generation"


def _unlikeness(source: Source) -> tuple[bool, int]:
    """How little a heading sounds like the kind of the branch itself."""
    words = words_of(source.name)
    ranks = (rank for rank, word in enumerate(_STATE_WORDS) if word in words)
    return bool(_OF_ANOTHER & set(words)), next(ranks, len(_STATE_WORDS))


def _is_categorical(source: Source, trees: Sequence[Tree]) -> bool:
    """Most branches have a value, there are several, and they recur."""
    columns = [own[is_known(own)] for own in source.columns(trees)]
    known, distinct = sum(map(len, columns)), [np.unique(own) for own in columns]
    if 2 * known <= sum(map(len, trees)) or max(map(len, distinct)) > MOST_STATES:
        return False
    count = len(np.unique(np.concatenate([as_text(own) for own in distinct])))
    return source.name.casefold() == "state" or 2 <= count <= min(MOST_STATES, known - 1)
