"""Who is in a cohort, and what the subject table says of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treeviewer.formats.tables.numbers import is_number
from treeviewer.model.arrays import Floats
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.wording import listed, natural_key, some
from treeviewer.study.entry import UNDRAWN, Entry
from treeviewer.study.subjects import Subject, Value, odd_one, spelled_alike

DRAWN = "drawn group"
"""The column of the groups that were drawn on the map."""
_MOST_CODES = 5
_MOST_ALTERNATIVES = 5


@dataclass(frozen=True, eq=False, repr=False)
class Members:
    entries: tuple[Entry, ...]
    subjects: tuple[Subject | None, ...]
    left_out: tuple[tuple[str, str], ...]
    """A tree's name, and why."""
    group_column: str | None

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @cached_property
    def persons(self) -> list[str]:
        """A tree with no row in the subject table is a person of its own."""
        return [own.person if own else entry.key for entry, own in zip(self.entries, self.subjects, strict=True)]

    @property
    def weights(self) -> Floats:
        """Each person's trees weigh 1 together."""
        trees_of = Counter(self.persons)
        return 1 / np.array([trees_of[person] for person in self.persons])

    @cached_property
    def columns(self) -> dict[str, list[Value]]:
        """By heading, each tree's value or None. Text that differs only in letter case is spelled alike."""
        headings = dict.fromkeys(heading for own in self.subjects if own for heading in own.covariates)
        columns = {
            heading: spelled_alike(own.covariates[heading] if own else None for own in self.subjects)
            for heading in headings
        }
        if self.group_column:
            columns[self.group_column] = [own.group if own else None for own in self.subjects]
        if any(entry.drawn_group for entry in self.entries):
            columns[DRAWN] = [entry.drawn_group or UNDRAWN for entry in self.entries]
        return columns

    def heading(self, name: str) -> str:
        """The column that is called so in any letter case."""
        for heading in sorted(self.columns, key=lambda heading: heading != name):
            if heading.casefold() == name.casefold():
                return heading
        known = f"choose from {listed(list(self.columns), 'or')}" if self.columns else "attach a subject table"
        raise TreeviewerError(f"There is no column {name!r}; {known}.")

    def is_numeric(self, heading: str) -> bool:
        return {type(value) for value in self.columns[heading]} - {type(None)} in ({int}, {float}, {int, float})

    def classes(self, heading: str) -> list[str | None]:
        """Each tree's value as text, or None."""
        return [None if value is None else level_name(value) for value in self.columns[heading]]

    def levels(self, heading: str) -> dict[str, list[int]]:
        """The places of the trees that have each value, in natural order."""
        places = defaultdict(list)
        for place, level in enumerate(self.classes(heading)):
            if level is not None:
                places[level].append(place)
        return {level: places[level] for level in sorted(places, key=natural_key)}

    def level(self, heading: str, value: object) -> str:
        """The one of `levels` that is called so in any letter case."""
        name, levels = level_name(value), list(self.levels(heading))
        for level in sorted(levels, key=lambda level: level != name):
            if level.casefold() == name.casefold():
                return level
        choices = listed(levels, "or") if len(levels) <= _MOST_ALTERNATIVES else some(levels)
        raise TreeviewerError(f"No tree that counts has the {heading} {name!r}; choose from {choices}.")

    def shares(self, by: str | None = None) -> str:
        """Such as " (control 6, COPD 5)" or " (stage 1: 6, stage 2: 5)"; empty without groups."""
        by = by or self.group_column
        if not (by and by in self.columns and (levels := self.levels(by))):
            return ""
        coded = any(map(is_number, levels))
        counts = [f"{f'{by} {level}:' if coded else level} {self._counted(own)}" for level, own in levels.items()]
        if unknown := [place for place, value in enumerate(self.columns[by]) if value is None]:
            counts.append(f"no {by} {self._counted(unknown)}")
        return f" ({', '.join(counts)})"

    def _check_measurements(self, heading: str) -> None:
        """One mistyped height must not make a class of each of the others. A few codes beside a word are classes."""
        values = self.columns.get(heading, [])
        if heading == self.group_column or not (odd := odd_one(values)):
            return
        numbers = {value for value in values if isinstance(value, str) and is_number(value)}
        if len(numbers) > _MOST_CODES or not all(map(str.isdecimal, numbers)):
            name = next(name for name, value in zip(self.names, values, strict=True) if str(value).startswith(odd))
            raise TreeviewerError(
                f"The subject table gives the {heading} of {name} as {odd!r}, which is not a number like the others; "
                "correct or empty that cell."
            )

    def _counted(self, places: Sequence[int]) -> str:
        persons = self.persons
        count = len({persons[place] for place in places})
        return f"{count:,}" + f" with {len(places):,} trees" * (count < len(places))


def level_name(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
