"""The panel that says what was found for the pair, what was done to get there, and what is picked."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton, QWidget

from treeviewer.engine.spaces.suiting import check_suits
from treeviewer.engine.statistics.depth import cut_of
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.render.recipes.geodesics import of_pair
from treeviewer.render.stage import Role, Stage
from treeviewer.study.citations import cited
from treeviewer.study.depth import PAIR_CAVEAT
from treeviewer.study.settings import Settings
from treeviewer.study.settings_method import method
from treeviewer.study.summary import dimensions
from treeviewer.ui.panels.branch import BranchTable
from treeviewer.ui.panels.metric import MetricBox
from treeviewer.ui.panels.pair_readings import ReadingsTable
from treeviewer.ui.panels.recipes import report_of
from treeviewer.ui.panels.report import Report, ReportParts
from treeviewer.ui.widgets import Fold, Panel, breakable, having, paragraph

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_OF_COORDINATES = ("drop_spurs", "standard_inlet", "common_depth", "align", "scale", "held")
_OPTIONS = {
    "drop_spurs": ("Drop spurs", "Remove tips that hardly leave their parent's wall."),
    "standard_inlet": (
        "Ignore the inlet's length",
        "The scan sets how much of a trachea there is. Not for flat trees.",
    ),
    "common_depth": (
        "Cut to a common depth",
        "Scans reach different depths. Cut every tree back to as many tips as the shallowest has: of the cohort in its "
        "analyses, and of the two here.",
    ),
    "align": ("Align B onto A", "Turn and shift B. It is never mirrored."),
    "scale": ("Scale B to A's size", "Compare shape alone. A part of alignment."),
    "ordered": ("Keep the order of children", "For planar trees: no branch may pass its sibling."),
    "sort_children": ("Sort 2D children by angle", "Otherwise their order is the one in the file."),
    "held": (
        "Hold to names",
        "A branch turns only into one of the same name, in morphs and distances. Human airways are named for it.",
    ),
    "thorough": ("Search thoroughly", "Some fifteen times slower, for a slightly shorter path."),
}


class PairPanel(Panel):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        workspace, staging, state, jobs = window.workspace, window.staging, window.state, window.jobs
        self._workspace, self._state, self._jobs = workspace, state, jobs
        self.parts = ReportParts(window, "Pair")
        self.parts.account.setParent(self)  # the trees' own lines say it
        self.sentence, self.method = self.parts.sentence, self.parts.method
        self.repairs = paragraph(style="muted")
        self.retry = having(QPushButton("Compare"), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.retry.clicked.connect(staging.restage)
        self.names = {role: paragraph(style=f"name{role.value}") for role in (Role.A, Role.B)}
        self.histories = {role: paragraph(style="muted") for role in self.names}
        self.depth_caveat = paragraph(PAIR_CAVEAT, style="muted")
        self.branch = BranchTable(state)
        self.options: dict[str, QCheckBox] = {}
        for name, (text, tip) in _OPTIONS.items():
            box = self.options[name] = having(QCheckBox(text), toolTip=tip)
            box.clicked.connect(self._apply_options)
        self.metric_box, self.readings = MetricBox(workspace), ReadingsTable(workspace, jobs)
        self.readings_fold = Fold("Distance by each metric", self.readings)

        column = self.column
        column.addWidget(self.sentence)
        column.addWidget(self.retry)
        for role in self.names:
            column.addWidget(self.names[role])
            column.addWidget(self.histories[role])
        column.addWidget(self.depth_caveat)
        self._repairs_fold = Fold("Repairs and edits", self.repairs)
        column.addWidget(self.readings_fold)
        column.addWidget(Fold("Options", self.metric_box, *self.options.values(), is_open=True))
        column.addWidget(Fold("Branch", self.branch, is_open=True))
        column.addWidget(self._repairs_fold)
        column.addWidget(self.parts.method_fold)
        column.addWidget(self.parts.saves)  # not in a footer, which would take the room of the branch's table
        column.addStretch()
        staging.changed.connect(self._refresh)
        workspace.looked.connect(self._refresh_options)
        state.pinned_anew.connect(lambda: QTimer.singleShot(0, self, self._reveal_branch))  # once it has its rows
        jobs.changed.connect(self._refresh_sentence)
        jobs.progressed.connect(self._tell_progress)
        self._refresh()
        self._refresh_options()

    def _reveal_branch(self) -> None:
        """On a laptop's screen its table starts below the panel's edge."""
        if self._state.pinned and self.branch.isVisible():
            holder: QWidget | None = self.branch
            while holder and holder is not self:  # its new height would take an event for each to reach the top
                QApplication.sendPostedEvents(holder, QEvent.Type.LayoutRequest)
                holder = holder.parentWidget()
            self.ensureWidgetVisible(self.branch, 0, 0)

    def _apply_options(self) -> None:
        chosen = {name: box.isChecked() for name, box in self.options.items()}
        chosen["scale"] &= chosen["align"]
        study = self._workspace.study
        self._workspace.do("Change options", study.with_settings(replace(study.settings, **chosen)))  # type: ignore[arg-type]

    def _refresh_options(self) -> None:
        trees = self._trees
        settings = self._workspace.study.settings.suited_to(trees)
        for name, box in self.options.items():
            box.setChecked(getattr(settings, name))
        self.options["scale"].setEnabled(settings.align)
        self.options["held"].setEnabled(settings.row.matches_curves)
        maker = settings.with_geodesic(trees).row
        self.options["thorough"].setEnabled(maker.matches_curves)
        self.options["ordered"].setEnabled({settings.row.sees, maker.sees} != {"leaves"})
        for name in _OF_COORDINATES:
            self.options[name].setVisible(not (trees and all(tree.frame.laid_out for tree in trees)))
        self.metric_box.offer_for(trees)
        self.readings_fold.setVisible(len(trees) == 2)

    @property
    def _trees(self) -> list[Tree]:
        return [entry.tree for entry in (self._workspace.a, self._workspace.b) if entry]

    def _refresh(self) -> None:
        stage, study = self._state.stage, self._workspace.study
        shown = dict(zip(self.names, stage.trees if stage else (), strict=False))
        repairs: list[str] = []
        for role, name in self.names.items():
            name.setVisible(role in shown)
            self.histories[role].setVisible(role in shown)
            name.clear()
            self.histories[role].clear()
            if tree := shown.get(role):
                name.setText(f"{role.value}: {breakable(tree.name)}")
                on_reading = (study[tree.name].tree if tree.name in study else tree).repairs
                self.histories[role].setText("\n".join([f"{dimensions(tree)}.", *tree.repairs[len(on_reading) :]]))
                repairs += [f"{role.value}: {repair}" for repair in on_reading]
        cuts = filter(None, map(cut_of, shown.values()))
        self.depth_caveat.setVisible(any(cut.depth.among == 2 < len(study.cohort) for cut in cuts))
        self.repairs.setText("\n\n".join(repairs))
        self._repairs_fold.heading.setText(f"Repairs and edits ({len(repairs)})")
        self._repairs_fold.setVisible(bool(repairs))
        self.options["sort_children"].setVisible(
            any(tree.is_flat and not tree.frame.laid_out for tree in shown.values())
        )
        self._refresh_sentence()

    def _tell_progress(self) -> None:
        if "stage" in self._jobs.running:
            self._refresh_sentence()

    def _refresh_sentence(self) -> None:
        stage, busy, study = self._state.stage, "stage" in self._jobs.running, self._workspace.study
        self.retry.setVisible(all(study.pair) and not busy and not (stage and stage.is_complete))
        if stage and stage.path and not stage.exhibit:
            made, pair = (
                replace(of_pair(stage.path, study.settings), account=""),
                dict(zip("ab", study.pair, strict=True)),
            )
            self.parts.show(
                report_of(made, "pair", study.settings, f"{stage.path.a.name} to {stage.path.b.name}", pair)
            )
            if not busy:
                self.parts.allow_saving()
        else:
            self.parts.show(Report(self._without_morph(), method=cited(method(study.settings, self._trees))))

    def _without_morph(self) -> str:
        stage, job, study = self._state.stage, self._jobs.running.get("stage"), self._workspace.study
        if stage and stage.is_complete and (why := _why_still(stage, study.settings)):
            return why
        if not stage and job:
            return ""
        if not all(study.pair):
            return f"Open {'a second tree' if stage else 'two trees'} to see one turn into the other."
        return (
            f"{job.title}. Meanwhile the trees are shown in their own frames."
            if job
            else "These two were not compared."
        )


def _why_still(stage: Stage, settings: Settings) -> str:
    """Of layouts that do not morph."""
    if not any(tree.frame.laid_out for tree in stage.trees):
        return ""
    try:
        check_suits(settings.suited_to(stage.trees).row, stage.trees)
    except TreeviewerError as error:
        return str(error)
    if len(stage.trees) == 1:
        return ""
    return (
        f"{stage.reading}. " * bool(stage.reading) + "No metric gives a path between these two, so there is no morph."
    )
