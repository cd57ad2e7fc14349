"""Which kind of table a sheet is, and what to ask where that is unclear."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from treeviewer.formats.limits import check_count
from treeviewer.formats.tables.columns import UnclearColumns
from treeviewer.formats.tables.headings import known_headings, understood
from treeviewer.formats.tables.parentage import keys_of, means_no_parent
from treeviewer.formats.tables.roles import Roles, roles_in
from treeviewer.formats.tables.sheets import Worksheet, read_sheets
from treeviewer.formats.tables.tidying import tidied
from treeviewer.model.wording import listed

_PREVIEW_ROWS = 5
_OF_PEOPLE = ("age", "sex", "gender", "group", "diagnosis", "bmi", "smoker")
_NODE_ROLES = ("id", "parent", "x", "y", "z", "radius", "diameter", "tree")


class Table(NamedTuple):
    sheet: Worksheet
    roles: Roles

    @property
    def has_points(self) -> bool:
        return bool(self.roles.axes("position"))

    @property
    def is_tree(self) -> bool:
        return self.roles.has_branches or (self.has_points and self.roles.has("parent"))

    @property
    def is_units(self) -> bool:
        """Its rows name their parents, or are links, and have no place."""
        if self.is_tree or self.is_unclear or self.has_points:
            return False
        return self.is_edges or (self.roles.has("id", "parent") and not self._is_of_subjects)

    @property
    def _is_of_subjects(self) -> bool:
        """A subject's "parent" is an answer such as yes or 1, an id from elsewhere, or one of two in a pedigree."""
        words = {understood(heading).word for heading in self.sheet.headings}
        if all(any(word.startswith(parent) for word in words) for parent in ("mother", "father")):
            return True
        ids, parents = keys_of(*(self.sheet.column(self.roles.headings[role]) for role in ("id", "parent")))
        is_known = np.fromiter(map(set(ids.tolist()).__contains__, parents.tolist()), bool, len(ids))
        links, roots = (is_known & (parents != ids)).sum(), (~is_known & means_no_parent(parents)).sum()
        are_flags = set(parents.tolist()) <= {0, 1}
        is_plain = understood(self.roles.headings["parent"]).ranks.get("parent", 0) == 0
        if is_plain and words.isdisjoint(_OF_PEOPLE):
            return bool((not links and len(ids) > 1) or (are_flags and roots > 1))
        return bool(2 * links < len(ids) or are_flags or not (is_plain or roots))

    @property
    def is_nodes(self) -> bool:
        return self.has_points and self.roles.has("id") and not self.is_tree

    @property
    def is_edges(self) -> bool:
        return self.roles.has("from", "to") and not self.is_tree

    @property
    def is_unclear(self) -> bool:
        known = self.roles.doubts.keys() | self.roles.headings.keys()
        return bool(self.roles.doubts) and (
            self.is_tree or {"parent", "x", "y"} <= known or {"parent", "position"} <= known
        )


def tidy_sheets(path: Path, *, glance: bool = False) -> list[Worksheet]:
    sheets = [tidied(sheet) for sheet in read_sheets(path, known_headings, glance=glance)]
    check_count(sum(len(sheet.rows) for sheet in sheets), "rows")
    return sheets


def tables_in(sheets: list[Worksheet], answers: Mapping[str, str]) -> list[Table]:
    tables = [Table(sheet, roles_in(sheet, answers)) for sheet in sheets if len(sheet.rows)]
    for table in tables:
        # Edges that come with the place of their lower end are nodes with parents.
        if table.is_edges and table.has_points:
            headings = table.roles.headings
            headings["parent"], headings["id"] = headings.pop("from"), headings.pop("to")
    return tables


def is_meant_as_tree(table: Table) -> bool:
    sheet, roles = table
    if roles.trees and roles.axes("end") and not table.is_tree:
        return False  # measurements of branches, such as our own
    if table.is_edges:
        starts, ends = keys_of(*(sheet.column(roles.headings[role]) for role in ("from", "to")))
        return not set(starts.tolist()).isdisjoint(set(ends.tolist()) - {"", -1})
    return table.is_tree or table.is_unclear or table.is_units or roles.has("start_x", "end_x")


def question_about(table: Table, path: Path) -> UnclearColumns:
    sheet, roles = table
    guess = {role: heading for role, heading in (roles.headings | roles.doubts).items() if heading}
    answers = " ".join(f'--column "{role}={heading or "HEADING"}"' for role, heading in roles.doubts.items())
    cause = (
        f"it is unclear which of its columns {'is' if len(roles.doubts) == 1 else 'are'} {listed(list(roles.doubts))}; "
        f"say so with --column ROLE=HEADING, perhaps {' '.join(answers.split())}."
    )
    if roles.has("id", "parent") and "x" in roles.doubts and not table.has_points:
        cause += ' If it has no coordinates, give --column "x=".'
    blanks = [""] * len(sheet.headings)
    preview = [(sheet.rows.row(row) + blanks)[: len(blanks)] for row in range(min(len(sheet.rows), _PREVIEW_ROWS))]
    asked = list(dict.fromkeys([*(() if roles.has_branches else _NODE_ROLES), *guess, *roles.doubts]))
    return UnclearColumns(
        path, cause, sheet.headings, preview, asked, guess | dict(zip(["tree"], roles.trees, strict=False))
    )
