"""SWC: a row for each point, which names the point above it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from treeviewer.formats.limits import FormatError
from treeviewer.formats.names import in_named_units
from treeviewer.formats.notes import (
    SIGNATURE,
    in_patient_space,
    notes_on,
    space_named_in,
    with_notes,
)
from treeviewer.formats.reading import Reading
from treeviewer.formats.swc_rows import Rows, parse_rows
from treeviewer.formats.tables.columns import SWC_COLUMNS
from treeviewer.formats.tables.numbers import whole
from treeviewer.formats.tables.parentage import edges_of, parent_rows
from treeviewer.formats.text import decoded
from treeviewer.model.arrays import Column, Ints, in_space
from treeviewer.model.tree import Tree
from treeviewer.tracing.graph import RawGraph

_ID, _TYPE, _RADIUS, _PARENT = (SWC_COLUMNS.index(name) for name in ("id", "type", "radius", "parent"))
_POSITION = slice(2, 5)


def read(reading: Reading) -> list[RawGraph]:
    rows = parse_rows(decoded(reading.path.read_bytes()))
    repairs = _fill_last_parent(rows)
    _check_numbers(rows)
    ids, parent_ids = rows.values[:, [_ID, _PARENT]].astype(np.int64).T
    parents = parent_rows(ids, parent_ids, rows.lines)
    edges = edges_of(parents)

    types, radii = rows.values[:, _TYPE].astype(np.int64), rows.values[:, _RADIUS]
    graph = RawGraph(
        points=rows.values[:, _POSITION],
        edges=edges,
        radii=radii if (radii > 0).any() else None,
        roots=np.flatnonzero(parents < 0),
        edge_attributes={"type": types[edges[:, 1]]},
        # One value a branch cannot tell a soma, or a change of type along the way.
        point_attributes={"type": types} if (types != types[0]).any() else {},
        repairs=repairs,
    )
    # Our own notes quote names that users chose, which must not be taken for a space.
    header = [line for line in rows.header if SIGNATURE not in rows.header or line.startswith("SPACE=")]
    graph = in_patient_space(graph, space := space_named_in("\n".join(header)))
    graph = with_notes(in_named_units(graph, rows.units[0] or ("mm" if space else ""), rows.units[1]), rows.header)
    # Each row of a layout is a unit, also along a chain.
    return [replace(graph, branches=np.arange(len(edges))) if graph.frame.laid_out else graph]


def write(tree: Tree, path: Path) -> None:
    # A branch's first point is its parent's last, so it has no row of its own.
    has_row = np.ones(len(tree.points), bool)
    has_row[tree.offsets[1:-1]] = False
    ids = np.cumsum(has_row)
    parent_ids = np.append(-1, ids[:-1])
    parent_ids[tree.offsets[:-1] + 1] = np.append(ids[tree.offsets[1:] - 1], 1)[tree.parents]
    radii = np.zeros(len(ids)) if tree.radii is None else tree.radii
    columns = (ids, _point_types(tree), *in_space(tree.points).T, radii, parent_ids)

    header = [*notes_on(tree), *(["SPACE=LPS"] if tree.frame.patient else []), " ".join(SWC_COLUMNS)]
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(f"# {line}\n" for line in header)
        rows = zip(*(column[has_row].tolist() for column in columns), strict=True)
        file.writelines(" ".join(map(repr, row)) + "\n" for row in rows)


def unsaved(tree: Tree) -> list[str]:
    named = [*tree.attributes.items(), *tree.point_attributes.items()]
    return list(dict.fromkeys(name for name, values in named if name != "type" or not _are_types(values)))


def _are_types(values: Column) -> bool:
    return values.ndim == 1 and values.dtype.kind in "biuf" and bool(whole(values.astype(float)).all())


def _point_types(tree: Tree) -> Ints:
    """The points' own types, except along a branch that has since been given another."""
    of_branches, of_points = (
        values.astype(np.int64) if values is not None and _are_types(values) else None
        for values in (tree.attributes.get("type"), tree.point_attributes.get("type"))
    )
    if of_branches is None:
        return np.zeros(len(tree.points), np.int64) if of_points is None else of_points
    spread = of_branches[tree.point_branches]
    if of_points is None:
        return spread
    agrees = of_points == spread
    agrees[tree.offsets[:-1]] = False  # that point is the parent's
    unchanged = tree.branch_means(agrees) > 0
    return np.where(unchanged[tree.point_branches], of_points, spread)


def _fill_last_parent(rows: Rows) -> tuple[str, ...]:
    """Give a last row without a parent the row before it, if that is both its neighbour in id and space."""
    values = rows.values
    if len(values) < 2 or not np.isnan(values[-1, _PARENT]) or values[-1, _ID] != values[-2, _ID] + 1:
        return ()
    with np.errstate(all="ignore"):  # positions are checked later
        distances = np.linalg.norm(values[:-1, _POSITION] - values[-1, _POSITION], axis=1)
    if not (distances[:-1] > distances[-1]).all():
        return ()
    values[-1, _PARENT] = values[-2, _ID]
    return (
        f"Line {rows.lines[-1]}, the last, lacks its parent, so the file may be cut short; "
        "joined it to the point before, which is also the nearest.",
    )


def _check_numbers(rows: Rows) -> None:
    valid = whole(rows.values)
    valid[:, _POSITION] = np.isfinite(rows.values[:, _POSITION])
    valid[:, _RADIUS] = True
    if valid.all():
        return
    row, column = np.argwhere(~valid)[0]
    value, line, name = rows.values[row, column], rows.lines[row], SWC_COLUMNS[column]
    if np.isnan(value):
        raise FormatError(f"line {line} has no number for {name}.")
    wanted = "finite" if np.isinf(value) else "a whole number of at most 15 digits"
    raise FormatError(f"line {line} gives {name} as {value:.15g}, which is not {wanted}.")
