"""Two trees cut wherever either has a vertex on a matched run, so that their pieces match one to one."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treeviewer.engine.spaces.elastic.masses import Masses, masses_of
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.curves import Stations
from treeviewer.model.editing import cut_at
from treeviewer.model.topology import concatenated_ranges, nearest_marked, offsets_of
from treeviewer.model.tree import Tree
from treeviewer.runtime.jit import kernel

_SAME_SHARE = 1e-9


@kernel
def on_paths(parents: Ints, tops: Ints, bottoms: Ints) -> Flags:
    """Which items lie on the way down from one of `tops` to its bottom. Parents come before their children."""
    lying = np.zeros(len(parents), np.bool_)
    for path in range(len(tops)):
        item = bottoms[path]
        while item >= tops[path]:
            lying[item], item = True, parents[item]
    return lying


class OnRuns(NamedTuple):
    """The branches of one tree that lie on matched runs."""

    branches: Ints
    runs: Ints
    shares: Floats
    """(branches, 2) Of its run's mass, before each one's start and before its end."""


@dataclass(frozen=True, eq=False)
class Party:
    """One tree's part in a matching of runs."""

    firsts: Ints
    lasts: Ints
    """The first and the last branch of each matched run."""
    vectors: Floats
    """Those at which the runs count."""
    times: Floats
    """For each branch, when it has collapsed if it is A's, or when it starts to grow if it is B's."""

    def on_runs(self, tree: Tree, masses: Masses) -> OnRuns:
        branches, run_at = np.flatnonzero(on_paths(tree.parents, self.firsts, self.lasts)), np.full(len(tree), -1)
        run_at[self.firsts] = np.arange(len(self.firsts))
        runs = run_at[nearest_marked(tree.parents, run_at >= 0)[branches]]
        start, end = masses.starts[self.firsts[runs], None], masses.ends[self.lasts[runs], None]
        places = np.column_stack([masses.starts[branches], masses.ends[branches]])
        return OnRuns(branches, runs, (places - start) / (end - start).clip(1e-300))

    def locate(self, masses: Masses, runs: Ints, shares: Floats) -> Stations:
        """The places (k, c) that lie these shares of the mass along k runs."""
        first, last = self.firsts[runs], self.lasts[runs]
        return masses.locate(first, last, (1 - shares) * masses.starts[first, None] + shares * masses.ends[last, None])


class Cut(NamedTuple):
    tree: Tree
    stations: Stations
    """Where its points lie on the whole tree."""
    origins: Ints
    """The branch that each piece is of."""
    matched: Ints
    """The matched pieces, in the same order for both trees."""


class Pieces(NamedTuple):
    a: Cut
    b: Cut
    runs: Ints
    shares: Floats
    """For each matched pair of pieces, its run and its share of that run's mass."""


def pieces_of(trees: tuple[Tree, Tree], parties: tuple[Party, Party], lying: tuple[OnRuns, OnRuns]) -> Pieces:
    """The cut trees have the radii at which they count."""
    # One scale holds all the runs, run k from 2k to 2k + 1, and has a mark for every vertex of either tree.
    spans = [2 * own.runs[:, None] + own.shares for own in lying]
    marks = np.sort(np.concatenate(spans), axis=None)
    marks = marks[np.diff(marks, prepend=-1) > _SAME_SHARE]
    runs = ((marks + 0.5) // 2).astype(np.int64)
    cuts = []
    for tree, party, own, span in zip(trees, parties, lying, spans, strict=True):
        masses = masses_of(tree)
        starts, stops = (np.searchsorted(marks, span, side="right") - 1).T
        counts = np.ones(len(tree), np.int64)
        counts[own.branches] = np.maximum(stops - starts, 1)
        inner = concatenated_ranges(starts + 1, counts[own.branches] - 1)
        places = party.locate(masses, runs[inner], (marks - 2 * runs)[inner, None])
        matched = concatenated_ranges(offsets_of(counts)[own.branches], stops - starts)
        order = np.argsort(concatenated_ranges(starts, stops - starts))
        cut = cut_at(replace(tree, radii=masses.radii), places)
        cuts.append(Cut(*cut, np.repeat(np.arange(len(tree)), counts), matched[order]))
    within = np.diff(runs) == 0
    return Pieces(cuts[0], cuts[1], runs[:-1][within], np.diff(marks)[within])
