"""The study being worked on: its steps to undo and redo, and whether it is saved."""

from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from treeviewer.study.opening import Arrival
from treeviewer.study.study import Study

MOST_STEPS = 100


class _Step(NamedTuple):
    name: str
    study: Study


class History:
    """A step is a whole study, which shares its untouched trees with the others. The pair and view are no steps."""

    def __init__(self, study: Study | None = None, file: Path | None = None) -> None:
        self.study = study or Study()
        self.file = file
        """Where the study was last saved, or opened from."""
        self._saved, self._saved_at = self.study, _time_of(file)
        self._done: deque[_Step] = deque(maxlen=MOST_STEPS)
        self._undone: deque[_Step] = deque()

    @property
    def undo_name(self) -> str | None:
        return self._done[-1].name if self._done else None

    @property
    def redo_name(self) -> str | None:
        return self._undone[-1].name if self._undone else None

    @property
    def unsaved(self) -> bool:
        """Closing would lose work. Files that were only opened, and settings, count once the study has a file."""
        if self.file is None:
            return bool(self.study.entries) and _work(self.study)[:-1] != _work(self._saved)[:-1]
        return _work(self.study) != _work(self._saved)

    @property
    def overtaken(self) -> bool:
        """Another window or command has saved the file since, so saving again would lose its work."""
        return _time_of(self.file) not in (None, self._saved_at)

    def do(self, name: str, study: Study) -> None:
        """Go on to `study`. If only its pair or view differs, or nothing, there is nothing to undo."""
        if _work(study) != _work(self.study):
            self._done.append(_Step(name, self.study))
            self._undone.clear()
        self.study = study

    def look(self, view: Mapping[str, Any]) -> None:
        self.study = self.study.with_view(view)

    def undo(self) -> None:
        self._step(self._done, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._done)

    def receive(self, arrival: Arrival) -> None:
        """Take what was opened into every step, so that undoing an edit made meanwhile does not drop it."""
        if arrival.study is not None and not self.study.entries:
            self._done.clear()
            self._undone.clear()
            self.study = arrival.study
            self.mark_saved(arrival.study, arrival.study_file)
            return
        self.study = arrival.into(self.study)
        self._saved = self._saved if self.file else arrival.into(self._saved)
        for steps in (self._done, self._undone):
            for index, step in enumerate(list(steps)):
                steps[index] = step._replace(study=arrival.into(step.study))

    def mark_saved(self, study: Study, file: Path | None) -> None:
        """`study` is what was written; work may have gone on since."""
        self._saved, self.file, self._saved_at = study, file, _time_of(file)

    def _step(self, source: deque[_Step], opposite: deque[_Step]) -> None:
        if not source:
            return
        name, study = source.pop()
        opposite.append(_Step(name, self.study))
        pair = self.study.pair
        still_listed = pair[0] is not None and all(key is None or key in study for key in pair)
        study = study if study.view is self.study.view else study.with_view(self.study.view)
        self.study = study.with_pair(*(pair if still_listed else study.pair))


def _work(study: Study) -> tuple[object, ...]:
    return study.entries, study.table, study.figures, study.settings


def _time_of(file: Path | None) -> int | None:
    return file.stat().st_mtime_ns if file and file.exists() else None
