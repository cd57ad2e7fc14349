"""The homogeneous zones of a tree, a group or a cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

from treeviewer.engine.branching.states import States
from treeviewer.engine.branching.zones.results import Zoning
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.compiling import compile_kernels
from treeviewer.study.branching import zones_tables, zones_words
from treeviewer.study.branching.fit import stored_trees, with_states
from treeviewer.study.cohort import Cohort, Trees

ZONE, ZONE_TYPE = "zone", "zone_type"
"""The attributes of a painted tree."""


@dataclass(frozen=True, eq=False, repr=False)
class Zones:
    """Zones and types are numbered from 1 in words, tables and painted trees, and from 0 in `found`."""

    cohort: Cohort
    states: States
    found: Zoning

    def __repr__(self) -> str:
        return f"<Zones: {self.sentence}>"

    @property
    def trees(self) -> list[Tree]:
        return stored_trees(self.cohort)

    @property
    def synthetic(self) -> bool:
        return self.cohort.synthetic

    @property
    def type_names(self) -> list[str]:
        return zones_words.type_names(self.found, self.states.names)

    @property
    def sentence(self) -> str:
        return self.sentence_of(0) if len(self.cohort) == 1 else zones_words.of_cohort(self.cohort, self.found)

    def sentence_of(self, place: int) -> str:
        return zones_words.of_tree(self.cohort.names[place], self.found.trees[place])

    @property
    def meaning(self) -> str:
        """What was taken for a zone."""
        return zones_words.meaning(self.found)

    @property
    def account(self) -> str:
        parts = [self.cohort.account(), self.states.sentence, *zones_words.remarks(self.found, self.states)]
        return " ".join(parts) + " The data are synthetic." * self.synthetic

    @property
    def method(self) -> str:
        return zones_words.method(self.found, self.states)

    def painted(self, place: int = 0) -> Tree:
        """That tree, with each branch's zone and the type of it as attributes."""
        tree, own = self.trees[place], self.found.trees[place]
        return replace(tree, attributes={**tree.attributes, ZONE: own.zones + 1, ZONE_TYPE: own.types[own.zones] + 1})

    def rows(self, table: str = "zones") -> list[list[object]]:
        """Headings, then a row for each of the "zones", the "branches" or the "trees"."""
        if table not in zones_tables.TABLES:
            raise TreeviewerError(f"There is no table {table!r}; choose zones, branches or trees.")
        headings, *rows = zones_tables.TABLES[table](self)
        return [headings + ["synthetic"] * self.synthetic, *(row + ["yes"] * self.synthetic for row in rows)]

    def record(self) -> dict[str, object]:
        """Everything, for JSON."""
        words = {name: getattr(self, name) for name in ("sentence", "meaning", "account", "method", "synthetic")}
        return zones_tables.record(self) | words


def zones_of(
    trees: Tree | Trees,
    state: str | Sequence[str] | States | None = None,
    *,
    censor: str | float | None = None,
    group: object = None,
    by: str | None = None,
    judge: str = "auto",
    strictness: float = 1.0,
    draws: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Zones:
    """Cut the stored trees into zones, and group the zones of all into types.

    `state`, `censor`, `group` and `by` are as in `branching_of`. A censored branch keeps its state, so `censor` only
    moves the limits of automatic classes. The other options are those of `find_zones`.
    """
    cohort, states = with_states(trees, state, censor, group, by)
    if any(own.missing >= 0 for own in states.classes):
        cohort, states = with_states(cohort, _without_missing(states))
    compile_kernels(progress, "engine.branching.zones")
    from treeviewer.engine.branching.zones.finding import find_zones  # it loads numba

    parents, count = [tree.parents for tree in stored_trees(cohort)], len(states.names)
    found = find_zones(
        parents, states.codes, count, judge=judge, strictness=strictness, draws=draws, seed=seed, progress=progress
    )
    return Zones(cohort, states, found)


def _without_missing(states: States) -> States:
    """To a process, a branch without a value is still a child. Here, a gap in the data must not become a zone."""
    known = [[place != own.missing for place in range(len(own.names))] for own in states.classes]
    classes = tuple(
        replace(own, names=own.names[:-1], description=own.description.rpartition(" (and ")[0], missing=-1)
        if own.missing >= 0
        else own
        for own in states.classes
    )
    return replace(states, names=tuple(compress(states.names, map(all, product(*known)))), classes=classes)
