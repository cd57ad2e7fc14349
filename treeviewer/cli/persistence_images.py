"""The command that makes a cohort's persistence images."""

from pathlib import Path
from typing import Any

import click

from treeviewer.cli.cohorts import AS_JSON, QUESTION, OpenCohort, on_a_cohort, report
from treeviewer.cli.outputs import OUTPUT
from treeviewer.cli.paper import FIGURE, draw_figure
from treeviewer.cli.reporting import progress_bar, wait_for_kernels


@click.command("persistence-images", short_help="Average persistence images, and test where groups differ.")
@click.option("--function", default="radial", metavar="NAME",
              help="One of those of 'barcode', or loops.  [default: radial]")  # fmt: skip
@QUESTION
@click.option("--pixels", type=int, help="Along each side.  [default: 40]")
@click.option("--sigma", type=float, help="Of the Gaussians, in the function's unit.  [default: 4% of the range]")
@AS_JSON
@click.option("-o", "--output", type=OUTPUT, help="Write a row for each pixel as CSV: means, differences and p.")
@click.option("--vectors", type=OUTPUT, help="Write a row of pixels for each tree as CSV.")
@FIGURE
@on_a_cohort
def persistence_images(
    open_cohort: OpenCohort,
    by: str | None,
    person: str | None,
    as_json: bool,
    output: Path | None,
    vectors: Path | None,
    figure: Path | None,
    **given: Any,
) -> None:
    """Turn each tree's barcode or loops into an image on one grid, average them, and test each pixel."""
    from treeviewer.formats.tables.writing import write_rows
    from treeviewer.render.plots.persistence_images import image_plots
    from treeviewer.study.persistence.images import images_of, usual_column

    cohort = open_cohort([output, vectors], figure)
    options = {name: value for name, value in given.items() if value is not None}
    options["persons"] = cohort.columns[cohort.heading(person)] if person else None
    wait_for_kernels()
    with progress_bar("Making the images") as progress:
        result = images_of(cohort, by=by or usual_column(cohort), progress=progress, **options)
    report(result, [result.sentence, result.account], as_json, output)
    if vectors:
        write_rows(result.vector_rows(), vectors)
    if figure:
        draw_figure(list(image_plots(result).values()), figure)


# No distance is taken here, so these options of every cohort's command have no effect.
for _option in persistence_images.params:
    if isinstance(_option, click.Option) and _option.name in ("metric", "ordered", "thorough", "held", "held_column"):
        _option.hidden = True
