"""The choice, for a large cohort, of exact results at the cost of all pairs."""

from dataclasses import replace
from math import comb

from PySide6.QtWidgets import QCheckBox

from treeviewer.engine.statistics.landmarks import is_large
from treeviewer.study.cohort import Cohort
from treeviewer.ui.workspace import Workspace


class InFullBox(QCheckBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setToolTip("No landmarks and no samples, in all tabs. That can take hours.")
        self.clicked.connect(self._choose)

    def offer_for(self, cohort: Cohort | None) -> bool:
        """Whether it makes any difference."""
        self.setChecked(self._workspace.study.settings.in_full)
        self.setText(f"Measure all {comb(len(cohort or ()), 2):,} pairs")
        return bool(cohort and is_large(len(cohort), cohort.settings.metric))

    def _choose(self, in_full: bool) -> None:
        study = self._workspace.study
        self._workspace.do("Change options", study.with_settings(replace(study.settings, in_full=in_full)))
