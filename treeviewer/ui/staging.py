"""The jobs that keep the views up to date with the pair, a panel's exhibit, or the tree that is being checked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from treeviewer.engine.spaces.suiting import suits
from treeviewer.model.tree import Tree
from treeviewer.render.camera import Camera
from treeviewer.render.colouring import BY_ANATOMY, DEFAULT_COLOURING, colourings
from treeviewer.render.exhibit import Exhibit
from treeviewer.render.stage import Stage
from treeviewer.study.in_use import in_use
from treeviewer.study.pair import compare, reading
from treeviewer.study.settings import Settings
from treeviewer.ui.jobs import Job, Jobs, wait_for_kernels
from treeviewer.ui.showcase import Showcase
from treeviewer.ui.view_state import ViewState
from treeviewer.ui.workspace import Mode, Workspace

if TYPE_CHECKING:
    from treeviewer.study.cohort import Cohort

_PREVIEW_AFTER_MS = 250


class _Request(NamedTuple):
    mode: Mode
    keys: tuple[str, ...] = ()
    trees: tuple[Tree, ...] = ()
    settings: Settings | None = None
    frame: object = None
    """That of the cohort, while an analysis is open."""
    exhibit: Exhibit | None = None

    def is_but_for_frame(self, other: "_Request") -> bool:
        return self._replace(frame=other.frame) == other


class Staging(QObject):
    changed = Signal()
    exhibit_changing = Signal()

    def __init__(self, workspace: Workspace, state: ViewState, jobs: Jobs) -> None:
        super().__init__(state)
        self.colouring = DEFAULT_COLOURING
        self.next_camera: Camera | None = None
        """For the stage that is on its way."""
        self._workspace, self._state, self._jobs = workspace, state, jobs
        self._cohort: Cohort | None = None
        self._showcase = Showcase()
        self._wanted = self._shown = _Request(workspace.mode)
        self._drawing_exhibit = self._at_work = False
        self._set_aside: dict[Mode, tuple[_Request, Stage, Camera | None]] = {}
        self._preview: Stage | None = None
        self._preview_timer = QTimer(self, singleShot=True, interval=_PREVIEW_AFTER_MS)
        self._preview_timer.timeout.connect(lambda: self._show(self._preview))
        workspace.replaced.connect(self._forget)
        workspace.looked.connect(self._follow)
        jobs.changed.connect(self._notice_end)

    @property
    def colouring_in_force(self) -> str:
        return self._colouring_for((), self._wanted.exhibit) if self._wanted.exhibit else self.colouring

    def set_colouring(self, colouring: str, exhibit: Exhibit | None = None) -> None:
        """Of this exhibit or the one in view, and otherwise of pairs."""
        if exhibit := exhibit or self._wanted.exhibit:
            self._showcase.prefer(exhibit, colouring)
        else:
            self.colouring = colouring
        self._recolour()

    def set_cohort(self, cohort: "Cohort | None") -> None:
        """A pair from this cohort is shown in its frame."""
        self._cohort = cohort
        self._follow()

    def set_exhibit(self, exhibit: Exhibit | None, *, awaited: bool = False) -> None:
        """While one is `awaited`, nothing is shown."""
        if exhibit is not self._showcase.exhibit:
            self.exhibit_changing.emit()
        self._showcase.exhibit, self._showcase.awaited = exhibit, awaited
        self._follow()

    def restage(self) -> None:
        """Unless what is wanted is in view already."""
        (_, _, trees, settings, frame, exhibit), before = self._wanted, self._state.stage
        if not trees or (before and before.is_complete and self._wanted == self._shown):
            return
        colouring, wish = self._colouring_for(trees, exhibit), self.colouring
        cohort, pair = self._cohort, (self._workspace.a, self._workspace.b)
        self._showcase.note(before, self._shown.frame, self._state.camera)
        origin = self._showcase.origin_in(frame, exhibit)

        def stages(job: Job) -> Iterator[Stage]:
            if exhibit:
                yield Stage.of(exhibit, colouring, origin).meshed()
                return
            if settings is None:
                yield Stage.checking(trees[0], colouring, before=before)
                return
            yield (as_read := Stage.of(trees, colouring).meshed())
            if as_read.is_complete:
                if len(trees) == 2 and suits(settings.row, trees):
                    first, second = settings.prepared(list(trees), job.progress)
                    yield replace(as_read, reading=reading(first, second, settings, job.progress))
                return
            wait_for_kernels(job, settings.suited_to(trees).row)
            a, b = pair
            assert a and b
            if cohort:
                path = cohort.geodesic(a, b, job.progress)
            else:
                path = in_use(compare, a.tree, b.tree, settings, job.progress)
            stage = Stage.of(path, colouring)
            yield (_examined(stage, wish) if wish in BY_ANATOMY else stage).meshed()

        self._drawing_exhibit = bool(exhibit)
        title = "Finding the geodesic" if len(trees) == 2 and not exhibit else "Drawing the tree"
        self._jobs.start("stage", title, stages, self._staged)
        self._at_work = True

    def _stop(self) -> None:
        self._at_work, self._preview = False, None
        self._preview_timer.stop()
        self._jobs.cancel("stage")

    def _notice_end(self) -> None:
        """After Cancel or a refusal, what was in view must not pass for what was asked."""
        if self._at_work and "stage" not in self._jobs.running:
            self._at_work = False
            if self._shown != self._wanted:
                self._show(self._preview)

    def _request(self) -> _Request:
        workspace, mode = self._workspace, self._workspace.mode
        frame = self._cohort.frame if self._cohort and mode is Mode.COMPARE else None
        if mode is Mode.COMPARE and ((exhibit := self._showcase.exhibit) or self._showcase.awaited):
            return _Request(mode, (), exhibit.trees if exhibit else (), None, frame, exhibit)
        shown = {Mode.COMPARE: (workspace.a, workspace.b), Mode.CHECK: (workspace.current,)}.get(mode, ())
        entries = [entry for entry in shown if entry]
        settings = workspace.study.settings if mode is Mode.COMPARE else None
        keys, trees = tuple(entry.key for entry in entries), tuple(entry.tree for entry in entries)
        return _Request(mode, keys, trees, settings, frame)

    def _follow(self) -> None:
        before, self._wanted = self._wanted, self._request()
        if self._wanted == before:
            return
        # Exhibits may come faster than they are drawn, so the one in hand is finished first.
        if self._wanted.exhibit and self._drawing_exhibit and "stage" in self._jobs.running:
            return
        self._stop()
        if not self._wanted.is_but_for_frame(before):
            self.next_camera = None
        if (stage := self._state.stage) and self._wanted.mode is not before.mode and stage.is_complete:
            self._set_aside[before.mode] = self._shown, stage, self._state.camera
        if self._wanted.mode is not before.mode or not self._wanted.trees:
            self._show(None)
        if (kept := self._set_aside.pop(self._wanted.mode, None)) and kept[0] == self._wanted:
            self.next_camera = kept[2]
            self._show(kept[1])
        else:
            self.restage()

    def _forget(self) -> None:
        self._stop()
        self._wanted, self._set_aside = _Request(self._workspace.mode), {}
        self._show(None)
        self._cohort, self._showcase = None, Showcase()

    def _colouring_for(self, trees: Sequence[Tree], exhibit: Exhibit | None, airways: bool = False) -> str:
        wishes = [*(self._showcase.wishes(exhibit) if exhibit else ()), self.colouring]
        choices = exhibit.colourings if exhibit else colourings(trees, airways=airways)
        return next((wish for wish in wishes if wish and wish in choices), DEFAULT_COLOURING)

    def _recolour(self) -> None:
        self._jobs.cancel("colour")
        stage, wish = self._state.stage, self.colouring
        if not stage:
            return
        if stage.is_complete and not (stage.exhibit or stage.poses):
            self._jobs.start("colour", "Colouring", lambda _: map(_examined, [stage], [wish]), self._recoloured)
        elif stage.colouring != (wanted := self._colouring_for(stage.trees, stage.exhibit, any(stage.poses))):
            self._jobs.start("colour", "Colouring", lambda _: map(stage.coloured, [wanted]), self._recoloured)

    def _staged(self, stage: Stage) -> None:
        """The trees as loaded come first. They are shown only if the geodesic is slow to follow, or fails."""
        if stage.exhibit:
            self._drawing_exhibit = False
            self._show(stage)
            self.restage()
        elif stage.is_complete or not self._state.stage:
            self._show(stage)
        else:
            self._preview = stage
            if not self._wanted.is_but_for_frame(self._shown):
                self._preview_timer.start()

    def _recoloured(self, stage: Stage) -> None:
        self._state.set_stage(stage)
        self.changed.emit()

    def _show(self, stage: Stage | None) -> None:
        self._preview_timer.stop()
        edited = self._wanted.mode is Mode.CHECK and self._wanted.keys == self._shown.keys
        self._showcase.note(self._state.stage, self._shown.frame, self._state.camera)
        self._shown, self._preview = self._wanted._replace(exhibit=stage.exhibit if stage else None), None
        self._state.set_stage(stage, edited=edited, camera=self._showcase.camera_for(stage))
        if stage and self.next_camera:
            self._state.restore_camera(self.next_camera)
            self.next_camera = None
        self._recolour()
        self.changed.emit()


def _examined(stage: Stage, wish: str) -> Stage:
    """Airways can be coloured by their anatomy, and may contradict their headers."""
    stage = stage.examined()
    colouring = wish if wish in stage.colourings else DEFAULT_COLOURING
    return stage.coloured(colouring) if colouring != stage.colouring or colouring in BY_ANATOMY else stage
