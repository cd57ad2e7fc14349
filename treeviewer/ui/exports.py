"""Saving results. They are made of the study that is shown, which while presenting is the one under pseudonyms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from treeviewer.engine.spaces.suiting import in_force, suits
from treeviewer.formats.files import unsaved_sentence
from treeviewer.formats.matrix import write_matrix
from treeviewer.formats.table import WRITTEN, holds_many
from treeviewer.formats.tables.writing import write_rows
from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.model.files import check_targets
from treeviewer.model.tree import Tree
from treeviewer.model.wording import capitalised, counted, listed
from treeviewer.runtime.elsewhere import in_another_process
from treeviewer.study.cohort import Cohort
from treeviewer.study.exporting import file_stems, write, write_all
from treeviewer.study.figures import Recipe, SavedFigure
from treeviewer.study.kinds import kinds
from treeviewer.study.overwriting import check_spared
from treeviewer.study.quality import Row, write_quality_table
from treeviewer.ui.dialogs import ask
from treeviewer.ui.file_dialogs import Beside
from treeviewer.ui.jobs import Job, prepare_shown

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

Scripting = Callable[[Job], Iterator[str]]
TABLE_KINDS = {".csv": "Table"}
_DIALOG = "treeviewer.ui.export.dialog"


def _tree_kinds(tree: Tree) -> dict[str, str]:
    """Those that suit the tree come first."""
    kinds = sorted(dict.fromkeys(WRITTEN.values()), key=lambda kind: kind.collects != bool(tree.frame.phylogram))
    return {ending: kind.name for kind in kinds for ending in kind.endings}


class Exports:
    def __init__(self, window: "MainWindow", memory: QSettings) -> None:
        self._window, self._workspace, self._memory = window, window.workspace, memory

    @property
    def study_file(self) -> Path | None:
        """That which holds the study that is shown, if any does."""
        own = self._workspace.own
        return None if self._workspace.presented or own.unsaved else own.file

    def open_dialog(self, title: str = "", *, movie: bool = False, kept: bool = False) -> None:
        """On the subject with this title, or else on the first figure or movie that applies."""
        player, was_playing = self._window.player, self._window.player.playing
        player.set_playing(False)  # the moment that is shown is the one that is exported

        def show(module: ModuleType) -> None:
            dialog = module.ExportDialog(self._window, self._memory)
            dialog.finished.connect(lambda: player.set_playing(was_playing))
            # A window manager may give the keys to nobody when two dialogs close at once, as they do on saving.
            dialog.accepted.connect(self._window.activateWindow, Qt.ConnectionType.QueuedConnection)
            dialog.open_on(title, movie=movie, kept=kept)

        self._window.jobs.start("export", "Loading", lambda _: map(import_module, [_DIALOG]), show)

    def scripting(self, saved: SavedFigure, movie: Mapping[str, Any] | None = None) -> Scripting:
        study, file = self._workspace.study, self.study_file

        def work(job: Job) -> Iterator[str]:
            from treeviewer.render.recipes.script import python_for

            output = file_stems([saved.name], "figure")[0] + saved.ending
            yield python_for(study, saved.recipe, saved.paper, file=file, output=output, movie=movie)

        return work

    def copy_script(self, recipe: Recipe, name: str) -> None:
        def copy(script: str) -> None:
            QApplication.clipboard().setText(script)
            unsaved = "It needs the study in a file: Save figure > Python > Save script saves both."
            self._window.job_bar.tell(f"Copied the Python. {unsaved * (not self.study_file)}")

        self._window.jobs.start("script", "Writing the Python", self.scripting(SavedFigure(name, recipe)), copy)

    def save_rows(self, name: str, rows: Callable[[], Iterable[Iterable[object]]]) -> None:
        self.save_with("Save the table", name, TABLE_KINDS, lambda path: write_rows(rows(), path))

    def save_tree(self, tree: Tree) -> None:
        def save(path: Path, job: Job) -> str:
            write(tree, path, progress=job.progress)
            moved = tree.frame.alignment_note
            dropped = unsaved_sentence([tree], path, " This format")
            return f"Saved {path.name}." + f" Its coordinates are {moved}." * bool(moved) + dropped

        self.ask_and_save("Save the tree", tree.name, _tree_kinds(tree), save)

    def save_all_trees(self) -> None:
        """Excluded trees stay out, since their files would not say so, and would join the next cohort."""
        entries = self._workspace.study.entries
        trees = [entry.tree for entry in entries if entry.exclusion is None]
        if not trees:
            self._window.banner.warn("There is nothing to save, since every tree is excluded.")
            return

        def save(path: Path, job: Job) -> str:
            folder = path.with_suffix("")
            if holds_many(path):
                write(trees, path, progress=job.progress)
            elif folder.is_dir() and any(folder.iterdir()):
                raise FileError(folder, "this folder has files already; give the name of a new one.")
            else:
                write_all(trees, folder, path.suffix.lower(), progress=job.progress)
            place = path.name if holds_many(path) else f"the folder {folder.name}"
            left_out = f" Left out {len(entries) - len(trees):,} excluded." * (len(entries) > len(trees))
            dropped = unsaved_sentence(trees, path, " This format")
            return f"Saved {counted(len(trees), 'tree')} in {place}.{left_out}{dropped}"

        title = "Save all trees" + ": name a new folder, and choose a format" * (not trees[0].frame.phylogram)
        self.ask_and_save(title, "saved trees", _tree_kinds(trees[0]), save)

    def save_distances(self) -> None:
        every, metric = kinds(self._workspace.study), self._workspace.study.settings.metric
        sorts = {kind: own for kind, own in every.items() if suits(in_force(metric, [own[0].tree]), [own[0].tree])}
        if len(sorts) < 2:
            self._save_distances(next(iter(sorts), None) if len(every) > 1 else None)
            return
        question = f"The cohort has trees of several kinds: {listed(list(sorts))}. Which should be compared?"
        answers = {
            f"{capitalised(kind)} ({len(own):,})": partial(self._save_distances, kind) for kind, own in sorts.items()
        }
        ask(self._window, "Save all distances", question, answers, "Cancel")

    def _save_distances(self, kind: str | None) -> None:
        study = self._workspace.study
        if (count := len(kinds(study)[kind] if kind else study.cohort)) < 2:
            self._window.banner.warn(
                f"Distances need two trees, and the cohort has {'one' if count else 'none'}"
                f"{' of that kind' * bool(kind)}. Excluded and derived trees do not count; include some, or open more."
            )
            return
        cohort = Cohort.of(study, kind)
        try:
            cohort.check_layouts()
        except TreeviewerError as error:
            self._window.banner.warn(str(error))
            return

        def save(path: Path, job: Job) -> str:
            prepare_shown(cohort, job)
            job.title = "Distances"
            write_matrix(cohort.names, cohort.distances(job.progress), cohort.settings.metric, path)
            metric = cohort.metric_note or cohort.settings.row.credit
            dropped = cohort.leaves_note if cohort.settings.row.sees == "leaves" else ""
            return " ".join(filter(None, [f"Saved {path.name}.", metric, cohort.account(), cohort.depth_note, dropped]))

        self.ask_and_save("Save all distances", f"distances {kind or ''}".strip(), TABLE_KINDS, save)

    def save_quality_table(self, rows: Sequence[Row]) -> None:
        self.save_with("Save the quality table", "quality", TABLE_KINDS, partial(write_quality_table, rows))

    def save_contact_sheet(self, rows: Sequence[Row]) -> None:
        from treeviewer.render.contact_sheet import sheet_files, write_contact_sheet  # it loads matplotlib's fonts

        def save(path: Path, job: Job) -> str:
            files = sheet_files(path, len(rows))
            in_another_process(partial(write_contact_sheet, rows, path, overwrite=True), job.progress)
            return f"Saved {path.name}" + f", and {counted(len(files) - 1, 'further page')}" * (len(files) > 1) + "."

        def further_pages(path: Path) -> list[Path]:
            return sheet_files(path, len(rows))[1:]

        kinds = {".pdf": "PDF", ".png": "PNG pages"}
        self.ask_and_save("Save the contact sheet", "contact sheet", kinds, save, beside=further_pages)

    def save_with(self, title: str, name: str, kinds: Mapping[str, str], write: Callable[[Path], object]) -> None:
        def save(path: Path, job: Job) -> str:
            write(path)
            return f"Saved {path.name}."

        self.ask_and_save(title, name, kinds, save)

    def ask_and_save(
        self,
        title: str,
        name: str,
        kinds: Mapping[str, str],
        save: Callable[[Path, Job], str],
        then: Callable[[], object] = lambda: None,
        *,
        beside: Beside = lambda path: (),
    ) -> None:
        def start(path: Path) -> None:
            self.start_saving([path, *beside(path)], partial(save, path), then)

        self._window.dialogs.choose_target(title, name, kinds, start, beside=beside)

    def start_saving(
        self,
        targets: Sequence[Path],
        save: Callable[[Job], str],
        then: Callable[[], object] = lambda: None,
        *,
        after: Callable[[], object] = lambda: None,
    ) -> None:
        """`save` runs in the background, and returns what to tell the user. `after` follows it there, come what may."""
        own = self._workspace.own

        def work(job: Job) -> Iterator[str]:
            try:
                check_targets(targets, filter(None, [own.file]))
                check_spared(own.study, targets)
                yield save(job)
            finally:
                after()

        def saved(sentence: str) -> None:
            self._window.job_bar.tell(sentence)
            then()

        self._window.jobs.start(f"save {targets[0]}", "Saving", work, saved)
