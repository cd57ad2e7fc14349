"""Telling a pedigree, whose rows name the trees beside it, from a plant, whose rows name only each other."""

import os
import re
from functools import lru_cache
from pathlib import Path

from treeviewer.formats.table import ENDINGS, ending_of, stem_of
from treeviewer.formats.tables.kinds import Table


def is_about_neighbours(table: Table, path: Path) -> bool:
    """Whether most rows name a file or folder beside the table, or one level below."""
    sheet, roles = table
    # Among numbered files, the numbers of a plant's units would fit by chance.
    if table.is_tree or table.has_points or re.match(r"\d+(_|\.|$)", path.name):
        return False
    names, folders = _listed(path.parent)
    beside = [names, *(_listed(folder)[0] for folder in folders)]
    for heading in filter(None, [roles.headings.get("id"), *roles.trees]):
        ids = {cell.strip().casefold() for cell in sheet.column(heading)}
        if 2 * len(set().union(*(ids & own for own in beside))) > len(sheet.rows):
            return True
    return False


def _listed(folder: Path) -> tuple[set[str], list[Path]]:
    try:
        return _listed_at(folder.absolute(), folder.stat().st_mtime_ns)
    except OSError:
        return set(), []


@lru_cache(256)  # each table of a folder asks
def _listed_at(folder: Path, changed: int) -> tuple[set[str], list[Path]]:
    """The ids that its tree files and folders could have, and those folders."""
    with os.scandir(folder) as entries:
        are_folders = {Path(entry): entry.is_dir() for entry in entries if not entry.name.startswith(".")}
    paths = [path for path, is_folder in are_folders.items() if is_folder or ending_of(path) in ENDINGS]
    names = {name.casefold() for path in paths for name in (path.name, stem_of(path), re.split("[_.]", path.name)[0])}
    return names, [path for path in paths if are_folders[path]]
