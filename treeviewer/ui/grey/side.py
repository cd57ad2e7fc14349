"""The panel beside the image: the filter, what was found, the diagram, and what can be saved."""

from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton

from treeviewer.model.wording import capitalised
from treeviewer.render.plots.image_diagrams import image_diagram_plot
from treeviewer.study.grey_features import FEATURES
from treeviewer.tracing.grey.settings import VESSELS, GreySettings
from treeviewer.ui.grey.dials import Dial
from treeviewer.ui.grey.viewer import Viewer
from treeviewer.ui.grey.work import Masked, Work
from treeviewer.ui.panels.footer import Footer
from treeviewer.ui.panels.options import Rows
from treeviewer.ui.panels.recipes import report_of
from treeviewer.ui.panels.report import Report, ReportParts
from treeviewer.ui.plots.canvas import set_up_drawing
from treeviewer.ui.plots.view import PlotView
from treeviewer.ui.widgets import DropDown, Fold, NumberBox, Panel, SideBySide, having

if TYPE_CHECKING:
    from treeviewer.ui.main_window import MainWindow

_SENTENCE_LINES = 3


class Side(Panel):
    def __init__(self, window: "MainWindow", work: Work, viewer: Viewer) -> None:
        super().__init__()
        self._window, self._work, self._viewer = window, work, viewer
        self.vesselness = having(QCheckBox("Vesselness filter"), toolTip="Brings out tubes, and evens out the light.")
        self.vessels, self.features = DropDown(), DropDown()
        self.vessels.setPlaceholderText("Dark or bright")
        self.vessels.fill({kind: f"{capitalised(kind)} vessels" for kind in VESSELS})
        self.resume, self.reset, self.save_mask = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus)
            for text in ("Resume", "Back to the defaults", "Save mask…")
        )
        self.parts = ReportParts(window, "Segmentation", self.save_mask)
        self.parts.account.setParent(self)  # it has none to give
        self.plot = PlotView(window.state.theme, shape=0.5)
        self.sentence = self.parts.sentence
        self.sentence.setMinimumHeight(_SENTENCE_LINES * self.fontMetrics().lineSpacing())  # or the diagram would jump
        self.dials = {name: Dial(work, name) for name in ("level", "persistence", "loops", "saddle", "gap")}
        self.radii = [having(NumberBox(1e-6, 1e6, 1), keyboardTracking=False) for _ in range(2)]
        self._options = Rows(self)
        for dial in list(self.dials.values())[2:]:
            self._options.form.addRow(dial.label, dial)
        for words, box in zip(("Finest radius", "Widest radius"), self.radii, strict=True):
            self._options.form.addRow(words, box)
            box.valueChanged.connect(self._choose_radii)
        self.column.setContentsMargins(8, 4, 8, 4)
        for widget in (SideBySide(self.vesselness, self.vessels), self.sentence, self.resume, self.features):
            self.column.addWidget(widget)
        self.column.addWidget(self.plot, 100)
        self.column.addStretch(1)
        self.options_fold = Fold("Options", self._options, self.reset)
        Footer(self, [self.options_fold, self.parts.method_fold], self.parts.saves)
        self._connect()
        self._take_analysis()
        self._refresh()

    @property
    def dimensions(self) -> tuple[int, ...]:
        """Those in the diagram."""
        chosen = self.features.currentData()
        return (0, 1, 2) if chosen is None else (chosen,)

    def _connect(self) -> None:
        work = self._work
        self.vesselness.clicked.connect(self._choose_filter)
        self.vessels.activated.connect(self._choose_filter)
        self.features.activated.connect(self._draw)
        self.plot.dragged.connect(lambda name, value: self.dials[name].choose(value))
        self.resume.clicked.connect(work.resume)
        self.reset.clicked.connect(lambda: work.analyse(GreySettings()))
        self.save_mask.clicked.connect(self._save_mask)
        self._window.theme_changed.connect(self.plot.set_theme)
        self._window.jobs.progressed.connect(self._tell_work)
        self._viewer.changed.connect(self._refresh)
        work.image_changed.connect(lambda: set_up_drawing(self) if work.opened else None)
        work.analysis_changed.connect(self._take_analysis)
        work.changed.connect(self._refresh)

    def _choose_filter(self) -> None:
        """Thresholds are in the filter's unit, so they start afresh."""
        name = "vesselness" if self.vesselness.isChecked() else "none"
        scales = self._work.settings.scales if name == "vesselness" else None
        self._work.analyse(GreySettings(filter=name, vessels=self.vessels.currentData(), scales=scales))

    def _choose_radii(self) -> None:
        finest, widest = sorted(box.value() for box in self.radii)
        chosen = {"filter": "vesselness", "vessels": self.vessels.currentData(), "scales": (finest, widest)}
        self._work.analyse(replace(self._work.settings, **chosen))

    def _take_analysis(self) -> None:
        analysis = self._work.analysed.analysis if self._work.analysed else None
        settings, chosen = analysis.settings if analysis else self._work.settings, self.features.currentData()
        self.vesselness.setChecked(settings.filter != "none")
        self.vessels.setCurrentIndex(self.vessels.findData(settings.vessels))
        for place, box in enumerate(self.radii):
            self._options.set_shown(box, bool(settings.scales))
            box.blockSignals(True)
            box.setValue(settings.scales[place] if settings.scales else 1)
            box.setSuffix(f" {self._work.opened.image.frame.unit}" if self._work.opened else "")
            box.blockSignals(False)
        if analysis:
            kinds = {own: f"{capitalised(FEATURES[own][1])} ({len(one):,})" for own, one in analysis.diagrams.items()}
            self.features.fill({None: "All features", **kinds})
            self.features.select(chosen)
        self.features.setVisible(bool(analysis))
        self._draw()

    def _draw(self) -> None:
        analysed, thresholds = self._work.analysed, self._work.thresholds
        plot = image_diagram_plot(analysed.analysis, thresholds, self.dimensions) if analysed and thresholds else None
        self.plot.show_plot(plot)

    def _refresh(self) -> None:
        work = self._work
        for name in list(self.plot.rules.by_id) if work.thresholds else ():
            self.plot.move_rule(name, getattr(work.thresholds, str(name)))
        for widget in (self.vesselness, self.vessels, self.reset):
            widget.setEnabled(bool(work.opened))
        self.resume.setVisible(work.stopped)
        self.save_mask.setEnabled(bool(work.settled))
        if masked := work.settled:
            self.parts.show(self._report(masked))
            self.parts.allow_saving()
        else:
            last = work.masked.segmentation.sentence if work.masked else ""
            self.parts.show(Report("Stopped before the end." if work.stopped else work.problem or last))
            self._tell_work()
        self.sentence.setEnabled(bool(work.settled or work.stopped or work.problem))

    def _tell_work(self) -> None:
        if self._work.doing and not self._work.masked:
            self.sentence.setText(f"{self._work.doing}…")

    def _report(self, masked: Masked) -> Report:
        from treeviewer.render.recipes.grey import of_segmentation

        found = masked.segmentation
        image = found.analysis.image
        options = {"image_path": str(image.files[0].absolute()), **asdict(found.settings), **self._viewer.options}
        options["dimension"] = self.features.currentData()
        # The study's settings play no part, and a copy of them would go out of date.
        return report_of(of_segmentation(found), "segmentation", None, f"{image.name} diagram", options)

    def _save_mask(self) -> None:
        from treeviewer.study.segmenting import mask_kinds, save_mask

        assert self._work.settled
        found = self._work.settled.segmentation
        image = found.analysis.image
        self._window.exports.save_with(
            "Save the mask", f"{image.name} mask", mask_kinds(image), partial(save_mask, found)
        )
