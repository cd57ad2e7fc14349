"""Tables whose rows name their parents and have no place, such as the growth units of a plant."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from treeviewer.formats.plants.drawing import LENGTHS, WIDTHS, drawn_graph, size_among
from treeviewer.formats.tables.cells import COMMENT_MARK
from treeviewer.formats.tables.headings import understood
from treeviewer.formats.tables.measures import Measures, measures_in, text_column
from treeviewer.formats.tables.numbers import numbers, typed
from treeviewer.formats.tables.parentage import keys_of, means_no_parent, parents_in_cells, rows_named
from treeviewer.formats.tables.parts import named_parts
from treeviewer.formats.tables.roles import Roles, unused_places
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.formats.tables.tidying import without_footnotes
from treeviewer.model.arrays import Column
from treeviewer.model.wording import counted, listed
from treeviewer.tracing.graph import RawGraph

# Among words, "none" is one of the answers.
_MISSING = re.compile(rf"n/?a|na[nt]|null|<na>|(?!{COMMENT_MARK})#.*", re.IGNORECASE)
_WITH_UNIT = re.compile(r"-?[\d.,]+\s*([mcuµμk]?[mg][23²³]?|%|°)")


def unit_graphs(sheet: Worksheet, roles: Roles) -> list[RawGraph]:
    """A graph for each tree that the table names."""
    ends = ("id", "parent") if roles.has("id", "parent") else ("to", "from")
    links = replace(roles, headings={"id": roles.headings[ends[0]], "parent": roles.headings[ends[1]]})
    rows = measures_in(without_footnotes(sheet, links), links)
    others = {name: _blanked(own, decimal_comma=sheet.rows.decimal_comma) for name, own in rows.others.items()}
    rows = replace(rows, others=others)
    rows = replace(rows, notes=(*rows.notes, *_stray_words(rows)))
    if places := unused_places(sheet, replace(roles, headings=roles.headings | links.headings)):
        sentence = f"Drew a layout, without using {listed(places)} as coordinates."
        rows = replace(rows, notes=(*rows.notes, sentence))
    parts = named_parts(sheet, roles, rows)
    if ends[0] == "to" or understood(links.headings["id"]).word.startswith("child"):
        parts = {name: _footed(own) for name, own in parts.items()}
    return [replace(_graph(own, roles), part=name) for name, own in parts.items()]


def _footed(links: Measures) -> Measures:
    """In a list of links, the node that they all come from has no row, so it is given one."""
    lower, upper = keys_of(links.names["id"], links.names["parent"])
    loose = rows_named(lower, upper, links.lines) < 0
    loose &= ~means_no_parent(upper) | ((upper == 0) & (loose.sum() == (upper == 0).sum()))  # nodes may count from 0
    feet = np.flatnonzero(loose)[np.unique(upper[loose], return_index=True)[1]]
    if not len(feet):
        return links
    ids, parents = links.names["id"], links.names["parent"]
    return replace(
        links,
        lines=np.append(links.lines[feet], links.lines),
        names={"id": np.append(parents[feet], ids), "parent": np.append(np.full(len(feet), "", object), parents)},
        others={
            name: np.append(np.full(len(feet), "" if values.dtype.kind == "U" else np.nan), values)
            for name, values in links.others.items()
        },
        notes=(*links.notes, f"Added {counted(len(feet), 'root')} that only the links name."),
    )


def _graph(rows: Measures, roles: Roles) -> RawGraph:
    ids, parents = parents_in_cells(rows.names["id"], rows.names["parent"], rows.lines)
    attributes = dict(rows.others)
    attributes.setdefault("id", text_column(ids.tolist(), "id") if ids.dtype == object else ids)

    def size(patterns: tuple[str, ...], *wanted: str) -> str:
        named = {name: attributes[name] for role in wanted if (name := roles.headings.get(role, "")) in attributes}
        return size_among(named, (".*",)) or size_among(attributes, patterns)

    graph = drawn_graph(parents, attributes, size(LENGTHS, "length"), size(WIDTHS, "radius", "diameter"))
    return replace(graph, repairs=rows.notes + graph.repairs)


def _blanked(values: Column, *, decimal_comma: bool) -> Column:
    """Text without its marks for missing values, or numbers if only those are left."""
    if values.dtype.kind != "U":
        return values
    texts, places = np.unique(values, return_inverse=True)
    texts[[bool(_MISSING.fullmatch(text)) for text in texts.tolist()]] = ""
    again = typed(texts, decimal_comma=decimal_comma)
    return (texts if again.dtype == object else again)[places]


def _stray_words(rows: Measures) -> Iterator[str]:
    for name, values in rows.others.items():
        if values.dtype.kind == "U":
            parsed, wordy = numbers(values, decimal_comma=True)
            if not wordy.any():
                continue
            taken = f"Took {name} for text, since line {rows.lines[wordy][0]} has {str(values[wordy][0])[:30]!r}"
            if all(map(_WITH_UNIT.fullmatch, values[wordy])):
                yield f"{taken}; put the unit in the heading."
            elif 4 * wordy.sum() <= np.isfinite(parsed).sum():
                yield f"{taken} among its numbers."
