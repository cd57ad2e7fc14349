"""Opening many files at once."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from treeviewer.formats.files import read_all, tree_files
from treeviewer.model.errors import FileError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree


class Loaded(NamedTuple):
    tree: Tree
    file: Path
    is_main: bool
    """It is the longest tree in its file, and so no stray piece."""


def load(paths: Iterable[Path], progress: Progress = unwatched) -> Iterator[Loaded | FileError]:
    """Each tree in these files and folders, or the reason why a file gave none. A bad file stops nothing.

    Names are unique.
    """
    found: dict[str, Path] = {}
    for path in paths:
        try:
            found |= {os.path.normpath(file.absolute()): file for file in tree_files([path])}
        except FileError as error:
            yield error
    files, names = list(found.values()), set[str]()
    for done, (file, prefix) in enumerate(zip(files, _telling_folders(files), strict=True)):
        progress(done, len(files))
        try:
            trees = read_all(file)
        except FileError as error:
            yield error
            continue
        for tree in trees:
            name = unique_name(prefix + tree.name, names)
            names.add(name)
            yield Loaded(tree if name == tree.name else replace(tree, name=name), file.resolve(), tree is trees[0])


def unique_name(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name} #{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _telling_folders(files: Sequence[Path]) -> list[str]:
    """For files that share a name, as in one folder for each patient, the folders that tell them apart."""
    folders = [file.absolute().parent.parts for file in files]
    depths = [0] * len(files)
    while True:
        keys = [
            (file.stem, folder[len(folder) - depth :])
            for file, folder, depth in zip(files, folders, depths, strict=True)
        ]
        # Files in one folder cannot be told apart by it.
        counts = Counter(key for key, _ in set(zip(keys, folders, strict=True)))
        alike = [index for index, key in enumerate(keys) if counts[key] > 1 and depths[index] < len(folders[index])]
        if not alike:
            return ["".join(f"{part}/" for part in parts) for _, parts in keys]
        for index in alike:
            depths[index] += 1
