"""The sign in the status bar that work leaves this machine."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QWidget

from treeviewer.model.wording import counted

if TYPE_CHECKING:
    from treeviewer.runtime.remote.cluster import Cluster

_REFRESH_MS = 500


class ClusterBadge(QWidget):
    def __init__(self, cluster: "Cluster") -> None:
        super().__init__()
        self._cluster = cluster
        self.label, self.leave = QLabel(textFormat=Qt.TextFormat.PlainText), QPushButton("Disconnect")
        self.label.setToolTip("Distances, means and mask tracing run there. It is sent shapes, but no names of trees.")
        self.leave.setToolTip("Work on this machine from now on.")
        self.leave.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 0, 8, 0)
        row.addWidget(self.label)
        row.addWidget(self.leave)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        self.leave.clicked.connect(self._leave)
        self._timer.start()
        self._refresh()

    def _refresh(self) -> None:
        state = "connection lost" if self._cluster.is_lost else counted(self._cluster.workers, "worker")
        self.label.setText(f"Cluster {self._cluster.address}: {state}")

    def _leave(self) -> None:
        self._timer.stop()
        self._cluster.close()
        self.hide()
