"""The study that the window works on, and which part of it is looked at."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from itertools import count
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from treeviewer.study.entry import Entry
from treeviewer.study.history import History
from treeviewer.study.kinds import kinds
from treeviewer.study.study import Study
from treeviewer.study.subjects import Attachment, Subject
from treeviewer.ui.jobs import Job, Jobs

if TYPE_CHECKING:
    from treeviewer.study.opening import Arrival
    from treeviewer.study.pseudonyms import Pseudonymised

_Matched = tuple[Attachment | None, dict[str, Subject]]


class Mode(Enum):
    COMPARE = "Compare"
    CHECK = "Check"
    QUALITY = "Quality"
    SEGMENT = "Segment"


class Workspace(QObject):
    """All that the window shows comes from `study`, so presenting is only a matter of which study that is."""

    replaced = Signal()
    """Nothing of the study before may stay in view. `changed` follows."""
    changed = Signal()
    """The trees, table or settings. `looked` follows."""
    looked = Signal()
    """The mode, the pair or the current tree."""
    subjects_changed = Signal()
    pair_picked = Signal()
    """By the user, even if it is the same pair."""
    browsed = Signal()
    """A tree's name was clicked. `pair_picked` came first."""
    selected = Signal()
    pointed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.own = History()
        """The user's study, with its real names."""
        self.history = self.own
        """The one that is shown."""
        self.presented: Pseudonymised | None = None
        self.is_demo = False
        self.mode = Mode.COMPARE
        self.attachment: Attachment | None = None
        self.subjects: Mapping[str, Subject] = {}
        """By key. Matching is slow for thousands of trees, so these two follow the study by a moment."""
        self.selection: tuple[str, ...] = ()
        """The keys of the trees that are selected together, in the order of the list."""
        self.under_pointer: tuple[str, ...] = ()
        """The keys of the tree or pair that the pointer is on, in the list or in a plot."""
        self.browses_a = False
        """A panel is about tree A alone."""
        self._jobs = jobs
        self._current: str | None = None
        self._edits = count()

    @property
    def study(self) -> Study:
        return self.history.study

    @property
    def a(self) -> Entry | None:
        return self._entry(self.study.pair[0])

    @property
    def b(self) -> Entry | None:
        return self._entry(self.study.pair[1])

    @property
    def current(self) -> Entry | None:
        """The tree that is selected in the list, and shown in Check."""
        return self._entry(self._current) or self.a or next(iter(self.study.entries), None)

    @property
    def chosen(self) -> list[Entry]:
        """What the list's actions apply to: the selection, or else the current tree."""
        study = self.study
        return [study[key] for key in self.selection if key in study] or [*filter(None, [self.current])]

    @property
    def unsaved(self) -> bool:
        return self.own.unsaved and not self.is_demo

    def group_of(self, entry: Entry) -> str:
        return (subject.group or "") if (subject := self.subjects.get(entry.key)) else ""

    def replace(self, history: History, *, is_demo: bool = False) -> None:
        """What is being opened goes on arriving, unless it was meant for a study that is now closed."""
        self._jobs.cancel(*self._jobs.channels("demo", *["open"] * (not self.is_demo or is_demo)))
        self.own, self.is_demo, self.presented = history, is_demo, None
        self._show(history, None)

    def present(self, copy: "Pseudonymised") -> None:
        behind = {name: pseudonym for pseudonym, name in copy.names.items()}
        self.presented = copy
        self._switch(History(copy.study), behind)

    def stop_presenting(self) -> None:
        if copy := self.presented:
            self.presented = None
            self._switch(self.own, copy.names)

    def receive(self, arrival: "Arrival") -> None:
        self.history.receive(arrival)
        self._announce()

    def do(self, name: str, study: Study) -> None:
        self.history.do(name, study)
        self._announce()

    def edit(self, name: str, change: Callable[[Study], Study], then: Callable[[], object] = lambda: None) -> None:
        """Make a step in the background. If the study moves on meanwhile, the step is made again from there."""
        before = self.study

        def finish(after: Study) -> None:
            if self.study is not before:
                self.edit(name, change, then)
                return
            self.do(name, after)
            then()

        self._jobs.start(f"edit {next(self._edits)}", name, lambda _: map(change, [before]), finish)

    def undo(self) -> None:
        self._step(self.history.undo)

    def redo(self) -> None:
        self._step(self.history.redo)

    def set_pair(self, a: str | None, b: str | None) -> None:
        self.history.study = self.study.with_pair(a, b)
        self.pair_picked.emit()
        self.looked.emit()

    def select(self, keys: Iterable[str]) -> None:
        before, wanted = self.selection, set(keys)
        self.selection = tuple(entry.key for entry in self.study.entries if entry.key in wanted) if wanted else ()
        if self.selection != before:
            self.selected.emit()

    def point_at(self, *parts: object) -> None:
        """Those of these that are trees' keys."""
        keys = tuple(part for part in parts if isinstance(part, str) and part in self.study)
        if keys != self.under_pointer:
            self.under_pointer = keys
            self.pointed.emit()

    def pick(self, key: str, *, as_b: bool) -> None:
        self.set_pair(*self.study.picked(key, as_b=as_b).pair)

    def browse_to(self, key: str) -> None:
        """As a click on its name does: it becomes the current tree and, in Compare, B or the patient."""
        self.look_at(key)
        if self.mode is Mode.COMPARE and key != self.study.pair[0]:
            self.pick(key, as_b=not self.browses_a)
        else:
            self.pair_picked.emit()
        self.browsed.emit()

    def look_at(self, which: str | None = None, mode: Mode | None = None) -> None:
        self._current = self.study[which].key if which else self._current
        self.mode = mode or self.mode
        self.looked.emit()

    def _entry(self, key: str | None) -> Entry | None:
        return self.study[key] if key and key in self.study else None

    def _step(self, step: Callable[[], None]) -> None:
        """The tree that it changes becomes the current one, so that nothing is undone out of sight."""
        before = {entry.key: entry for entry in self.study.entries}
        step()
        changed = [own.key for own in self.study.entries if (old := before.get(own.key)) is not own and old != own]
        if changed and (current := self.current) and current.key not in changed:
            self._current = changed[0]
        self._announce()

    def _switch(self, history: History, names: Mapping[str, str]) -> None:
        """Go to the same trees under their other names. A mean that was added while presenting has none."""
        a, b, current = (names.get(entry.name) if entry else None for entry in (self.a, self.b, self.current))
        study = history.study.with_settings(self.study.settings)
        history.do("Change options", study.with_pair(a, b) if a and b else study)
        self._show(history, current and history.study[current].key)

    def _show(self, history: History, current: str | None) -> None:
        self._jobs.cancel(*self._jobs.channels("edit", "present"))
        self.history, self._current, self.attachment, self.subjects = history, current, None, {}
        self.selection = ()
        self.point_at()
        self.replaced.emit()
        self._announce()

    def _announce(self) -> None:
        study = self.study

        def match(job: Job) -> Iterator[_Matched]:
            kinds(study)  # remembered, for the cohort that is made once this ends
            subjects = ((entry.key, study.subject(entry.key)) for entry in study.entries)
            yield study.attachment, {key: subject for key, subject in subjects if subject}

        if study.table:
            # The list and every result wait for it to catch up with the study.
            self._jobs.start("subjects", "Matching subjects", match, self._matched, cancellable=False)
        else:
            self._jobs.cancel("subjects")
            self._matched((None, {}))
        self.changed.emit()
        self.select(self.selection)
        self.looked.emit()

    def _matched(self, matched: _Matched) -> None:
        self.attachment, self.subjects = matched
        self.subjects_changed.emit()
