"""The status bar: the running job, its progress, and Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QStatusBar, QWidget

from treeviewer.runtime.spreading import cluster_in_use
from treeviewer.ui.cluster_badge import ClusterBadge
from treeviewer.ui.jobs import Job, Jobs

_TELL_MS = 12_000
_SHOW_AFTER_MS = 150  # quicker jobs would only flicker


class JobBar(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.title, self.cancel = QLabel(textFormat=Qt.TextFormat.PlainText), QPushButton("Cancel")
        self.title.setMinimumWidth(1)  # or a long one would widen a narrow window for good
        self.cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or hiding it would send the keys elsewhere
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(160, 8)
        self._row = QWidget()
        row = QHBoxLayout(self._row)
        row.setContentsMargins(8, 0, 8, 0)
        row.addStretch()
        for widget in (self.title, self._bar, self.cancel):
            row.addWidget(widget)
        self.addPermanentWidget(self._row)
        if cluster := cluster_in_use():
            self.addPermanentWidget(ClusterBadge(cluster))
        self.setFixedHeight(self.cancel.sizeHint().height() + 6)  # so that the views keep their size
        self._row.hide()
        self._delay = QTimer(self, singleShot=True, interval=_SHOW_AFTER_MS)
        self._delay.timeout.connect(self._row.show)
        self.cancel.clicked.connect(self._cancel)
        jobs.failed.connect(self.clearMessage)
        jobs.changed.connect(self._refresh)
        jobs.progressed.connect(self._refresh)

    def tell(self, sentence: str) -> None:
        self.showMessage(sentence, _TELL_MS)

    def _foremost(self) -> Job | None:
        """What the user asked for comes before the small jobs that it sets off."""
        jobs = self._jobs
        channels = jobs.channels("open", "save") or jobs.channels("analysis") or [*jobs.running]
        return jobs.running[channels[-1]] if channels else None

    def _cancel(self) -> None:
        if job := self._foremost():
            self._jobs.cancel(job.channel)

    def _refresh(self) -> None:
        if not (job := self._foremost()):
            self._delay.stop()
            self._row.hide()
            return
        self.cancel.setEnabled(job.cancellable)
        count = f"{job.done}%" if job.total == 100 else f"{job.done:,} of {job.total:,}"
        self.title.setText(f"{job.title}: {count}" if job.total > 1 else f"{job.title}…")
        self._bar.setRange(0, job.total)
        self._bar.setValue(job.done)
        if self._row.isHidden() and not self._delay.isActive():
            self._delay.start()
