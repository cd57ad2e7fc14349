"""Tables whose rows name their parents and have no place, such as the growth units of a plant."""

from dataclasses import replace

import numpy as np

from treeviewer.formats.plants.drawing import LENGTHS, WIDTHS, drawn_graph, size_among
from treeviewer.formats.tables.measures import Measures, measures_in, text_column
from treeviewer.formats.tables.numbers import BLANKS
from treeviewer.formats.tables.parentage import parents_in_cells
from treeviewer.formats.tables.parts import named_parts
from treeviewer.formats.tables.roles import Roles
from treeviewer.formats.tables.sheets import Sheet
from treeviewer.formats.tables.tidying import without_footnotes
from treeviewer.model.arrays import Column
from treeviewer.tracing.graph import RawGraph

_MISSING = [*(BLANKS - {"none"}), "nat", "<na>", "#n/a"]  # among words, "none" is one of the answers


def unit_graphs(sheet: Sheet, roles: Roles) -> list[RawGraph]:
    """A graph for each tree that the table names."""
    links = replace(roles, headings={role: roles.headings[role] for role in ("id", "parent")})
    rows = measures_in(without_footnotes(sheet, links), links)
    return [replace(_graph(own, roles), part=name) for name, own in named_parts(sheet, roles, rows).items()]


def _graph(rows: Measures, roles: Roles) -> RawGraph:
    ids, parents = parents_in_cells(rows.names["id"], rows.names["parent"], rows.lines)
    attributes = {name: _blanked(values) for name, values in rows.others.items()}
    attributes.setdefault("id", text_column(ids.tolist(), "id") if ids.dtype == object else ids)

    def size(patterns: tuple[str, ...], *wanted: str) -> str:
        named = {name: attributes[name] for role in wanted if (name := roles.headings.get(role, "")) in attributes}
        return size_among(named, (".*",)) or size_among(attributes, patterns)

    graph = drawn_graph(parents, attributes, size(LENGTHS, "length"), size(WIDTHS, "radius", "diameter"))
    return replace(graph, repairs=rows.notes + graph.repairs)


def _blanked(values: Column) -> Column:
    return np.where(np.isin(np.char.lower(values), _MISSING), "", values) if values.dtype.kind == "U" else values
