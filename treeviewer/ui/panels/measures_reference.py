"""The Reference page: the patient against the other open trees."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from treeviewer.model.errors import TreeviewerError
from treeviewer.render.plots.reference import percentile_shadings, shading_title
from treeviewer.render.recipes.patients import of_standing
from treeviewer.study.anatomy.findings import findings_of
from treeviewer.study.anatomy.named import Named
from treeviewer.study.anatomy.reference import Standing, against_reference
from treeviewer.study.anatomy.reference_allowance import PATIENT_UNKNOWN
from treeviewer.study.anatomy.reference_builds import FEMALE, MALE
from treeviewer.study.anatomy.reference_people import FEWEST_PEOPLE
from treeviewer.study.anatomy.reference_sites import QUANTITIES
from treeviewer.study.in_use import in_use
from treeviewer.study.study import Study
from treeviewer.ui.jobs import Job
from treeviewer.ui.panels.measures_choices import GROUP, HEIGHT, SEX, TYPED_FOR
from treeviewer.ui.panels.measures_page import MeasuresPage
from treeviewer.ui.panels.measures_reference_lists import Row, RowList
from treeviewer.ui.panels.options import Rows
from treeviewer.ui.panels.report import Report
from treeviewer.ui.widgets import paragraph

_QUANTITY = "reference quantity"
_KEY = "Diamonds: this patient. Dots: the others. Bands: the 95% range."


class Outcome(NamedTuple):
    variants: str
    """They need no reference."""
    standing: Standing | None
    refusal: str = ""


class ReferencePage(MeasuresPage[Outcome]):
    doing = "Naming and measuring the reference"

    def build(self) -> None:
        options = self.options
        options.add_choice(SEX, "Patient's sex", {None: "(from the subject table)", FEMALE: FEMALE, MALE: MALE})
        options.add_text(HEIGHT, "Patient's height", "172 cm, 1.72 m or 5'8\"", tip="If empty, from the subject table.")
        options.add_choice(GROUP, "Reference", tip="Which of the other open trees to compare with.")
        self.variants = self.add(paragraph())
        options.add_choice(_QUANTITY, "Percentile of", display=True, inside=self.add(Rows(self)))
        self.key_line = self.add(paragraph(_KEY, "muted"))
        self.plot = self.add_branch_plot()
        self.similar = self.add(RowList("Most similar (click for B)", "SD"))
        self.ranks = self.add(RowList("Name", "Value", "95% range", "%ile"))
        self.passed_over = self.add(paragraph(style="muted"))
        self.open_others = self.add_opener("open_folder")
        self.ranks.pointed.connect(self.point_at)
        self.ranks.chosen.connect(self.choose)
        self.branch_chosen.connect(lambda branch: self.ranks.mark(self.plotted(branch)))
        self.similar.pointed.connect(self.workspace.point_at)
        self.similar.chosen.connect(self._pick)

    def offer(self) -> None:
        study, chosen = self.workspace.study, self._analyses.options[self.tab]
        if self.patient and chosen.get(TYPED_FOR) != self.patient.key:  # one patient's height is not the next one's
            chosen.update({SEX: None, HEIGHT: "", TYPED_FOR: self.patient.key})
            self.options.recall()
        groups = sorted({self.workspace.group_of(entry) for entry in study.cohort} - {""})
        choices = {own: own or "all other trees" for own in (None, *groups)}
        self.options.offer(GROUP, choices if groups else ())
        self.open_others.setVisible(len(study.cohort) <= FEWEST_PEOPLE)

    def inputs(self) -> dict[str, Any]:
        """Picking B changes the study, but not these."""
        study = self.workspace.study
        return {**super().inputs(), "entries": study.entries, "table": study.table, "atlas": self.shared.atlas}

    def analyse(self, named: Named, options: Mapping[str, Any], job: Job) -> Iterator[Outcome]:
        variants = _variants(named)
        try:
            standing = in_use(
                against_reference,
                named,
                Study(options["entries"], options["table"]),
                sex=options[SEX],
                height=options[HEIGHT] or None,
                group=options[GROUP],
                atlas=options["atlas"],
                progress=job.progress,
            )
        except TreeviewerError as refusal:
            yield Outcome(variants, None, str(refusal))
        else:
            yield Outcome(variants, standing)

    def present(self, result: Outcome) -> Report:
        standing = result.standing
        self.variants.setText(result.variants)
        self.variants.setVisible(bool(result.variants))
        self.options.offer(_QUANTITY, {own: QUANTITIES[own].title for own in standing.quantities} if standing else ())
        self.key_line.setVisible(bool(standing))
        if not standing:
            self.forget()
            self.show_tree()
            return Report(result.refusal)
        quantity = self.options[_QUANTITY]
        made = of_standing(standing, quantity)
        self.plot.show_plot(made.plots[0])
        self.ranks.fill(
            [
                Row(
                    int(rank.branches[0]),
                    (rank.site.name, rank.value_text, rank.range_text, rank.percentile_text),
                    f"{rank.words} {rank.site.setting}",
                    rank.flagged,
                )
                for rank in standing.of(quantity)
            ]
        )
        self.similar.fill([Row(own.key, (own.name, f"{own.distance:.2f}"), own.words) for own in standing.similar])
        self.passed_over.setText(standing.passed_over(quantity))
        self.plot.highlight([marked := self.plotted(self.chosen)])
        self.ranks.mark(marked)
        self.show_tree(percentile_shadings(standing), shading_title(standing, quantity))
        account = standing.account.replace(PATIENT_UNKNOWN, f"{PATIENT_UNKNOWN} (see Options)")
        asked = {"sex": self.options[SEX], "height": self.options[HEIGHT] or None, "group": self.options[GROUP]}
        made = replace(made, account=account)
        return self.report(made, "reference", "percentiles", tree=self.key, quantity=quantity, **asked)

    def forget(self) -> None:
        self.ranks.fill([])
        self.similar.fill([])
        self.passed_over.clear()

    def plotted(self, branch: int | None) -> int | None:
        """The first piece of its bronchus."""
        standing = self.result and self.result.standing
        stems = standing.survey.branches.values() if standing else ()
        return next((int(stem[0]) for stem in stems if branch in stem), None)

    def _pick(self, key: str) -> None:
        self.workspace.pick(key, as_b=True)


def _variants(named: Named) -> str:
    """With what was not reached, since no variant can be found there."""
    findings = findings_of(named)
    notes = (f"• {note.sentence}" + f" [{note.source}]" * bool(note.source) for note in findings.notes)
    return "\n".join([findings.sentence, *notes])
