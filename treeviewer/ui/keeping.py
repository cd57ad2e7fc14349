"""The study's file: opening and saving it, asking before work is lost, and recovering it after a crash."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from treeviewer.study import recovery
from treeviewer.study.file import ENDING
from treeviewer.study.file.archive import read_study, save_study
from treeviewer.study.history import History
from treeviewer.ui.dialogs import ask
from treeviewer.ui.jobs import Job
from treeviewer.ui.saved_view import restore_view, view_of
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

STUDY_KINDS = {ENDING: "Treeviewer study"}
Then = Callable[[], object]


class Keeper(QObject):
    _autosave_failed = Signal(object)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._workspace = window, window.workspace
        self._autosave = recovery.Autosave(self._autosave_failed.emit)
        self._autosave_failed.connect(self._report_autosave)
        self._workspace.changed.connect(self._follow)

    def open(self, path: Path, then: Then) -> None:
        """The file is read before anything is given up for it."""

        def read(job: Job) -> Iterator[History]:
            yield History(read_study(path, progress=job.progress), path.absolute())

        self._window.jobs.start("open study", "Opening", read, lambda history: self._adopt(history, then))

    def close(self) -> None:
        self.unless_unsaved("closing it", self.start_afresh)

    def start_afresh(self) -> None:
        self._window.jobs.cancel(*self._window.jobs.channels("open"))
        self._workspace.replace(History())
        self._workspace.look_at(mode=Mode.COMPARE)

    def save(self, then: Then = lambda: None) -> None:
        if not (file := self._workspace.own.file):
            self.save_as(then)
        elif self._workspace.own.overtaken:
            question = (
                f"{file.name} has been saved by another window or program since you opened or saved it.\n\n"
                "Replacing it would lose those changes. Save under another name to keep both."
            )
            answers = {"Save as…": partial(self.save_as, then), "Replace it": partial(self._save_to, file, then)}
            ask(self._window, "Save the study", question, answers, "Cancel")
        else:
            self._save_to(file, then)

    def save_as(self, then: Then = lambda: None) -> None:
        name = file.stem if (file := self._workspace.own.file) else "study"
        self._window.dialogs.choose_target("Save the study", name, STUDY_KINDS, partial(self._save_to, then=then))

    def unless_unsaved(self, doing: str, go_on: Then) -> None:
        """Go on at once, or once the user has saved or given up the work."""
        if not self._workspace.unsaved:
            go_on()
            return

        def save() -> None:
            self._workspace.stop_presenting()
            self.save(partial(self.unless_unsaved, doing, go_on))  # work may have gone on while it was written

        answers = {"Stop presenting and save" if self._workspace.presented else "Save": save, "Don't save": go_on}
        ask(self._window, "Unsaved work", f"The study has changes. Save it before {doing}?", answers, "Cancel")

    def quit_once_saved(self) -> None:
        window, jobs = self._window, self._window.jobs

        def quit_if_saved() -> None:
            if box.isVisible() and not jobs.channels("save"):
                box.close()
                window.close()

        def abandon() -> None:
            jobs.cancel(*jobs.channels("save"))
            window.close()

        sentence = "A file is still being saved. Treeviewer will quit when it is done."
        box = ask(window, "Quit", sentence, {"Abandon it and quit": abandon}, "Do not quit")
        jobs.failed.connect(box.close)  # the window stays, to say what went wrong
        jobs.changed.connect(quit_if_saved)
        box.finished.connect(lambda: jobs.changed.disconnect(quit_if_saved))

    def offer_recovery(self) -> None:
        self._window.jobs.start(
            "recover", "Looking for lost work", lambda _: iter(recovery.abandoned()[:1]), self._offer
        )

    def shut_down(self) -> None:
        self._autosave.close()

    def _offer(self, work: recovery.Abandoned) -> None:
        def read(job: Job) -> Iterator[History]:
            yield work.read(job.progress)

        def take_over() -> None:
            jobs.start("recover", "Recovering", lambda _: map(self._autosave.take_over, [work]), lambda _: None)

        def recover() -> None:
            jobs.start("open study", "Recovering", read, lambda history: self._adopt(history, take_over))

        def discard() -> None:
            work.discard()
            self.offer_recovery()

        jobs, where = self._window.jobs, f" in {work.file.name}" if work.file else ""
        question = (
            f"Treeviewer ended unexpectedly, but your unsaved work{where} can be recovered.\n\n"
            f"It is as it stood on {work.saved_at:%Y-%m-%d at %H:%M}."
        )
        ask(self._window, "Recover your work?", question, {"Recover": recover, "Discard": discard}, "Ask me next time")

    def _adopt(self, history: History, then: Then) -> None:
        def adopt() -> None:
            view = history.study.view
            self._workspace.replace(history)
            restore_view(self._window, view)
            self._follow()
            then()

        self.unless_unsaved("opening another", adopt)

    def _save_to(self, path: Path, then: Then) -> None:
        history = self._workspace.own
        history.look(view_of(self._window))
        study = history.study

        def write(job: Job) -> Iterator[None]:
            save_study(study, path, progress=job.progress)
            yield

        def saved(_: None) -> None:
            history.mark_saved(study, path.absolute())
            self._workspace.is_demo &= history is not self._workspace.own
            self._window.dialogs.remember([path])
            self._window.job_bar.tell(f"Saved {path.name}.")
            self._follow()
            then()

        self._window.jobs.start("save study", "Saving the study", write, saved)

    def _follow(self) -> None:
        workspace, file = self._workspace, self._workspace.own.file
        if workspace.unsaved and not workspace.presented:
            workspace.own.look(view_of(self._window))
        self._autosave.follow(History() if workspace.is_demo else workspace.own)
        name = file.stem if file else "Demo" if workspace.is_demo else "New study"
        name = "Presenting under pseudonyms" if workspace.presented else name
        self._window.setWindowTitle(f"{name}{' (unsaved)' * workspace.unsaved} – Treeviewer")

    def _report_autosave(self, error: Exception) -> None:
        cause = "" if self._workspace.presented else f" {error}"
        self._window.banner.warn(f"Your work is not being kept against a crash, so save it soon.{cause}")
