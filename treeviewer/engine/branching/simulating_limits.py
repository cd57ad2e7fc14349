"""How the real trees were observed, so that simulated ones begin and are cut off alike.

Observation ends at some level: of calibre, of cycle or of depth. A simulated branch takes its level from a real branch
of its state whose parent had its parent's level, and is censored as often as the real ones of that state and level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from treeviewer.engine.branching.censoring import Censoring
from treeviewer.engine.branching.states import States
from treeviewer.engine.branching.states_values import is_text
from treeviewer.model.arrays import Flags, Floats, Ints
from treeviewer.model.topology import concatenated_ranges, offsets_of, renumbered, sum_above
from treeviewer.model.tree import Tree

CLASSES_WITHIN_THE_LIMIT = 8
_MOST_SEASONS = 200


class Outline(NamedTuple):
    """A tree as the model sees it."""

    parents: Ints
    codes: Ints
    censored: Flags


def seen_part(tree: Tree, codes: Ints, censored: Flags) -> tuple[Outline, Ints]:
    """Without what lies below a censored branch, which no simulated tree has; and the branches that are kept."""
    kept = np.flatnonzero(sum_above(tree.parents, censored.astype(np.int64)) == censored)
    return Outline(renumbered(tree.parents, kept), codes[kept], censored[kept]), kept


def depths_of(parents: Ints) -> Ints:
    """1 for a root branch."""
    return sum_above(parents, np.ones(len(parents), np.int64))


def limit_kind(censoring: Censoring) -> Literal["none", "size", "season", "depth"]:
    """What observation ends at. Of flags, all that is known is how deep they lie."""
    if censoring.kind in ("under", "tips under"):
        return "size"
    return "season" if censoring.kind == "last" else "none" if censoring.kind == "none" else "depth"


def observed(trees: Sequence[Tree], states: States) -> tuple[list[Outline], "Observation"]:
    """The real trees within the limit of observation, and that limit as a simulation can follow it."""
    parts = [seen_part(*own) for own in zip(trees, states.codes, states.censored, strict=True)]
    outlines, kept = [outline for outline, _ in parts], [own for _, own in parts]
    levels, timed = _levels(trees, kept, states.censoring), limit_kind(states.censoring) != "size"
    return outlines, Observation.of(outlines, levels, len(states.names), timed=timed)


def _levels(trees: Sequence[Tree], kept: Sequence[Ints], censoring: Censoring) -> Ints:
    """For the kept branches of all the trees."""
    kind, source = limit_kind(censoring), censoring.source
    if kind == "depth":
        return np.concatenate([depths_of(tree.parents)[own] for tree, own in zip(trees, kept, strict=True)])
    if kind == "none" or source is None:
        return np.zeros(sum(map(len, kept)), np.int64)
    columns = zip((source.values(tree) for tree in trees), kept, strict=True)
    values = np.concatenate(
        [np.full(len(at), np.nan) if own is None or is_text(own) else own[at] for own, at in columns]
    )
    within = values[values >= censoring.limit] if kind == "size" else np.unique(values[values < censoring.limit])
    count = CLASSES_WITHIN_THE_LIMIT if kind == "size" else min(len(within), _MOST_SEASONS)
    cuts = np.sort(within)[np.arange(count) * len(within) // count] if len(within) else within
    # NaN sorts after infinity, so the branches without a value have a level of their own.
    return np.searchsorted(np.unique([*cuts, censoring.limit, np.inf]), values, "right")


@dataclass(frozen=True, eq=False)
class Observation:
    root_counts: Ints
    """(trees,) How many root branches each real tree has."""
    root_codes: Ints
    root_levels: Ints
    chances: Floats
    """(levels, K) Of being censored."""
    steps: Ints
    """The levels of the real children, sorted by their parent's level and then their state."""
    runs: Ints
    """(levels, K, 2) Where the steps to draw from start, and how many they are."""

    @classmethod
    def of(cls, outlines: Sequence[Outline], level: Ints, state_count: int, *, timed: bool) -> Self:
        """`level` is for the branches of all the trees. A branch without a state (-1) is passed over.

        Where no real parent of some level bore some state, a `timed` level moves on as for the other states. Any other
        follows the nearest level that did bear it, since a state such as "thick" may rule out some levels.
        """
        sizes = np.array([len(own.parents) for own in outlines])
        above, code, ended = map(np.concatenate, zip(*outlines, strict=True))
        starts = offsets_of(sizes)
        above = np.where(above < 0, -1, above + np.repeat(starts[:-1], sizes))
        known, shape = code >= 0, (level.max() + 1, state_count)
        # A tree starts at its topmost branches that have a state.
        roots = known & (sum_above(above, known.astype(np.int64)) == 1)

        def tally(levels: Ints, chosen: Flags) -> Ints:
            return np.bincount(levels[chosen] * state_count + code[chosen], minlength=np.prod(shape)).reshape(shape)

        seen, cut = tally(level, known), tally(level, known & ended)
        any_state = cut.sum(axis=1, keepdims=True) / seen.sum(axis=1, keepdims=True).clip(1)
        chances = np.where(seen > 0, cut / seen.clip(1), any_state)

        children = known & (above >= 0)
        steps = level[children][np.lexsort((code[children], level[above][children]))]
        counts = tally(level[above], children)
        firsts = offsets_of(counts.ravel())[:-1].reshape(shape)
        runs, unseen = np.stack([firsts, counts], axis=-1), counts[..., None] == 0
        if timed:
            runs = np.where(unseen, np.stack([firsts[:, :1], counts.sum(axis=1, keepdims=True)], axis=-1), runs)
        else:
            ranks = np.arange(len(counts))
            distances = np.abs(ranks[:, None] - ranks) + len(ranks) * unseen.transpose(1, 2, 0)
            runs = runs[distances.argmin(axis=2).T, np.arange(state_count)]
        root_counts = np.add.reduceat(roots.astype(np.int64), starts[:-1])
        return cls(root_counts[root_counts > 0], code[roots], level[roots], chances, steps, runs)

    def roots(self, count: int) -> tuple[Ints, Ints, Ints]:
        """The tree, state and level of the first branches of so many trees, which start as the real ones, in turn."""
        models = np.arange(count) * len(self.root_counts) // count
        own = concatenated_ranges(offsets_of(self.root_counts)[models], self.root_counts[models])
        return np.repeat(np.arange(count), self.root_counts[models]), self.root_codes[own], self.root_levels[own]

    def censors(self, codes: Ints, levels: Ints, random: np.random.Generator) -> Flags:
        return random.random(len(codes)) < self.chances[levels, codes]

    def next_levels(self, above: Ints, codes: Ints, random: np.random.Generator) -> Ints:
        """For children of these states under parents of these levels. Past the last real step, the level stays."""
        firsts, counts = self.runs[above, codes].T
        drawn = firsts + (random.random(len(codes)) * counts).astype(np.int64)
        return np.where(counts > 0, self.steps.take(drawn, mode="clip"), above) if len(self.steps) else above
