"""Trees in CSV, TSV and workbooks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from treeviewer.formats.limits import FormatError, blaming
from treeviewer.formats.notes import in_patient_space
from treeviewer.formats.plants.mtg_sections import FORM
from treeviewer.formats.reading import Reading
from treeviewer.formats.table import stem_of
from treeviewer.formats.tables.branches import branch_graph
from treeviewer.formats.tables.companions import companions_of
from treeviewer.formats.tables.headings import known_headings, understood
from treeviewer.formats.tables.kinds import Table, is_meant_as_tree, question_about, tables_in, tidy_sheets
from treeviewer.formats.tables.measures import Measures, measures_in
from treeviewer.formats.tables.neighbours import is_about_neighbours
from treeviewer.formats.tables.nodes import linked_graph, node_graph
from treeviewer.formats.tables.parts import named_parts
from treeviewer.formats.tables.results import is_our_measures, is_our_result
from treeviewer.formats.tables.roles import Roles
from treeviewer.formats.tables.saved import saved_graph, write_tree
from treeviewer.formats.tables.sheets import Worksheet, check_widths
from treeviewer.formats.tables.tidying import without_remarks
from treeviewer.formats.tables.units import unit_graphs
from treeviewer.model.tree import Tree
from treeviewer.model.wording import counted, listed
from treeviewer.tracing.graph import RawGraph


def read(reading: Reading) -> list[RawGraph]:
    path, answers = reading.path, reading.options.columns
    if not answers and is_our_measures(path):
        raise FormatError("it is a table of measures, which lacks the centrelines; open the trees that were measured.")
    tables = tables_in(tidy_sheets(path), answers)
    if not tables:
        raise FormatError("it has no rows below its headings, so there is no tree.")
    chosen = [table for table in tables if table.is_tree or table.is_unclear]
    if not chosen and not any(table.is_nodes for table in tables):
        chosen = [table for table in tables if table.is_units and not (table.is_edges and reading.files[1:])]
    if chosen:
        graphs = [
            replace(graph, part=f"{table.sheet.name if len(chosen) > 1 else ''} {graph.part}".strip())
            for table in chosen
            for graph in _graphs(table, reading)
        ]
    else:
        chosen = _pair(tables, next(iter(reading.files[1:]), None), answers)
        nodes, edges = (_measures(table) for table in chosen)
        graphs = [_placed(linked_graph(nodes, edges), chosen[0].roles, reading)]
    if others := [repr(table.sheet.name) for table in tables if not any(table is own for own in chosen)]:
        sentence = f"Left out {counted(len(others), 'sheet')} with no tree: {listed(others)}."
        graphs = [graph.noting(sentence) for graph in graphs]
    if unused := _unused_answers(chosen, answers):
        graphs = [
            graph.noting(f"The table has no column {unused}, so that choice was not applied.") for graph in graphs
        ]
    return graphs


def gather(files: list[Path]) -> list[tuple[str, tuple[Path, ...]]]:
    """Each table, with the one whose name differs from its own only as nodes does from edges."""
    companions = companions_of(files)
    given = set(files)
    return [
        (stem_of(file), (file, *companions[file]))
        for file in files
        if given.isdisjoint(companions[file]) or recognises(file) is not False or not recognises(companions[file][0])
    ]


def recognises(path: Path) -> bool | None:
    try:
        sheets = tidy_sheets(path, glance=True) if path.is_file() and not is_our_result(path) else []
        is_cut = any(not len(sheet.rows) and known_headings(list(sheet.headings)) > 3 for sheet in sheets)
        tables = [table for table in tables_in(sheets, {}) if not is_about_neighbours(table, path)]
        if is_cut or any(map(is_meant_as_tree, tables)):
            return True
        # The parents of the first rows may come later.
        has_parents = any(table.roles.has("id", "parent") for table in tables)
        return has_parents and any(table.is_units for table in tables_in(tidy_sheets(path), {}))
    except (FormatError, OSError):
        return False if path.suffix.lower() == ".txt" else None


write = write_tree


def unsaved(tree: Tree) -> list[str]:
    return []


def _graphs(table: Table, reading: Reading) -> list[RawGraph]:
    sheet, roles = table
    with _naming(sheet):
        check_widths(sheet)
        if graph := saved_graph(sheet):
            return [graph]
        if roles.doubts:
            raise question_about(table, reading.path)
        if table.is_units:
            return unit_graphs(sheet, roles)
    rows = _measures(table)
    with _naming(sheet):
        parts = named_parts(sheet, roles, rows)
        directed = not _is_slicers(roles)
        graphs = {
            name: branch_graph(own, directed=directed) if roles.has_branches else node_graph(own)
            for name, own in parts.items()
        }
    return [replace(_placed(graph, roles, reading), part=name) for name, graph in graphs.items()]


def _measures(table: Table) -> Measures:
    with _naming(table.sheet):
        check_widths(table.sheet)
        return measures_in(without_remarks(*table), table.roles)


@contextmanager
def _naming(sheet: Worksheet) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        if not sheet.name:
            raise
        raise FormatError(f"in the sheet {sheet.name!r}, {error}") from error


def _is_slicers(roles: Roles) -> bool:
    return any(understood(heading).word.startswith("startpointposition") for heading in roles.headings.values())


def _placed(graph: RawGraph, roles: Roles, reading: Reading) -> RawGraph:
    is_assumed = not roles.space and _is_slicers(roles) and reading.options.space is None
    placed = in_patient_space(graph, "RAS" if is_assumed else roles.space, assumed=is_assumed)
    return (
        placed
        if graph.frame.unit_assumed
        else replace(placed, frame=replace(placed.frame, unit=graph.frame.unit, unit_assumed=False))
    )


def _pair(tables: list[Table], companion: Path | None, answers: Mapping[str, str]) -> list[Table]:
    """A table of nodes and one of edges: two sheets, or two files whose names differ in those words."""
    nodes, edges = [table for table in tables if table.is_nodes], [table for table in tables if table.is_edges]
    if bool(nodes) != bool(edges) and companion:
        with blaming(companion):
            others = tables_in(tidy_sheets(companion), answers)
        nodes, edges = (
            nodes or [own for own in others if own.is_nodes],
            edges or [own for own in others if own.is_edges],
        )
    if len(nodes) == len(edges) == 1:
        return [*nodes, *edges]
    if nodes and edges:
        raise FormatError("it has several sheets of nodes or of edges; save each pair in a workbook of its own.")
    sheet = tables[0].sheet
    if unused := _unused_answers(tables, answers):
        raise FormatError(f"it has no column {unused}; its first row has {_shown(sheet)}.")
    if FORM.search("\t".join(sheet.headings)):
        raise FormatError("it is an MTG in a workbook; save the sheet as text with tabs, and open that.")
    if edges:
        raise FormatError("the table of nodes beside it has no columns of ids and coordinates.")
    if parent := tables[0].roles.headings.get("parent"):
        raise FormatError(f"its column {parent!r} does not join its rows into a tree, as ids of other rows would.")
    if any(table.has_points for table in tables):
        raise FormatError("it holds loose points, such as landmarks, with no column of parents, so there is no tree.")
    raise FormatError(f"it has no columns of ids, parents and coordinates; its first row has {_shown(sheet)}.")


def _unused_answers(tables: list[Table], answers: Mapping[str, str]) -> str:
    headings = {"", *(heading.casefold() for table in tables for heading in table.sheet.headings)}
    return listed([repr(answer) for answer in answers.values() if answer.strip().casefold() not in headings], "or")


def _shown(sheet: Worksheet) -> str:
    cells = sheet.headings if sheet.headed else sheet.rows.row(0)
    return listed([repr(cell[:30]) for cell in cells[:12]] + (["more"] if len(cells) > 12 else []))
