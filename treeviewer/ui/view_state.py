"""What the linked views have in common."""

from PySide6.QtCore import QObject, QTimer, Signal

from treeviewer.model.arrays import Floats
from treeviewer.render.camera import Camera
from treeviewer.render.stage import Role, Stage
from treeviewer.render.theme import DARK, Theme

_SETTLE_MS = 160
Strands = dict[Role, int]


class ViewState(QObject):
    changed = Signal()
    """Anything but the time."""
    time_changed = Signal()
    picked = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stage: Stage | None = None
        self.camera: Camera | None = None
        self.theme = DARK
        self.t = 0.0
        self.hovered: Strands = {}
        self.pinned: Strands = {}
        self._turned = self._close_up = False
        self.camera_moving = self.time_moving = False
        self._camera_rest = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._camera_rest.timeout.connect(self._settle_camera)
        self._time_rest = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._time_rest.timeout.connect(self._settle_time)

    def set_stage(self, stage: Stage | None) -> None:
        before, self.stage = self.stage, stage
        if not (before and stage and before.figures is stage.figures):
            self.hovered, self.pinned = {}, {}
            self.camera = self._camera_for(stage, before) if stage else None
            self.picked.emit()
        self.changed.emit()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.changed.emit()

    def frame_trees(self, rotation: Floats | None = None) -> None:
        if self.stage and self.camera:
            self._turned, self._close_up = self._turned or rotation is not None, False
            self.camera = self.stage.camera(self.camera.rotation if rotation is None else rotation)
            self.changed.emit()

    def move_camera(self, camera: Camera) -> None:
        turning = self.camera is not None and camera.rotation is not self.camera.rotation
        self._turned, self._close_up = self._turned or turning, self._close_up or not turning
        self.camera, self.camera_moving = camera, True
        self._camera_rest.start()
        self.changed.emit()

    def set_time(self, t: float) -> None:
        self.t, self.time_moving = min(max(t, 0.0), 1.0), True
        self._time_rest.start()
        self.time_changed.emit()

    def point_at(self, hit: tuple[Role, int] | None, *, pin: bool = False) -> None:
        strands = self.stage.counterparts(*hit) if hit and self.stage else {}
        if strands != self.hovered or pin:
            self.hovered, self.pinned = strands, strands if pin else self.pinned
            self.picked.emit()
            self.changed.emit()

    def _camera_for(self, stage: Stage, before: Stage | None) -> Camera:
        """While A stays, so does a region that the user has chosen. A chosen direction stays in any case."""
        if not (before and self.camera) or before.flat != stage.flat:
            self._turned = self._close_up = False
            return stage.camera()
        self._close_up &= before.trees[0].name == stage.trees[0].name
        return self.camera if self._close_up else stage.camera(self.camera.rotation if self._turned else None)

    def _settle_camera(self) -> None:
        self.camera_moving = False
        self.changed.emit()

    def _settle_time(self) -> None:
        self.time_moving = False
        self.time_changed.emit()
