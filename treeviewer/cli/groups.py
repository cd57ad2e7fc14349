"""The command that compares groups."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.cohorts import AS_JSON, QUESTION, OpenCohort, on_a_cohort, report
from treeviewer.cli.filming import check_morph, film_morph, morph_option
from treeviewer.cli.outputs import OUTPUT
from treeviewer.cli.paper import FIGURE, draw_figure
from treeviewer.cli.reporting import aligned_table, progress_bar, wait_for_kernels
from treeviewer.cli.saving import save_derived
from treeviewer.model.errors import FileError, TreeviewerError

if TYPE_CHECKING:
    from treeviewer.study.groups import Comparison


@click.command(short_help="Test whether, and where, groups differ or shape goes with a number.")
@QUESTION
@AS_JSON
@click.option("-o", "--output", type=OUTPUT, help="Write the tests as CSV.")
@click.option("--branches", type=OUTPUT, help="Write a row for each branch of the mean as CSV.")
@click.option("--painted", type=OUTPUT, help="Write the mean, with the differences as attributes, as .vtp.")
@morph_option("Film the first group's mean turning into the second's")
@FIGURE
@on_a_cohort
def compare(
    open_cohort: OpenCohort,
    by: str | None,
    groups: tuple[str, ...],
    classes: bool | None,
    person: str | None,
    as_json: bool,
    output: Path | None,
    branches: Path | None,
    painted: Path | None,
    morph: Path | None,
    figure: Path | None,
    **given: Any,
) -> None:
    """Test whether, and in which branches, groups of trees differ, or whether shape goes with a number."""

    from treeviewer.formats.tables.writing import write_rows
    from treeviewer.render.plots.groups import comparison_plots
    from treeviewer.render.recipes.groups import compared
    from treeviewer.study.groups import is_quantity
    from treeviewer.study.groups.sentences import unmatched

    if painted and painted.suffix.lower() != ".vtp":
        raise FileError(painted, "the painted mean is saved as .vtp, which keeps its attributes.")
    check_morph(morph)
    cohort = open_cohort([output, branches], figure, painted)
    if (branches or painted) and not cohort.settings.row.tests_branches:
        raise TreeviewerError(unmatched(cohort))
    options = {name: value for name, value in given.items() if value is not None}
    options["persons"] = cohort.columns[cohort.heading(person)] if person else None
    number = by if by and not (groups or classes) and is_quantity(cohort, by) else None
    if morph and number:
        raise TreeviewerError(f"{number} is a number, which has no groups to morph between; see 'variation'.")
    wait_for_kernels()
    wait_for_kernels(cohort.settings.row.package or "engine")
    with progress_bar("Comparing") as progress:
        result = compared(cohort, by, not number, groups, progress=progress, **options)
    report(result, _lines(result), as_json, output)
    if figure:
        draw_figure(list(comparison_plots(result).values()), figure)
    if result.branches and branches:
        write_rows(result.branches.rows(), branches)
    if result.branches and painted:
        save_derived(result.branches.tree, painted)
    if morph:
        _film(result, morph)


def _lines(result: "Comparison") -> list[str]:
    return [result.sentence, *result.details, result.account, aligned_table(result.summary())]


def _film(result: "Comparison", target: Path) -> None:
    from treeviewer.study.groups import group_morph

    cohort = result.cohort.as_chosen
    if note := cohort.settings.stand_in_note("the means and their morph are", cohort.with_geodesic.settings):
        click.echo(note, err=True)
    with progress_bar("Group means") as progress:
        path = group_morph(result, progress=progress)
    film_morph(path, target)
