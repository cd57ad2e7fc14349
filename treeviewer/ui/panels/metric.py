"""The choice of the study's metric."""

from dataclasses import replace

from treeviewer.engine.spaces.metrics import METRICS
from treeviewer.ui.widgets import DropDown
from treeviewer.ui.workspace import Workspace


class MetricBox(DropDown):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setToolTip(
            "For all tabs. With radius, calibre counts. Wasserstein and bottleneck compare persistence diagrams,\n"
            "of radial distance unless they name another; morphs and means are then by QED."
        )
        self.fill({name: metric.title for name, metric in METRICS.items()})
        self.activated.connect(self._choose)
        workspace.changed.connect(self._follow)
        self._follow()

    def _choose(self) -> None:
        study = self._workspace.study
        self._workspace.do("Change metric", study.with_settings(replace(study.settings, metric=self.currentData())))

    def _follow(self) -> None:
        self.select(self._workspace.study.settings.metric)
