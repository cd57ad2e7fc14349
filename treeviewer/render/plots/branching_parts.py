"""What the parts of the plots of a branching process stand for, and their branches in a tree."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from treeviewer.model.arrays import Flags
from treeviewer.model.wording import counted
from treeviewer.render.colouring import Legend
from treeviewer.render.theme import class_colour
from treeviewer.study.branching.fit import Branching

MOST_BARS = 18


@dataclass(frozen=True)
class State:
    code: int


@dataclass(frozen=True)
class Descent:
    """The children of one state that parents of another bear."""

    parent: int
    child: int


@dataclass(frozen=True)
class Fork:
    """The parents of one state that have just these children, by state."""

    parent: int
    counts: tuple[int, ...]


@dataclass(frozen=True)
class BroodSize:
    """The parents of one state that have this many children."""

    parent: int
    children: int
    or_more: bool


@dataclass(frozen=True)
class Dependence:
    parent: int
    first: int
    second: int
    together: bool


def state_legend(result: Branching) -> Legend:
    names = result.states.names
    return Legend(result.states.title, names, tuple(map(class_colour, range(len(names)))))


def state_label(result: Branching, part: State) -> str:
    census, code = result.process.census, part.code
    branches = counted(int(census.branches[:, code].sum()), "branch", "branches")
    return f"{result.states.names[code]}: {branches}, {census.censored[:, code].sum():,} of them censored"


def descent_label(result: Branching, part: Descent) -> str:
    names, cell, parents = result.states.names, (part.parent, part.child), round(result.process.parents[part.parent])
    interval = f"95% interval {result.growth.low[cell]:.2f} to {result.growth.high[cell]:.2f}"
    mean = f"{result.mean_matrix[cell]:.2f} children a parent ({interval}), from {counted(parents, 'parent')}"
    return f"{names[part.parent]} → {names[part.child]}\n{mean if parents else 'Unknown: no parent was counted'}"


class Finder:
    """In one tree. As in the fit, a parent counts unless it is censored, or it or a child has no state."""

    def __init__(self, result: Branching, place: int) -> None:
        states, parents = result.states, result.trees[place].parents
        codes, censored, state_count = states.codes[place], states.censored[place], len(states.names)
        self._parents, self._codes = parents, codes
        cells = (parents * (state_count + 1) + codes + 1)[parents >= 0]
        counts = np.bincount(cells, minlength=len(codes) * (state_count + 1)).reshape(len(codes), -1)
        self._counts = counts[:, 1:]
        self._as_parent = np.where(censored | (counts[:, 0] > 0), -1, codes)

    def branches(self, part: Hashable) -> Flags | None:
        match part:
            case State(code):
                return np.asarray(self._codes == code)
            case Descent(parent, child):
                return self._children(self._as_parent == parent) & (self._codes == child)
            case Fork(parent, counts):
                bearers = (self._as_parent == parent) & (self._counts == counts).all(axis=1)
                return np.asarray(bearers | self._children(bearers))
            case BroodSize(parent, children, or_more):
                totals = self._counts.sum(axis=1)
                return np.asarray((self._as_parent == parent) & (totals >= children if or_more else totals == children))
            case Dependence(parent, first, second, together):
                kinds = (self._counts[:, [first, second]] > 0).sum(axis=1)
                bearers = (self._as_parent == parent) & (kinds == 1 + together)
                return self._children(bearers) & np.isin(self._codes, (first, second))
        return None

    def parts(self, branch: int) -> list[Hashable]:
        """Its state, the way in which it arose, and the fork that it bears."""
        code, above = int(self._codes[branch]), self._parents[branch]
        parts: list[Hashable] = [State(code)] if code >= 0 else []
        if above >= 0 and self._as_parent[above] >= 0:
            parent = int(self._codes[above])
            parts.append(Descent(parent, code))
            for other, count in enumerate(self._counts[above].tolist()):
                parts += [Dependence(parent, *ends, count > 0) for ends in ((code, other), (other, code))]
        if self._as_parent[branch] >= 0:
            counts = tuple(self._counts[branch].tolist())
            parts += [Fork(code, counts), BroodSize(code, sum(counts), False)]
            parts += [BroodSize(code, least, True) for least in range(min(sum(counts), MOST_BARS) + 1)]
        return parts

    def _children(self, bearers: Flags) -> Flags:
        return np.append(bearers, False)[self._parents]
