"""The Network page: a planar split network, in which a click on a split selects its side."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from treeviewer.engine.variants.network.limits import FILTER, check_taxa
from treeviewer.formats.table import NEXUS
from treeviewer.model.files import check_target
from treeviewer.render.recipes.made import Made
from treeviewer.study.cohort import Cohort
from treeviewer.study.in_use import in_use
from treeviewer.ui.jobs import Job, prepare_shown
from treeviewer.ui.panels.analysis import Report
from treeviewer.ui.panels.result import push_button
from treeviewer.ui.panels.variants_page import VariantsPage
from treeviewer.ui.plots.enlarged import EnlargedPlot
from treeviewer.ui.widgets import SideBySide, paragraph

if TYPE_CHECKING:
    from treeviewer.study.variants.network import SplitNetwork

_SOURCE, _WEIGHTS, _COLOUR, _FILTER, _REFIT, _NAMES = (
    f"network {name}" for name in ("source", "weights", "colour", "filter", "refit", "names")
)
_HINT = "Click an edge to select one side of its split, and again for the other. Ctrl and the wheel zoom."


class _FileRequest(NamedTuple):
    cohort: None
    inputs: dict[str, Any]
    files: list[Path]


class NetworkPage(VariantsPage["SplitNetwork"]):
    doing, on_distances = "Joining", True

    def build(self) -> None:
        self.options.add_choice(_SOURCE, "From", top=True)
        self.options.add_choice(_COLOUR, "Colour by", top=True, display=True)
        tip = "A split is dropped if it weighs less than this share of one that it conflicts with."
        self.options.add_number(_FILTER, "Filter", 0, 1, FILTER, top=True, tip=tip)
        self.options.fields[_FILTER].setProperty("singleStep", 0.05)
        self.options.add_choice(_WEIGHTS, "Weigh by")
        self.options.add_switch(_REFIT, "Weigh the splits anew after the filter", True)
        self.options.add_switch(_NAMES, "Show names", True, display=True)
        self.options.folded.form.addRow("Metric", self.metric_box)
        self.plot = self.add_plot(shape=0.6)
        self.hint = self.add(paragraph(style="muted"))
        self.enlarged = EnlargedPlot(self, "Split network", self.host)
        self.other_side = push_button("Other side", toolTip="Select the other side of the split.")
        self.enlarge = push_button("Enlarge", toolTip="Show the network in a window of its own.")
        self.open_file = push_button("Open…", toolTip="A NEXUS file with locations or splits.")
        self.export = push_button("Save NEXUS…", toolTip="The splits and the drawing, for SplitsTree.")
        self.add_to_footer(SideBySide(self.other_side, self.enlarge, self.open_file, self.export))
        self.picked: tuple[int, bool] | None = None
        """A split, and whether its larger side is taken."""
        for plot in (self.plot, self.enlarged.plot):
            plot.clicked.connect(self._click)
            plot.right_clicked.connect(lambda part: self._click(part, other=True))
            plot.missed.connect(lambda: self._pick(None))
        self.other_side.clicked.connect(lambda: self.picked and self._click(self.picked[0]))
        self.enlarge.clicked.connect(self.enlarged.bring_up)
        self.open_file.clicked.connect(self._choose_file)
        self.export.clicked.connect(self._save)
        self.workspace.selected.connect(self._follow_selection)
        self._left.connect(self.enlarged.hide)

    def offer(self, cohort: Cohort | None) -> None:
        newick = bool(cohort and cohort.entries[0].tree.frame.phylogram)
        sources = {"map": "the map of the trees", "splits": "the trees' splits"} if cohort else {}
        # A file's taxa may be the very names that pseudonyms hide.
        if self._analyses.network_files and not self.workspace.presented:
            sources["file"] = self._analyses.network_files[-1].name
        self.options.offer(_SOURCE, sources, "splits" if newick else "map")
        source = self.options[_SOURCE]
        weights = {None: "length, if the trees have it", "frequency": "frequency"}
        self.options.offer(_WEIGHTS, weights if newick else {None: "frequency", "length": "length"})
        self.options.set_shown(_WEIGHTS, source == "splits")
        columns: dict[Any, str] = {}
        if cohort and cohort.columns and source == "map":
            columns = ({} if cohort.group_column else {None: "(nothing)"}) | {name: name for name in cohort.columns}
        self.options.offer(_COLOUR, columns, cohort.group_column if cohort else None)
        self.options.folded.set_shown(self.metric_box, source == "map")
        self.options.top.set_shown(self.kind_box, source != "file" and self.kind_box.count() > 1)
        self.open_file.setEnabled(not self.workspace.presented)

    def refresh(self) -> None:
        """A file needs no cohort."""
        self.offer(self.cohort)
        if self.options[_SOURCE] != "file":
            super().refresh()
        elif (asked := _FileRequest(None, self.inputs(), [*self._analyses.network_files])) != self._asked:
            self._asked = asked if self._shown else None
            self._computation.stop()
            self._withdraw("")
            if self._shown:
                self._computation.start(self.doing, lambda job: self._joined(asked.files[-1], asked.inputs, job))

    def check(self, cohort: Cohort) -> None:
        if self.options[_SOURCE] == "map":
            check_taxa(len(cohort), "trees")

    def analyse(self, cohort: Cohort, options: Mapping[str, Any], job: Job) -> Iterator["SplitNetwork"]:
        if options[_SOURCE] == "map":
            job.title = "Distances"
            prepare_shown(cohort, job)
            cohort.measured(job.progress)
            job.title = self.doing
        yield from self._joined(cohort, options, job)

    def present(self, result: "SplitNetwork") -> Report:
        from treeviewer.render.plots.networks import network_plot

        colour, names = self.options[_COLOUR], self.options[_NAMES]
        self.plot.show_plot(plot := network_plot(result, colour, names=names))
        self.enlarged.plot.show_plot(plot)
        self._mark()
        asked = _asked(self.options.of_analysis) | {"colour_by": colour, "names": names}
        if self.options[_SOURCE] == "file":
            asked |= {"nexus_path": str(self._analyses.network_files[-1].absolute()), "kind": None}
        asked |= self.atlas_options if self.options[_SOURCE] == "splits" else {}
        return self.report(Made.of(result, None), "network", "network", **asked)

    def forget(self) -> None:
        self.picked = None
        self.enlarged.plot.show_plot(None)
        self._mark()

    def _joined(self, data: Cohort | Path, options: Mapping[str, Any], job: Job) -> Iterator["SplitNetwork"]:
        from treeviewer.render.plots import networks  # noqa: F401  (here, so that the window does not wait)
        from treeviewer.study.variants.network import network_of

        atlas = self.atlas_in(options, job) if options[_SOURCE] == "splits" else None
        yield in_use(network_of, data, job.progress, atlas=atlas, **_asked(options))

    @property
    def _of_trees(self) -> bool:
        return bool(self.result and self.result.source.cohort)

    def _side(self) -> Sequence[str]:
        """The ids of the taxa on the side that is taken."""
        from treeviewer.render.plots.networks import taxon_ids

        if not (self.result and self.picked):
            return []
        split, other = self.picked
        held = self.result.network.splits.sides[split] != other
        return [own for own, inside in zip(taxon_ids(self.result), held, strict=True) if inside]

    def _click(self, part: object, *, other: bool = False) -> None:
        if isinstance(part, int):
            self._pick((part, other or self.picked == (part, False)))
        elif isinstance(part, str) and self._of_trees and other:
            self.workspace.pick(part, as_b=False)
        elif isinstance(part, str) and self._of_trees:
            self.workspace.browse_to(part)

    def _pick(self, picked: tuple[int, bool] | None) -> None:
        self.picked = picked
        if self._of_trees:
            self.workspace.select(self._side())
        self._mark()

    def _follow_selection(self) -> None:
        if self._of_trees:
            self.picked = self.picked if set(self.workspace.selection) == set(self._side()) else None
            self._mark()

    def _mark(self) -> None:
        picked = self.picked
        for view in (self, self.enlarged):
            view.plot.highlight([picked[0], *self._side()] if picked else self.workspace.selection * self._of_trees)
            view.hint.setText(self.result.describe(picked[0], other=picked[1]) if picked and self.result else _HINT)
        self.other_side.setEnabled(bool(picked))
        self.enlarge.setEnabled(bool(self.result))
        self.export.setEnabled(bool(self.result))

    def _choose_file(self) -> None:
        kinds = {"NEXUS with locations or splits": NEXUS.endings}
        self.host.dialogs.choose_files("Open locations or splits", kinds, lambda paths: self.host.opener.draw(paths[0]))

    def _save(self) -> None:
        def write(path: Path) -> None:
            assert result
            check_target(path, self._analyses.network_files)
            result.write_nexus(path)

        result = self.result
        self.host.exports.save_with("Save for SplitsTree", "network", {".nex": "NEXUS"}, write)


def _asked(options: Mapping[str, Any]) -> dict[str, Any]:
    source = None if options[_SOURCE] == "file" else options[_SOURCE]
    return {"source": source, "weights": options[_WEIGHTS], "threshold": options[_FILTER], "refit": options[_REFIT]}
