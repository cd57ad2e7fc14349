"""The several trees that a table may name."""

from dataclasses import replace

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.tables.measures import Measures, text_column
from treeviewer.formats.tables.parentage import keys_of, rows_named
from treeviewer.formats.tables.roles import Roles
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.model.arrays import Ints
from treeviewer.tracing.connectivity import grouped
from treeviewer.tracing.repair import MAX_TREES


def named_parts(sheet: Worksheet, roles: Roles, rows: Measures) -> dict[str, Measures]:
    """The rows of each tree that the table names. A blank, as in merged cells, repeats the name above it."""
    kept = np.isin(sheet.rows.lines, rows.lines)
    columns = {}
    for heading in roles.trees:
        names = text_column([cell.strip() for cell in sheet.column(heading)[kept].tolist()], heading)
        columns[heading] = names[np.maximum.accumulate(np.where(names != "", np.arange(len(names)), 0))]
    telling = [names for names in columns.values() if (names != names[0]).any()]
    numbers: dict[str, int] = {}
    labels = map(" ".join, zip(*(names.tolist() for names in telling), strict=True))
    groups = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
    if not telling or _links_cross(rows, groups):
        return {"": replace(rows, others=rows.others | columns)}
    if len(numbers) > MAX_TREES:
        raise FormatError(f"it names {len(numbers):,} trees, and the limit is {MAX_TREES:,}.")
    return {name: rows.only(own) for name, own in zip(numbers, grouped(groups), strict=True)}


def _links_cross(rows: Measures, groups: Ints) -> bool:
    """Whether a row's parent is in another group, which makes the groups parts of one tree."""
    if "parent" not in rows.names:
        return False
    ids, parent_ids = keys_of(rows.names["id"], rows.names["parent"])
    if len(set(ids.tolist())) < len(ids):
        return False
    parents = rows_named(ids, parent_ids, rows.lines)
    return bool((groups != groups[parents])[parents >= 0].any())
