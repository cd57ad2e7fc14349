"""Opening many files at once."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from treeviewer.formats.files import read_input
from treeviewer.formats.finding import GreyPassedOver, find
from treeviewer.formats.reading import Input, Options
from treeviewer.model.errors import FileError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.tree import Tree
from treeviewer.runtime.parallel import as_they_come, core_count
from treeviewer.runtime.spreading import cluster_in_use

STRAY_SHARE = 0.2
_WAITING_A_CORE = 4  # masks that a cluster traces while the next files are unpacked


class Loaded(NamedTuple):
    tree: Tree
    files: tuple[Path, ...]
    is_main: bool
    """It is the chief tree in its file, or one of a collection of equals."""
    is_stray: bool
    """It is a further piece, and short beside the tree that it was separate from."""
    is_last: bool
    """No more trees of its file follow."""

    @property
    def file(self) -> Path:
        return self.files[0]


class _Steps:
    """A mask is unpacked and then traced, each counted from 0. A stage gets half of what is left of the whole."""

    def __init__(self) -> None:
        self.overall = 0, 0
        self._left, self._share = 1.0, 0.0

    def note(self, done: int, total: int) -> None:
        if not total:  # a wait of unknown length, as for the compiler
            self.overall = 0, 0
            return
        self._left /= 2 if done / total < self._share else 1
        self._share = done / total
        self.overall = int(100 * (1 - self._left * (1 - self._share / 2))), 100


def load(
    paths: Iterable[Path], progress: Progress = unwatched, options: Options | None = None, *, chief_only: bool = False
) -> Iterator[Loaded | FileError]:
    """Each tree in these files and folders, or the reason why a file gave none. A bad file stops nothing.

    Names are unique. Progress counts files or, for a single file, the steps of reading it.
    """
    steps = _Steps()

    def attempt(found: Input, watch: Progress) -> list[Tree] | FileError:
        def stepped(done: int, total: int) -> None:
            steps.note(done, total)
            watch(done, total)

        try:
            return read_input(found, options or Options(), stepped, chief_only=chief_only)
        except FileError as error:
            return error

    def report(done: int, total: int) -> None:
        progress(*(steps.overall if (done, total) == (0, 1) else (done, total)))

    findings = list(find(paths))
    yield from (error for error in findings if isinstance(error, FileError))
    inputs, names = [found for found in findings if isinstance(found, Input)], set[str]()

    def all_outcomes() -> Generator[tuple[list[Tree] | FileError, Input, str]]:
        """Grey images in folders wait, and are segmented only if there is nothing else."""
        greys, has_trees = [], False
        spare = _WAITING_A_CORE * core_count() if cluster_in_use() else 0
        with closing(as_they_come(attempt, inputs, report, spare)) as first:
            for outcome, found, prefix in zip(first, inputs, _telling_folders(inputs), strict=True):
                has_trees |= isinstance(outcome, list)
                if isinstance(outcome, GreyPassedOver):
                    greys.append((outcome, found, prefix))
                else:
                    yield outcome, found, prefix
        for done, (notice, found, prefix) in enumerate(greys):  # in turn, since each takes much memory and all cores
            alone = found._replace(may_be_stray=False)
            yield notice if has_trees else attempt(alone, lambda *_, done=done: report(done, len(greys))), found, prefix

    with closing(all_outcomes()) as outcomes:
        for trees, found, prefix in outcomes:
            if isinstance(trees, FileError):
                yield trees
                continue
            for loaded in loaded_from(trees, found.files):
                name = unique_name(prefix + loaded.tree.name, names)
                names.add(name)
                yield loaded._replace(tree=named(loaded.tree, name))


def loaded_from(trees: Sequence[Tree], files: Sequence[Path]) -> list[Loaded]:
    """All the trees that were read together from these files."""
    paths = tuple(file.resolve() for file in files)
    strays = zip(trees, _strays(trees), strict=True)
    return [
        Loaded(tree, paths, tree is trees[0] or bool(tree.frame.phylogram), is_stray, tree is trees[-1])
        for tree, is_stray in strays
    ]


def named(tree: Tree, name: str) -> Tree:
    return tree if name == tree.name else replace(tree, name=name)


def unique_name(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name} #{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def _strays(trees: Sequence[Tree]) -> Iterator[bool]:
    """A part that the file tells apart, such as its veins, is never stray; "veins (2)" may be. Nor is a small plant."""
    longest = trees[0]
    for tree in trees:
        longest = longest if tree.name.startswith(f"{longest.name} (") else tree
        yield not tree.frame.laid_out and bool(tree.lengths.sum() < STRAY_SHARE * longest.lengths.sum())


def _telling_folders(inputs: Sequence[Input]) -> list[str]:
    """For files that share a name, as in one folder for each patient, the folders that tell them apart."""
    parents = [found.files[0].absolute().parent for found in inputs]
    # A series is named after its folder, which need not be said twice.
    folders = [
        (parent.parent if found.format.gathers and len(found.files) > 1 and parent.name == found.name else parent).parts
        for found, parent in zip(inputs, parents, strict=True)
    ]
    depths = [0] * len(inputs)
    while True:
        keys = [
            (found.name, folder[len(folder) - depth :])
            for found, folder, depth in zip(inputs, folders, depths, strict=True)
        ]
        # Files in one folder cannot be told apart by it.
        counts = Counter(key for key, _ in set(zip(keys, folders, strict=True)))
        alike = [index for index, key in enumerate(keys) if counts[key] > 1 and depths[index] < len(folders[index])]
        if not alike:
            return ["".join(f"{part}/" for part in parts if not Path(part).anchor) for _, parts in keys]
        for index in alike:
            depths[index] += 1
