"""Opening files and the demo from the window, and saying what came of it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from treeviewer.engine.spaces.suiting import traits
from treeviewer.formats.limits import UnclearImage, UnclearSegment
from treeviewer.formats.phylogenies.nexus import DRAWABLE
from treeviewer.formats.reading import Options
from treeviewer.formats.table import ENDINGS
from treeviewer.formats.tables.columns import UnclearColumns
from treeviewer.model.progress import Progress
from treeviewer.model.wording import counted
from treeviewer.runtime.compiling import kernels_compiled
from treeviewer.study.demo import growing_demo
from treeviewer.study.file import ENDING, is_study_file
from treeviewer.study.history import History
from treeviewer.study.opening import Arrival, opening
from treeviewer.study.study import Study
from treeviewer.study.subjects import Attachment
from treeviewer.ui.banner import Offer
from treeviewer.ui.eyes import MIRROR, mixed_eyes
from treeviewer.ui.grey.offers import ADJUST, SEGMENT_ANYWAY, is_segmented, segment_image
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.measures_choices import REFERENCE_PAGE
from treeviewer.ui.panels.tabs import MEASURES, TABS
from treeviewer.ui.workspace import Mode

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_DEMO_NOTICE = "These demo trees are synthetic. Drop your own files or a folder here, or use Open."
_COMPILING = "Opening. The first mask or surface ever waits for the tracer to be compiled"
_SLOW_SECONDS = 1.0
_KINDS = {"Trees, images, surfaces, tables and studies": [*ENDINGS, ENDING], "Studies": [ENDING]}


class _News(NamedTuple):
    arrival: Arrival
    fit: Attachment | None
    is_patient: bool


class Opener:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._workspace = window, window.workspace
        self._openings = count()

    def choose_files(self) -> None:
        self._window.dialogs.choose_files("Open", _KINDS, self.open, several=True)

    def choose_folder(self) -> None:
        self._window.dialogs.choose_folder("Open a folder of trees, masks, DICOM slices or curves", self.open)

    def open(self, paths: Sequence[Path]) -> None:
        """A study takes the place of what is open. Other files join it, unless it is the demo."""
        if self._workspace.presented:
            self._window.banner.warn("Nothing can be opened under pseudonyms; stop presenting first.")
            return
        self._window.dialogs.remember(paths)
        if study := next(filter(is_study_file, paths), None):
            self._window.keeper.open(study, then=partial(self.read, [path for path in paths if path != study]))
        else:
            self.read(paths)

    def open_demo(self) -> None:
        def add(arrival: Arrival) -> None:
            self._workspace.receive(arrival)
            if arrival.first:
                self._window.banner.inform(_DEMO_NOTICE)

        self._workspace.replace(History(), is_demo=True)
        self._workspace.look_at(mode=Mode.COMPARE)
        self._window.jobs.start("demo", "Growing the demo trees", lambda job: growing_demo(job.progress), add)

    def read(self, paths: Sequence[Path], options: Options | None = None) -> None:
        workspace, brought = self._workspace, 0

        def arrivals(job: Job) -> Iterator[_News]:
            beside = None if workspace.is_demo else workspace.study
            for arrival in opening(paths, reading_progress(job), options, beside=beside):
                # Traits and matching are remembered, so the window need not wait for them.
                for entry in arrival.entries:
                    traits(entry.tree)
                fit = arrival.into(workspace.study).attachment if arrival.table else None
                yield _News(arrival, fit, _is_one_airway(arrival, job))

        def add(news: _News) -> None:
            nonlocal brought
            arrival, fit, is_patient = news
            brought += len(arrival.entries)
            if arrival.table and not brought and arrival.table.name in {path.name for path in paths}:
                self._window.subjects.attach(next(path for path in paths if path.name == arrival.table.name))
                arrival, fit = replace(arrival, table=None), None
            self._receive(arrival, is_patient)
            # The job may have matched the table before the last trees were taken in.
            self._report(arrival, fit and workspace.study.attachment, () if brought else paths)

        if paths:
            self._window.jobs.start(f"open {next(self._openings)}", "Opening", arrivals, add)

    def draw(self, path: Path) -> None:
        """The network of a NEXUS file's locations or splits."""
        analyses = self._window.analyses
        analyses.network_files.append(path)
        analyses.options["Variants"] |= {"page": "Network", "network source": "file"}
        analyses.restored.emit()
        self._window.centre.side.open(next(tab for tab in TABS if tab.title == "Variants"))

    def leave_demo(self) -> None:
        """The user's own trees take its place."""
        if self._workspace.is_demo:
            self._workspace.replace(History(Study(settings=self._workspace.study.settings)))

    def _receive(self, arrival: Arrival, is_patient: bool) -> None:
        """One airway is shown named and measured, unless it joins trees that are being compared."""
        workspace = self._workspace
        if arrival.entries or arrival.study:
            self.leave_demo()
        analyses = self._window.analyses
        is_patient &= not workspace.study.entries or analyses.tab is MEASURES
        page = analyses.options[MEASURES.title].get("page") if analyses.tab is MEASURES else None
        if page == REFERENCE_PAGE and workspace.a and not is_patient:  # they are the reference, and the patient stays
            arrival = replace(arrival, first=False)
        workspace.receive(arrival)
        if is_patient:
            key, before = workspace.study.chief_of(arrival.entries[0].paths).key, workspace.study.pair
            self._window.centre.side.open(MEASURES)
            workspace.look_at(key)
            workspace.set_pair(key, next((own for own in before if own and own != key), None))
        elif arrival.first:
            first = arrival.entries[0]
            alone = all(entry.paths == first.paths for entry in arrival.entries)
            key = workspace.study.chief_of(first.paths).key
            workspace.look_at(key, Mode.CHECK if alone and first.tree.source else None)
            if first.tree.frame.laid_out and not first.tree.frame.phylogram:  # no other tab has anything to say of it
                self._window.centre.side.open(next(tab for tab in TABS if tab.title == "Branching"))
        if grey := next((entry for entry in arrival.entries if entry.paths and is_segmented(entry)), None):
            sentence = f"{grey.files[0]} is a grey image, and was segmented on the defaults. Check the result."
            self._window.banner.inform(
                sentence, offer=Offer(ADJUST, partial(segment_image, self._window, grey.paths[0]))
            )

    def _report(self, arrival: Arrival, fit: Attachment | None, fruitless: Sequence[Path]) -> None:
        unclear = [error for error in arrival.failures if isinstance(error, UnclearColumns)]
        failures = [error for error in arrival.failures if not isinstance(error, UnclearColumns)]
        if drawable := next((error for error in failures if error.cause.endswith(DRAWABLE)), None):
            failures.remove(drawable)
            self.draw(Path(drawable.path))
        sentences, offer = [], None
        if failures:
            first = f"{Path(failures[0].path).name}: {failures[0].cause}"
            sentences.append(f"{len(failures):,} files could not be opened. " * (len(failures) > 1) + first)
        if fit and (table := arrival.table):
            sentences.append(self._window.subjects.announcement(table, fit))
            offer = Offer("Subject table…", self._window.subjects.show)
        if notices := len(arrival.notices):
            sentences.append(f"Passed over {counted(notices, 'file that is no tree', 'files that are no trees')}.")
        study = self._workspace.study
        if not (arrival.entries or arrival.study) and not fruitless and (mixed := mixed_eyes(study, study.cohort)):
            sentences.append(mixed)
            offer = Offer(MIRROR, self._window.editor.mirror_left_eyes)
        if grey := next((error for error in failures if isinstance(error, UnclearImage)), None):
            offer = Offer(SEGMENT_ANYWAY, partial(segment_image, self._window, Path(grey.path)))
        if segmented := [error for error in failures if isinstance(error, UnclearSegment)]:
            offer = Offer("Choose a segment…", partial(self._window.editor.choose_segment, segmented))
        details = [*failures, *arrival.notices] if len(failures) > 1 or arrival.notices else []
        if sentences:
            say = self._window.banner.warn if failures else self._window.banner.inform
            say(" ".join(sentences), "\n".join(map(str, details)), offer=offer)
        self._ask_columns(unclear, fruitless)

    def _ask_columns(self, questions: Sequence[UnclearColumns], fruitless: Sequence[Path]) -> None:
        """One question for all the files with the same headings."""
        if not questions:
            return
        from treeviewer.ui.columns_dialog import ColumnsDialog

        alike = [question for question in questions if question.headings == questions[0].headings]
        others = [question for question in questions if question not in alike]
        # Opening the folder itself again also finds its subject table.
        paths = fruitless if fruitless and not others else [Path(question.path) for question in alike]
        dialog = ColumnsDialog(self._window, alike)
        skipped = f"Left {counted(len(alike), 'table')} unopened, since it is unclear which column is which."
        dialog.accepted.connect(lambda: self.read(paths, Options(columns=dialog.answers)))
        dialog.rejected.connect(lambda: self._window.job_bar.tell(skipped))
        dialog.finished.connect(lambda: self._ask_columns(others, ()))
        dialog.open()


def _is_one_airway(arrival: Arrival, job: Job) -> bool:
    from treeviewer.study.anatomy.named_found import pose_of

    if not (arrival.first and len({entry.paths for entry in arrival.entries}) == 1):
        return False
    chief = max(arrival.entries, key=lambda entry: (entry.in_cohort, entry.chief))
    return pose_of(chief.tree, job.progress) is not None


def reading_progress(job: Job) -> Progress:
    """The job's progress, with the reason for a long wait where it may be the compiler."""
    title, reached, since = job.title, 0, time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal reached, since
        if done != reached:
            reached, since = done, time.monotonic()
        waiting = time.monotonic() - since > _SLOW_SECONDS and not kernels_compiled("tracing")
        job.title = _COMPILING if waiting else title
        job.progress(done, 0 if waiting else total)

    return progress
