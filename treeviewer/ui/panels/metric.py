"""The choice of the study's metric."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt

from treeviewer.engine.spaces.metrics import AUTOMATIC, DEFAULT, METRICS, RELIABLE, Metric, by_family
from treeviewer.engine.spaces.suiting import in_force, lack, suits, traits
from treeviewer.model.tree import Tree
from treeviewer.ui.widgets import DropDown
from treeviewer.ui.workspace import Workspace

_FLAGS_ROLE = Qt.ItemDataRole.UserRole - 1
_AUTOMATIC_TIP = (
    f"{RELIABLE.title} for the distances, map, clusters and group tests of 3D trees with radii, since it is the more "
    f"reliable there.\n{DEFAULT.title} for pairs, means, variation, results by branch, and all else."
)


def choose_metric(workspace: Workspace, name: str) -> None:
    study = workspace.study
    workspace.do("Change metric", study.with_settings(replace(study.settings, metric=name)))


def _automatic_title(metric: Metric) -> str:
    return f"Automatic ({metric.title})"


class MetricBox(DropDown):
    """It shows the metric that is in force for the trees in hand, and greys out those that do not suit them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._trees: Sequence[Tree] = ()
        self._unlike: Sequence[Tree] = ()
        """One of each sort that the metrics tell apart, to speak for thousands."""
        self._of_cohort = False
        words = {AUTOMATIC: _automatic_title(RELIABLE)}
        for family, metrics in by_family(METRICS.values()).items():
            words |= {family: family} | {metric.name: metric.title for metric in metrics}
        self.fill(words)
        self.setMaxVisibleItems(len(words))
        self._rows = {name: row for row, name in enumerate(words)}
        heading = self.font()
        heading.setBold(True)
        for family in words.keys() - {AUTOMATIC, *METRICS}:
            self._enable(family, False)
            self.setItemData(self._rows[family], heading, Qt.ItemDataRole.FontRole)
        self.setItemData(self._rows[AUTOMATIC], _AUTOMATIC_TIP, Qt.ItemDataRole.ToolTipRole)
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        self.activated.connect(lambda: choose_metric(workspace, self.currentData()))
        workspace.changed.connect(self._follow)
        self._grey_out()

    def offer_for(self, trees: Sequence[Tree], *, of_cohort: bool = False) -> None:
        """`of_cohort`: the tab rests on the distances among them all."""
        self._of_cohort = of_cohort
        if trees != self._trees:
            self._trees, self._unlike = trees, list({traits(tree): tree for tree in trees}.values())
            self._grey_out()
        self._follow()

    def _grey_out(self) -> None:
        for name, metric in METRICS.items():
            missing = next(filter(None, (lack(metric, tree) for tree in self._unlike)), "")
            self._enable(name, suits(metric, self._unlike))
            tip = metric.tip + f"\nIt needs {missing} in every tree." * bool(missing)
            self.setItemData(self._rows[name], tip, Qt.ItemDataRole.ToolTipRole)
        self._follow()

    def _enable(self, name: str, enabled: bool) -> None:
        """Not through the model's items: PySide keeps their wrappers after Qt frees them, and takes others for them."""
        flags = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled
        self.setItemData(self._rows[name], flags.value * enabled, _FLAGS_ROLE)

    def _follow(self) -> None:
        settings = self._workspace.study.settings
        unchosen = replace(settings, metric=AUTOMATIC)
        here = unchosen.for_cohort(self._unlike) if self._of_cohort else unchosen.suited_to(self._unlike)
        self.setItemText(self._rows[AUTOMATIC], _automatic_title(here.row))
        if settings.metric == AUTOMATIC:
            self.select(AUTOMATIC)
            self.setToolTip(f"{here.row.tip}\n{_AUTOMATIC_TIP}")
        else:
            metric = in_force(settings.metric, self._unlike)
            self.select(metric.name)
            self.setToolTip(f"{metric.tip}\nThe metric is the same in all tabs.")
