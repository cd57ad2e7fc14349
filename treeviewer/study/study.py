"""The study: everything that is open, as one immutable value."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from treeviewer.model.edits import links
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.subjects import SubjectTable
from treeviewer.model.tree import Tree
from treeviewer.model.wording import some
from treeviewer.study.entry import UNDRAWN, Entry
from treeviewer.study.figures import SavedFigure, figure_name, pinned, without_bystanders
from treeviewer.study.loading import unique_name
from treeviewer.study.marks import mark_of, mark_with_files
from treeviewer.study.settings import Settings
from treeviewer.study.subjects import Attachment, Subject, attach

Pair = tuple[str | None, str | None]
PART_OF = "now a part of "
LONGEST_GROUP_NAME = 100


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Each change returns a new study that shares the untouched trees. `which` is a tree's key or its name."""

    entries: tuple[Entry, ...] = ()
    """Their keys are unique, and so are their names."""
    table: SubjectTable | None = None
    settings: Settings = field(default_factory=Settings)
    pair: Pair = (None, None)
    """The keys of A and B."""
    view: Mapping[str, Any] = field(default_factory=dict)
    """Whatever a window wants back on reopening, in the types of JSON."""
    other_sources: tuple[Path, ...] = ()
    """Subject tables that were read, and files that failed to give a tree. This is not saved."""
    figures: tuple[SavedFigure, ...] = ()
    """Their names are unique."""
    pseudonymous: bool = False
    """It was made under pseudonyms, so not even the path of its file may be passed on."""

    def __repr__(self) -> str:
        return f"<Study: {len(self.cohort)} of {len(self.entries)} trees in the cohort>"

    def __contains__(self, which: object) -> bool:
        return which in self._index

    def __getitem__(self, which: str) -> Entry:
        if which not in self:
            raise TreeviewerError(f"There is no tree named {which!r}; 'treeviewer info' lists the names.")
        return self._index[which]

    @property
    def cohort(self) -> list[Entry]:
        """What statistics use: the trees that are neither excluded nor derived."""
        return [entry for entry in self.entries if entry.in_cohort]

    @property
    def trees(self) -> list[Tree]:
        """The trees of the cohort."""
        return [entry.tree for entry in self.cohort]

    @property
    def drawn_groups(self) -> dict[str, list[str]]:
        """The keys of each one's trees."""
        groups: dict[str, list[str]] = {}
        for entry in self.entries:
            if entry.drawn_group:
                groups.setdefault(entry.drawn_group, []).append(entry.key)
        return groups

    @property
    def sources(self) -> list[Path]:
        """The files that were read since the study was opened. Nothing may be saved over them."""
        return [*(path for entry in self.entries for path in entry.paths), *self.other_sources]

    @property
    def attachment(self) -> Attachment | None:
        """How the table fits, with the rows and trees that found no partner."""
        return self._attached[0]

    def subject(self, which: str) -> Subject | None:
        return self._attached[1].get(self[which].key)

    def added(self, *trees: Tree, derived: bool = False) -> Self:
        return self.with_entries([Entry.of(tree, derived=derived) for tree in trees])

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        """Each entry takes the place of the one with its key, or goes last. A name that is taken gets a number."""
        listed = {entry.key: entry for entry in self.entries}
        names = {entry.name for entry in self.entries}
        for entry in entries:
            if entry.key in listed:
                names.remove(listed[entry.key].name)
            listed[entry.key] = entry.listed_as(unique_name(entry.name, names)) if entry.name in names else entry
            names.add(listed[entry.key].name)
        return replace(self, entries=tuple(listed.values()))

    def removed(self, *which: str) -> Self:
        """Without these trees. Where one was A or B, the first other tree of the cohort steps in."""
        gone = {self[one].key for one in which}
        rest = replace(self, entries=tuple(entry for entry in self.entries if entry.key not in gone))
        others = (entry.key for entry in rest.cohort if entry.key not in self.pair)
        return rest.with_pair(*(next(others, None) if key in gone else key for key in self.pair))

    def excluded(self, *which: str, reason: str) -> Self:
        if not reason.strip():
            raise TreeviewerError("Give a reason for the exclusion.")
        return self.with_entries(replace(self[one], exclusion=reason.strip()) for one in which)

    def included(self, *which: str) -> Self:
        return self.with_entries(replace(self[one], exclusion=None) for one in which)

    def grouped(self, *which: str, name: str) -> Self:
        """With these trees in a drawn group, as the lasso on the map makes one. A tree is in one at most."""
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_GROUP_NAME:
            raise TreeviewerError(f"Give the group a name, of at most {LONGEST_GROUP_NAME} characters.")
        if name.casefold() == UNDRAWN:
            raise TreeviewerError(f"The trees in no group are called {UNDRAWN!r}; choose another name.")
        name = next((own for own in self.drawn_groups if own.casefold() == name.casefold()), name)
        return self.with_entries(replace(self[one], drawn_group=name) for one in which)

    def ungrouped(self, *which: str) -> Self:
        return self.with_entries(replace(self[one], drawn_group=None) for one in which)

    def edited(self, which: str | Sequence[str], edit: Callable[..., Tree], *arguments: Any, **options: Any) -> Self:
        """After `edit(tree, *arguments, **options)` on one tree, or on each of several."""
        changed = []
        for entry in map(self.__getitem__, [which] if isinstance(which, str) else which):
            tree = edit(entry.tree, *arguments, **options)
            if tree.name != entry.name and tree.name in self:
                raise TreeviewerError(f"Another tree is named {tree.name} already.")
            changed.append(replace(entry, tree=tree))
        return self.with_entries(changed)

    def reverted(self, *which: str) -> Self:
        """With these trees as they were read. What was attached to one is a loose piece again."""
        joined = {PART_OF + self[one].name: f"was attached to {self[one].name}" for one in which}
        loose = (
            replace(entry, exclusion=joined[entry.exclusion]) for entry in self.entries if entry.exclusion in joined
        )
        study = self.with_entries(loose)
        return study.with_entries(replace(study[one], tree=study[one].as_read) for one in which)

    def cut(self, which: str, branch: int) -> Self:
        """Cut a false link. The part beyond is listed last, and excluded so that its subject does not count twice."""
        entry = self[which]
        rest, beyond = links.cut_link(entry.tree, branch)
        piece = Entry.of(
            beyond, known_as=entry.known_as, chief=False, derived=entry.derived, exclusion=f"cut off {entry.name}"
        )
        return self.with_entries([replace(entry, tree=rest), piece])

    def attached(self, which: str, piece: str, branch: int) -> Self:
        """Join a piece to a branch of a tree. The piece stays listed, excluded, so that reverting loses nothing."""
        if self[which] is self[piece]:
            raise TreeviewerError("A tree cannot be attached to itself.")
        joined = self.edited(which, links.attach, self[piece].tree, branch)
        return joined.excluded(piece, reason=PART_OF + self[which].name)

    def chief_of(self, paths: tuple[Path, ...]) -> Entry:
        """The foremost tree that these files gave, and of equals, the one read last; of a collection, its first."""
        own = [entry for entry in reversed(self.entries) if entry.paths == paths]
        own = own[::-1] if own[0].tree.frame.phylogram else own
        return max(own, key=lambda entry: (entry.in_cohort, entry.chief))

    def pieces_of(self, which: str) -> list[Entry]:
        """What could be attached to a tree: the other trees of its file, and what was cut off any of them."""
        own = self[which]
        names = {entry.known_as for entry in self.entries if own.files and _origin(entry) == _origin(own)}
        names.add(own.known_as)
        return [
            entry
            for entry in self.entries
            if entry.known_as in names and entry is not own and entry.exclusion != PART_OF + own.name
        ]

    def with_table(self, table: SubjectTable | None) -> Self:
        return replace(self, table=table)

    def with_settings(self, settings: Settings) -> Self:
        return replace(self, settings=settings)

    def with_pair(self, a: str | None, b: str | None) -> Self:
        """A lone tree is always A."""
        keys = [*dict.fromkeys(self[one].key for one in (a, b) if one is not None), None, None]
        return self._with_same_trees(pair=(keys[0], keys[1]))

    def picked(self, which: str, *, as_b: bool = False) -> Self:
        """With this tree as A or B. Picking the tree on the other side swaps the two."""
        key, own, other = self[which].key, self.pair[as_b], self.pair[not as_b]
        other = own if key == other else other
        return self.with_pair(*((other, key) if as_b else (key, other)))

    def with_view(self, view: Mapping[str, Any]) -> Self:
        """The view is copied through JSON, so what could not be saved fails here and not at saving."""
        return self._with_same_trees(view=json.loads(json.dumps(dict(view), allow_nan=False)))

    def figure(self, name: str) -> SavedFigure:
        for saved in self.figures:
            if saved.name == name:
                return saved
        known = f"it has {some([saved.name for saved in self.figures])}" if self.figures else "it has none"
        raise TreeviewerError(f"The study has no figure named {name!r}; {known}.")

    def with_figure(self, saved: SavedFigure) -> Self:
        """It takes the place of the one with its name, or goes last, and keeps the settings and trees of today."""
        own = replace(saved, name=figure_name(saved.name), recipe=without_bystanders(pinned(self, saved.recipe)))
        return replace(self, figures=tuple(({one.name: one for one in self.figures} | {own.name: own}).values()))

    def without_figure(self, name: str) -> Self:
        gone = self.figure(name)
        return replace(self, figures=tuple(saved for saved in self.figures if saved is not gone))

    def with_figure_renamed(self, name: str, new_name: str) -> Self:
        old, new_name = self.figure(name), figure_name(new_name)
        if any(saved.name == new_name and saved is not old for saved in self.figures):
            raise TreeviewerError(f"Another figure is named {new_name} already.")
        return replace(self, figures=tuple(replace(old, name=new_name) if one is old else one for one in self.figures))

    def check_unchanged(self, mark: str, *paths: str) -> None:
        """Fail unless the trees, the subject table and any further files are those that had this `mark`."""
        if mark_with_files(self.mark, paths) != mark:
            what = "The study, or a file that it is used with, is" if paths else "The study's trees or table are"
            raise TreeviewerError(
                f"{what} not as when this script was written. Save the study as it was then, or delete the call of "
                "check_unchanged to use it as it is now."
            )

    @cached_property
    def mark(self) -> str:
        """A checksum of all that a figure can depend on, but for the settings."""
        return mark_of(self.entries, self.table)

    @cached_property
    def phylogram_kinds(self) -> set[str]:
        return {entry.tree.frame.phylogram for entry in self.entries} - {""}

    def _with_same_trees(self, **changes: Any) -> Self:
        """It keeps what is known of the trees and the table, which among thousands would be felt at each click."""
        study = copy(self)
        vars(study).update(changes)
        return study

    @cached_property
    def _index(self) -> dict[str, Entry]:
        return {entry.name: entry for entry in self.entries} | {entry.key: entry for entry in self.entries}

    @cached_property
    def _attached(self) -> tuple[Attachment | None, dict[str, Subject]]:
        if self.table is None:
            return None, {}
        observed = [entry for entry in self.entries if not entry.derived]
        known = _attach(self.table, tuple(dict.fromkeys(entry.known_as for entry in observed))).subjects
        # A tree that has no row may have been renamed to find one.
        names = {entry.key: entry.known_as if entry.known_as in known else entry.name for entry in observed}
        fit = _attach(self.table, tuple(dict.fromkeys(names.values())))
        return fit, {key: fit.subjects[name] for key, name in names.items() if name in fit.subjects}


def _origin(entry: Entry) -> tuple[object, ...]:
    """Files of one name are told apart by the folders at the start of their trees' names."""
    return entry.files, entry.known_as.rpartition("/")[0]


# Most changes to a study leave its table and names alone.
_attach = lru_cache(4)(attach)
