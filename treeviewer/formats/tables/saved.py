"""Our own CSV: a node table with a row for each point of each branch, which reads back as the same tree."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from treeviewer.formats.notes import SIGNATURE, note, noted, notes_on, with_notes
from treeviewer.formats.tables.measures import attribute_of, text_column
from treeviewer.formats.tables.numbers import whole
from treeviewer.formats.tables.parentage import edges_of, parents_in_cells
from treeviewer.formats.tables.sheets import Worksheet
from treeviewer.formats.tables.writing import as_text, rows_bytes
from treeviewer.model.arrays import Column
from treeviewer.model.frame import Frame
from treeviewer.model.topology import nearest_marked
from treeviewer.model.tree import Tree
from treeviewer.tracing.graph import RawGraph

_NOTES = "treeviewer"
_FIXED = ("id", "parent", "x", "y", "z", "radius", "branch", _NOTES)
_KINDS = {"b": "flags", "i": "whole numbers", "u": "whole numbers", "f": "numbers"}
_SUFFIX = re.compile(r"(.*) \((branch|point)( \d+)?\)", re.DOTALL)


def write_tree(tree: Tree, path: Path) -> None:
    ids = np.arange(1, len(tree.points) + 1)
    parent_ids = ids - 1
    parent_ids[tree.offsets[:-1]] = np.append(tree.offsets[1:], 1)[tree.parents]
    parent_ids[0] = -1
    columns: dict[str, Column] = {"id": ids, "parent": parent_ids, **dict(zip("xyz", tree.points.T, strict=False))}
    if tree.radii is not None:
        columns["radius"] = tree.radii
    columns["branch"] = tree.point_branches
    attributes = dict(_attribute_columns(tree))

    notes = [*notes_on(tree), *(["SPACE=LPS"] if tree.frame.patient else [])]
    notes += [note(f"{_KINDS.get(values.dtype.kind, 'text')} in", name) for name, values in attributes.items()]
    remarks = ["; ".join(line.replace(";", r"\x3b") for line in notes), *[""] * (len(ids) - 1)]
    cells = [_cells(values) for values in (columns | attributes).values()]
    path.write_bytes(rows_bytes([[*columns, *map(_kept, attributes), _NOTES], *zip(*cells, remarks, strict=True)]))


def saved_graph(sheet: Worksheet) -> RawGraph | None:
    """The tree in a sheet that we wrote; None for any other."""
    if not {"id", "parent", "x", "y", "branch", _NOTES} <= set(sheet.headings):
        return None
    headers = [cell for cell in sheet.column(_NOTES).tolist() if cell.startswith(SIGNATURE)]
    if len(headers) != 1:
        return None
    notes = headers[0].strip().split("; ")
    axes = [axis for axis in "xyz" if axis in sheet.headings]
    points = sheet.numbers(*axes)
    parents = parents_in_cells(sheet.column("id"), sheet.column("parent"), sheet.rows.lines)[1]
    branches = _numbers(sheet, "branch", needed=True)
    # A branch's first row repeats the place of its parent's last, with a radius and values of its own.
    rounding = 1e-9 * np.abs(points).max()
    repeats = (parents >= 0) & (branches != branches[parents]) & (np.abs(points - points[parents]) <= rounding).all(1)
    edges = edges_of(np.where(repeats, -1, parents))
    of_branches, of_points = _attributes(sheet, notes)
    graph = RawGraph(
        points=points,
        edges=edges,
        vertices=nearest_marked(parents, ~repeats)[edges],
        radii=_numbers(sheet, "radius") if "radius" in sheet.headings else None,
        roots=np.flatnonzero(parents < 0),
        branches=np.unique(branches, return_inverse=True)[1][edges[:, 1]],
        edge_attributes={name: values[edges[:, 1]] for name, values in of_branches.items()},
        point_attributes=of_points,
    )
    return with_notes(replace(graph, frame=Frame(patient="SPACE=LPS" in notes)), notes)


def _attribute_columns(tree: Tree) -> Iterator[tuple[str, Column]]:
    for name, values in tree.attributes.items():
        is_clear = name and name == name.strip() and name not in _FIXED and not _SUFFIX.fullmatch(name)
        yield name if is_clear else f"{name} (branch)", values[tree.point_branches]
    for name, values in tree.point_attributes.items():
        if values.ndim == 1:
            yield f"{name} (point)", values
        else:
            yield from ((f"{name} (point {number})", part) for number, part in enumerate(values.T, 1))


def _cells(values: Column) -> list[object]:
    if values.dtype.kind not in _KINDS:
        return [_kept(str(text)) for text in values.tolist()]
    cells = (values.astype(int) if values.dtype == bool else values).astype(object)
    cells[np.isnan(values)] = None
    return cells.tolist()


def _kept(text: str) -> str:
    """Any text that starts with an apostrophe loses it on reading, so that the guard against formulas is undone."""
    return f"'{text}" if re.match(r"['\s]", text) else as_text(text)


def _numbers(sheet: Worksheet, heading: str, *, needed: bool = False) -> Column:
    return sheet.numbers(heading, needed=needed)[:, 0]


def _attributes(sheet: Worksheet, notes: list[str]) -> tuple[dict[str, Column], dict[str, Column]]:
    kinds = {name: kind for kind in ("text", *_KINDS.values()) for name in noted(notes, f"{kind} in")}
    of_branches, of_points, parts = {}, {}, dict[str, list[Column]]()
    for heading in (heading for heading in sheet.headings if heading not in _FIXED):
        full_name = heading.removeprefix("'")
        values = _values(sheet, heading, kinds.get(full_name, ""))
        name, owner, part = match.groups() if (match := _SUFFIX.fullmatch(full_name)) else (full_name, "branch", "")
        if owner == "branch" or values.dtype.kind == "U":
            of_branches[name] = values
        elif part:
            parts.setdefault(name, []).append(values)
        else:
            of_points[name] = values
    return of_branches, of_points | {name: np.stack(own, axis=1) for name, own in parts.items()}


def _values(sheet: Worksheet, heading: str, kind: str) -> Column:
    if not kind:  # the user has added the column since
        return attribute_of(sheet, heading)
    if kind == "text":
        return text_column([cell.removeprefix("'") for cell in sheet.column(heading).tolist()], heading)
    values = _numbers(sheet, heading)
    return values.astype(bool if kind == "flags" else np.int64) if kind != "numbers" and whole(values).all() else values
