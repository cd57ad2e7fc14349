"""The fitted process: an initial distribution, and a generation distribution for each parent state."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.engine.branching.choosing import Choice, choose_law
from treeviewer.engine.branching.laws import Law
from treeviewer.engine.branching.process_counts import Census, take_census
from treeviewer.engine.branching.states import States
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, part_of, unwatched
from treeviewer.model.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Process:
    states: States
    census: Census
    model: str
    choices: tuple[Choice | None, ...]
    """For each parent state, the laws that were compared; None if none of its branches counts as a parent."""

    def __repr__(self) -> str:
        return f"<Process with the states {', '.join(self.names)}>"

    @property
    def names(self) -> tuple[str, ...]:
        return self.states.names

    @property
    def laws(self) -> tuple[Law | None, ...]:
        return tuple(choice.best.law if choice else None for choice in self.choices)

    @property
    def initial(self) -> Floats:
        """(K,) The shares of the states at the root or, if no branch there has one, among all branches."""
        counts = (self.census.roots if self.census.roots.any() else self.census.branches).sum(axis=0)
        return np.asarray(counts / counts.sum())

    @cached_property
    def parents(self) -> Floats:
        """(K,) How many broods were counted."""
        return np.asarray(self.census.parents.sum(axis=0))

    @cached_property
    def mean_matrix(self) -> Floats:
        """(K, K) Children counted over parents counted. Rows are parent states; one without parents is zero."""
        return np.asarray(self.census.children.sum(axis=0) / np.maximum(self.parents, 1)[:, None])

    @property
    def parameter_count(self) -> int:
        return len(self.names) - 1 + sum(choice.best.parameter_count for choice in self.choices if choice)

    def log_likelihood(self, trees: Sequence[Tree] | None = None) -> float:
        """Of the broods of these trees, or of its own, given their parents' states.

        The roots' states are not scored, nor are the broods that involve a state that it never saw or has no law for.
        """
        census = self.census if trees is None else take_census(trees, self.states.applied_to(trees))
        pairs = [(law, own) for law, own in zip(self.laws, census.broods, strict=True) if law and len(own.counts)]
        if not pairs:
            raise TreeviewerError(f"No branch of these trees is a parent in a fitted state. {self.states.sentence}")
        return sum(float(own.weights @ law.log_probabilities(own.counts)) for law, own in pairs)


def fit_process(
    trees: Sequence[Tree], states: States, *, model: str = "auto", progress: Progress = unwatched
) -> Process:
    """`states` are those of these trees, and `model` is one of `choosing.MODELS`."""
    if [len(tree) for tree in trees] != [len(codes) for codes in states.codes]:
        raise TreeviewerError("The states are those of other trees; use states.applied_to(trees).")
    census = take_census(trees, states)
    if not census.parents.any():
        raise TreeviewerError(
            "No branch can be counted as a parent, since each is censored or it or a child has no state; "
            "censor fewer, or choose other states."
        )
    most = max(int(own.counts.sum(axis=1).max(initial=0)) for own in census.broods)
    choices = tuple(
        choose_law(own, model=model, most_children=most, progress=part_of(progress, state, len(states.names)))
        if len(own.counts)
        else None
        for state, own in enumerate(census.broods)
    )
    return Process(states, census, model, choices)
