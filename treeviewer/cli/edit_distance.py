"""The command that lists the edits between two trees."""

from pathlib import Path
from typing import Any

import click

from treeviewer.cli.cohorts import AS_JSON, check_names, report
from treeviewer.cli.comparing import PAIR, opened_pair
from treeviewer.cli.opening import Opener, reads
from treeviewer.cli.options import PATH
from treeviewer.cli.outputs import OUTPUT
from treeviewer.cli.reporting import note_repairs, progress_bar, wait_for_kernels
from treeviewer.cli.settings import asked_metric, comparison_options, settings_from


@click.command("edit-distance", short_help="List the cheapest edits from one tree to another.")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH, required=False)
@click.option("-o", "--output", type=OUTPUT, help="Save the edits as CSV.")
@PAIR
@AS_JSON
@comparison_options
@reads
def edit_distance(
    a: Path,
    b: Path | None,
    output: Path | None,
    pair: tuple[str, str] | None,
    as_json: bool,
    opener: Opener,
    **options: Any,
) -> None:
    """Find the cheapest edits that turn tree A into tree B. A study alone stands for its pair.

    The metric is edit or edit-count: by default the first for trees with coordinates, and otherwise the second. The
    distance is exact with --ordered, and otherwise an upper bound.
    """
    from treeviewer.engine.spaces.edit.calls import edit_metric
    from treeviewer.study.edit_paths import edits_between

    check_names([output])
    study, trees = opened_pair(a, b, opener, pair)
    saved = study.settings.metric if study.settings.metric == "edit-count" else None
    options["metric"] = edit_metric(trees, asked_metric() if options["metric"] else saved)
    settings = settings_from(study.settings, **options)
    if settings.for_distances.align:
        wait_for_kernels()
    with progress_bar("Comparing") as progress:
        result = edits_between(trees[0], trees[1], settings, progress)
    note_repairs([result.a, result.b])
    report(result, [result.sentence], as_json, output)
