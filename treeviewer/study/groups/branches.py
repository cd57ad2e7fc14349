"""The branches that differ: named, painted on the mean, and as a table."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treeviewer.engine.statistics.inference.branches import CALIBRE, LENGTH, MEASURES, PRESENCE, BranchTests
from treeviewer.formats.tables.writing import column_rows
from treeviewer.model.arrays import Column, Flags, Floats
from treeviewer.model.topology import Ancestry, nearest_marked
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed
from treeviewer.study.groups.effects import ALPHA, WORDS, percent
from treeviewer.study.groups.question import Question

DIFFERS = "differs"
"""The attribute that says in words how a branch differs, and is empty where it does not."""
_UNDILUTED = 0.8
_NAMING = ("lobe", "segment", "label", "name")  # the coarsest first


@dataclass(frozen=True, eq=False)
class BranchMap:
    """Arrays are (measures, branches of the mean), in the order of `MEASURES`, and NaN where nothing was tested."""

    question: Question
    mean: Tree
    tests: BranchTests
    at_one_size: BranchTests | None

    @cached_property
    def p(self) -> Floats:
        """Corrected for the number of branches and measures."""
        return self._evidence(self.tests.each.p)

    @property
    def metric(self) -> str:
        """That of the mean, and of the trees' matchings to it."""
        return self.question.cohort.with_curves.settings.metric

    @property
    def flagged(self) -> Flags:
        return self.p <= ALPHA

    @cached_property
    def effects(self) -> Floats:
        """As `effects.percent` gives them."""
        return np.array([percent(self.question, *own) for own in enumerate(self.tests.each.slopes)])

    @property
    def measures(self) -> list[int]:
        """Those that could be tested, calibre first."""
        return [measure for measure in (CALIBRE, LENGTH, PRESENCE) if np.isfinite(self.effects[measure]).any()]

    @cached_property
    def remaining(self) -> Flags:
        """Flagged, and again with the trees at one size, in the same direction."""
        if self.at_one_size is None:
            return self.flagged
        alike = (self.at_one_size.each.slopes * self.tests.each.slopes).sum(axis=2) > 0
        return self.flagged & (self.at_one_size.each.p <= ALPHA) & alike

    @cached_property
    def subtrees(self) -> list[tuple[int, int]]:
        """(measure, top branch) of those that differ as a whole, no two of a measure overlapping.

        The clearest is taken first, and widened for as long as that hardly dilutes its effect.
        """
        ancestry, tests, found = Ancestry(self.mean.parents), self.tests.subtrees, []
        every = np.arange(len(self.mean))
        for measure, slopes in enumerate(np.nan_to_num(tests.slopes)):
            left = self._evidence(tests.p[measure]) <= ALPHA
            while left.any():
                clearest = np.array([np.where(left, tests.statistics[measure], -1).argmax()])
                strong = slopes @ slopes[clearest[0]] >= _UNDILUTED * (slopes[clearest] ** 2).sum()
                top = np.flatnonzero(left & strong & ancestry.contains(every, clearest))[:1]
                found.append((measure, int(top[0])))
                left &= ~ancestry.contains(top, every) & ~ancestry.contains(every, top)
        return found

    @cached_property
    def tree(self) -> Tree:
        """The mean, with `DIFFERS` and each measure's effect and corrected p as attributes of its branches."""
        painted: dict[str, Column] = {DIFFERS: np.array([self.verdict(branch) for branch in range(len(self.mean))])}
        for measure, name in enumerate(MEASURES):
            for heading, values in ((effect_heading(measure), self.effects), (f"{name} p", self.p)):
                if not np.isnan(values[measure]).all():
                    painted[heading] = values[measure]
        name = f"Differences by {self.question.column}"
        return replace(self.mean, attributes={**self.mean.attributes, **painted}, name=name)

    def verdict(self, branch: int) -> str:
        measures = np.flatnonzero(self.p[:, branch] <= ALPHA).tolist()
        if len(self.question.groups) > 2:
            return listed([MEASURES[measure] for measure in measures])
        return listed([WORDS[measure][bool(self.effects[measure, branch] > 0)] for measure in measures])

    def name(self, branch: int) -> str:
        """Its own name if it has one, and else its number, with the finest named part that it lies in."""
        for names in reversed(self._names):
            if own := str(names[branch]):
                above = self.mean.parents[branch]
                return own if above < 0 or names[above] != own else f"branch {branch} in {own}"
        return f"branch {branch}"

    def whereabouts(self, branches: Flags) -> str:
        """Such as "all in LLL", or nothing if the trees have no names."""
        parts = Counter(self._names[0][branches].tolist()) if self._names else Counter()
        named = [(name, count) for name, count in parts.most_common() if name]
        if len(named) == len(parts) == 1:
            return f"{'all ' * (named[0][1] > 1)}in {named[0][0]}"
        shown = [f"{count:,} in {name}" for name, count in named[:3]]
        rest = int(branches.sum()) - sum(count for _, count in named[:3])
        return listed([*shown, *[f"{rest:,} elsewhere"] * (rest > 0)]) if shown else ""

    def rows(self) -> list[list[object]]:
        """The headings, and a row for each branch of the mean."""
        columns: dict[str, Column] = {
            "branch": np.arange(len(self.mean)),
            "parent": self.mean.parents,
            "name": np.array([self.name(branch) for branch in range(len(self.mean))]),
            "generation": self.mean.generations,
            DIFFERS: self.tree.attributes[DIFFERS],
        }
        for measure, name in enumerate(MEASURES):
            columns[f"{name} n"] = self.tests.counts[measure]
            columns[effect_heading(measure)] = self.effects[measure]
            columns[f"{name} p"] = self.p[measure]
            if self.at_one_size:
                columns[f"{name} p at one size"] = self._evidence(self.at_one_size.each.p[measure])
            columns[f"subtree {effect_heading(measure)}"] = percent(
                self.question, measure, self.tests.subtrees.slopes[measure]
            )
            columns[f"subtree {name} p"] = self._evidence(self.tests.subtrees.p[measure])
        columns["metric"] = np.full(len(self.mean), self.metric)
        if self.mean.synthetic:
            columns["synthetic"] = np.ones(len(self.mean), bool)
        return column_rows(columns)

    def _evidence(self, p: Floats) -> Floats:
        return np.full_like(p, np.nan) if self.question.circular else p

    @cached_property
    def _names(self) -> list[Column]:
        """For each attribute of names, that of each branch or of the nearest one above it that has any."""
        text = {heading.casefold(): own for heading, own in self.mean.attributes.items() if own.dtype.kind == "U"}
        chosen = [text[heading] for heading in _NAMING if heading in text]
        return [np.append(own, "")[nearest_marked(self.mean.parents, own != "")] for own in chosen]


def effect_heading(measure: int) -> str:
    return f"{MEASURES[measure]} change ({'points' if measure == PRESENCE else '%'})"
