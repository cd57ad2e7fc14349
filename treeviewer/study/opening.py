"""Opening files, folders and study files into a study."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from treeviewer.formats.files import PathName
from treeviewer.formats.finding import PassedOver
from treeviewer.formats.reading import Options
from treeviewer.model.errors import FileError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.subjects import SubjectTable
from treeviewer.model.tree import Tree
from treeviewer.study.entry import STRAY, Entry, folder_mark
from treeviewer.study.file import is_study_file
from treeviewer.study.file.archive import read_study
from treeviewer.study.loading import Loaded, load, loaded_from
from treeviewer.study.merging import merged, with_better_table, with_read
from treeviewer.study.phylograms import of_one_kind
from treeviewer.study.study import Study
from treeviewer.study.subject_files import find_subjects, read_subjects

_SECONDS_BETWEEN_ARRIVALS = 0.2


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """A part of what is being opened. The study that it goes into may have changed since the last part."""

    entries: Sequence[Entry] = ()
    first: bool = False
    """These are the first trees of their opening, and become the pair."""
    study: Study | None = None
    study_file: Path | None = None
    table: SubjectTable | None = None
    table_files: Sequence[Path] = ()
    """Where the table may lie, so that nothing is saved over it."""
    table_named: bool = False
    """The user chose the table, so it replaces any other."""
    failures: Sequence[FileError] = ()
    notices: Sequence[PassedOver] = ()

    @property
    def has_real_names(self) -> bool:
        return not self.study.pseudonymous if self.study is not None else bool(self.entries or self.table)

    def into(self, study: Study) -> Study:
        if study.pseudonymous and self.has_real_names:
            study = replace(study, pseudonymous=False)
        if self.study is not None:
            return merged(study, self.study)
        if files := [*self.table_files, *(Path(error.path) for error in self.failures)]:
            study = replace(study, other_sources=(*study.other_sources, *(file.absolute() for file in files)))
        if self.table is not None and self.table_named:
            return study.with_table(self.table.succeeding(study.table))
        if self.table is not None:
            return with_better_table(study, self.table)
        if not self.entries:
            return study
        study = with_read(study, self.entries, as_pair=self.first)
        changed = of_one_kind(study.entries) if any(entry.tree.frame.phylogram for entry in self.entries) else ()
        return study.with_entries(changed) if changed else study


class Opened(NamedTuple):
    study: Study
    failures: list[FileError]
    notices: list[PassedOver]


def opening(
    paths: Iterable[PathName],
    progress: Progress = unwatched,
    options: Options | None = None,
    *,
    subjects: PathName | None = None,
    beside: Study | None = None,
    chief_only: bool = False,
) -> Iterator[Arrival]:
    """Study files, then two files' trees, then others a few times a second, and last the table and the failures.

    `beside` is what is open already, which a subject table among the paths may describe.
    """
    given = [Path(path) for path in paths]
    studies = [beside] if beside else []
    errors: list[FileError] = []
    if subjects is not None:
        read_subjects(subjects)  # a mistake should not come to light after an hour of tracing
    for path in filter(is_study_file, given):
        try:
            study = read_study(path, progress=progress)
            _check_joinable(study, path, studies)
        except FileError as error:
            errors.append(error)
            continue
        studies.append(study)
        yield Arrival(study=study, study_file=path)

    names = [entry.known_as for study in studies for entry in study.entries]
    has_pair = any(all(study.pair) for study in studies if study is not beside)
    others = [path for path in given if not is_study_file(path)]
    read = False
    for entries in _batches(load(others, progress, options, chief_only=chief_only), errors):
        names += [entry.name for entry in entries]
        yield Arrival(entries=entries, first=not (read or has_pair))
        read = True

    table, table_files = (
        _found_table(others, [Path(error.path) for error in errors], names)
        if subjects is None
        else (read_subjects(subjects, names), [Path(subjects).resolve()])
    )
    errors = [error for error in errors if Path(error.path).resolve() not in table_files]
    if not read and not table and all(isinstance(error, PassedOver) for error in errors):
        errors = [FileError(error.path, error.cause) for error in errors]  # there were no trees to lie among
    yield Arrival(
        table=table,
        table_files=table_files,
        table_named=subjects is not None,
        failures=[error for error in errors if not isinstance(error, PassedOver)],
        notices=[error for error in errors if isinstance(error, PassedOver)],
    )


def opened(arrivals: Iterable[Arrival], beside: Study | None = None) -> Opened:
    study, failures, notices = beside or Study(), list[FileError](), list[PassedOver]()
    for arrival in arrivals:
        study = arrival.into(study)
        failures += arrival.failures
        notices += arrival.notices
    return Opened(study, failures, notices)


def open_study(
    *paths: PathName, subjects: PathName | None = None, progress: Progress = unwatched, **options: Any
) -> Study:
    """One study of these study files, tree files and folders. A file that fails is an error."""
    study, failures, _ = opened(opening(paths, progress, Options(**options), subjects=subjects))
    if failures:
        raise failures[0]
    return study


def _check_joinable(study: Study, path: Path, others: Sequence[Study]) -> None:
    """Two shared studies both have a Tree001, and one would get the other's row."""
    names = {entry.known_as for entry in study.entries}
    for other in others:
        alike = [entry.known_as for entry in other.entries if entry.known_as in names and entry.key not in study]
        if alike and other.table and study.table and other.table.rows != study.table.rows:
            raise FileError(path, f"it and another study each have a tree {alike[0]} and a subject table of their own.")


def _found_table(paths: list[Path], unread: list[Path], names: list[str]) -> tuple[SubjectTable | None, list[Path]]:
    if (table := find_subjects(paths, unread, names)) is None:
        return None, []
    nearby = [folder / table.name for path in paths if path.is_dir() for folder in (path, path.resolve().parent)]
    return table, [file for file in map(Path.resolve, unread + nearby) if file.name == table.name]


def entries_of(trees: Sequence[Tree], files: Sequence[Path]) -> list[Entry]:
    """As if these trees had been read from those files."""
    return [_entry(loaded) for loaded in loaded_from(trees, files)]


def _entry(loaded: Loaded) -> Entry:
    entry = Entry.of(loaded.tree, files=tuple(file.name for file in loaded.files), paths=loaded.files)
    exclusion = STRAY if loaded.is_stray else None
    return replace(entry, folder=folder_mark(loaded.file), chief=loaded.is_main, exclusion=exclusion)


def _batches(outcomes: Iterable[Loaded | FileError], errors: list[FileError]) -> Iterator[list[Entry]]:
    entries: list[Entry] = []
    due = 0.0
    for outcome in outcomes:
        if isinstance(outcome, FileError):
            errors.append(outcome)
            continue
        entries.append(entry := _entry(outcome))
        if outcome.is_last and (due or entries[0].paths != entry.paths) and time.monotonic() >= due:
            yield entries
            entries, due = [], time.monotonic() + _SECONDS_BETWEEN_ARRIVALS
    if entries:
        yield entries
