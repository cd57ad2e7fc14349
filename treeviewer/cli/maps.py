"""The command that maps a cohort, and what it shares with the one that clusters it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.cohorts import AS_JSON, SEED, OpenCohort, on_a_cohort, prepare_shown, report
from treeviewer.cli.options import Command, together
from treeviewer.cli.outputs import OUTPUT
from treeviewer.cli.paper import FIGURE, draw_figure
from treeviewer.cli.reporting import progress_bar, wait_for_kernels
from treeviewer.engine.embedding.choices import (
    EXPANSIONS,
    METHODS,
    MOST_DIMENSIONS,
    NEIGHBOUR_RULES,
    STRESSES,
)

if TYPE_CHECKING:
    from treeviewer.render.plots.description import Plot
    from treeviewer.study.cohort import Cohort

_BY_CLUSTER = "cluster"


def choice_option(name: str, table: Iterable[str], help: str) -> Callable[[Command], Command]:
    choices = list(table)
    return click.option(name, type=click.Choice(choices, False), default=choices[0], show_default=True, help=help)


def reports(table: str, *plots: str) -> Callable[[Command], Command]:
    only = click.Choice(plots, case_sensitive=False)
    return together(
        SEED,
        AS_JSON,
        click.option("-o", "--output", type=OUTPUT, help=f"Write each tree's {table} as CSV."),
        FIGURE,
        click.option("--plot", "plots", type=only, multiple=True, help="Draw only this one; may be repeated."),
        click.option("--colour", "--color", metavar="COLUMN", help="A column, or cluster.  [default: the groups]"),
        on_a_cohort,
    )


@click.command(short_help="Map a cohort, so that like trees lie close together.")
@choice_option("--method", METHODS, "Stress minimisation, classical MDS or agglomerative MDS.")
@choice_option("--stress", STRESSES, "The stress to minimise and report.")
@choice_option("--expansion", EXPANSIONS, "How agglomerative MDS undoes a merge.")
@choice_option("--neighbours", NEIGHBOUR_RULES, "Which pair agglomerative MDS merges.")
@click.option("--dimensions", type=click.IntRange(1, MOST_DIMENSIONS), default=2, help="A figure shows the first two.")
@click.option("--shepard", type=OUTPUT, help="Write each pair's distance, true and on the map, as CSV.")
@click.option("--means", is_flag=True, help="Draw the means of the cohort and its groups too.")
@reports("point", "map", "shepard")
def embed(
    open_cohort: OpenCohort,
    shepard: Path | None,
    means: bool,
    as_json: bool,
    output: Path | None,
    figure: Path | None,
    plots: tuple[str, ...],
    colour: str | None,
    **choices: Any,
) -> None:
    """Give each tree a point, with distances close to those between the trees, and say how well that works.

    The column of --colour is also tested: does shape go with it, under the chosen metric?
    """
    given = click.get_current_context().get_parameter_source
    for name in ("expansion", "neighbours"):
        if choices["method"] != "agglomerative" and given(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} needs --method agglomerative.")
    check_drawing(figure, bool(plots or means))
    cohort = open_cohort([output, shepard], figure)
    heading = measure_shown(cohort, colour)

    from treeviewer.formats.tables.writing import write_rows
    from treeviewer.render.plots.maps import map_plot, shepard_plot
    from treeviewer.study.clusters import clusters_of
    from treeviewer.study.maps import map_of

    column = heading if colour else cohort.group_column
    with progress_bar("Mapping") as progress:
        result = map_of(cohort, progress, test=column, **choices)

    def the_map() -> "Plot":
        from treeviewer.render.plots.map_guests import with_guests
        from treeviewer.study.map_guests import groups_by, guests_of

        with progress_bar("Drawing") as progress:
            clusters = clusters_of(cohort, progress, seed=choices["seed"]) if colour and not heading else None
            groups = groups_by(cohort, clusters or column)
            guests = list(guests_of(result, groups=groups, progress=progress)) if means else []
        return with_guests(map_plot(result, clusters or heading), guests, cohort)

    report(result, [result.sentence, *([result.test.sentence] if result.test else []), result.account], as_json, output)
    if shepard:
        write_rows(result.shepard_rows(), shepard)
    draw({"map": the_map, "shepard": lambda: shepard_plot(result)}, plots, figure)


def check_drawing(figure: Path | None, drawing: bool) -> None:
    if drawing and not figure:
        raise click.UsageError("The options for drawing need --figure.")


def measure_shown(cohort: "Cohort", colour: str | None) -> str | None:
    """Find the distances, and give the column to colour by. A mistake in that is found before the long work."""
    by_cluster = (colour or "").casefold() == _BY_CLUSTER and _BY_CLUSTER not in map(str.casefold, cohort.columns)
    heading = cohort.heading(colour) if colour and not by_cluster else None
    prepare_shown(cohort)
    if package := cohort.settings.row.package:
        wait_for_kernels(package)
    with progress_bar("Distances") as progress:
        cohort.measured(progress)
    return heading


def draw(drawings: Mapping[str, Callable[[], "Plot"]], chosen: Sequence[str], figure: Path | None) -> None:

    if figure:
        first, *rest = (drawings[name]() for name in dict.fromkeys(chosen or drawings))
        draw_figure([first, *(replace(plot, note="") for plot in rest)], figure)
