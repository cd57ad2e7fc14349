"""The command that segments a grey image."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.cohorts import AS_JSON
from treeviewer.cli.opening import MIRROR_LEFT, PIXEL_SIZE
from treeviewer.cli.options import PATH
from treeviewer.cli.outputs import OUTPUT, claim_series, may_overwrite, named_files
from treeviewer.cli.paper import PAPER, draw_figure
from treeviewer.cli.reporting import note, progress_bar
from treeviewer.cli.saving import FOLDER_FORMAT, TREES, check_table_name, is_folder, save_trees
from treeviewer.cli.scheduler import SCHEDULER
from treeviewer.model.errors import ClusterError, FileError, TreeviewerError
from treeviewer.model.files import check_targets
from treeviewer.tracing.grey.settings import FILTERS, VESSELS, GreySettings

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.study.segmenting import Segmented


@click.command(short_help="Segment the vessels in a grey image, and trace them.")
@click.argument("source", type=PATH, metavar="IMAGE")
@click.option("-o", "--output", type=TREES, metavar="OUT", help="A file for the chief tree, or a folder for all.")
@FOLDER_FORMAT
@click.option("--mask", type=OUTPUT, help="Save the mask as .png, .nii.gz, .nii or .nrrd.")
@click.option("--diagram", type=OUTPUT, help="Save the diagram as CSV, with the places of births and deaths.")
@click.option("--figure", type=OUTPUT, help="Draw the diagram as .png, .tif, .pdf or .svg.")
@PAPER
@click.option("--overlay", type=OUTPUT, help="Draw the mask and the trees over the image, as .png.")
@click.option("--filter", type=click.Choice(FILTERS, case_sensitive=False), help="None suits a probability map.")
@click.option("--vessels", type=click.Choice(VESSELS, case_sensitive=False), help="Beside their background.")
@click.option("--scales", type=float, nargs=2, metavar="R R", help="The finest and the widest radius, in mm or px.")
@click.option("--level", type=float, help="The threshold of the outline.")
@click.option("--persistence", type=float, help="Drop components that live less.")
@click.option("--saddle", type=float, help="Rejoin pieces over ridges that stay this high.")
@click.option("--gap", type=float, help="The longest join, in mm or px; 0 joins nothing.")
@click.option("--loops", type=float, help="Fill narrow loops and cavities that live less.")
@MIRROR_LEFT
@PIXEL_SIZE
@SCHEDULER
@AS_JSON
def segment(
    source: Path,
    output: Path | None,
    to: str | None,
    mask: Path | None,
    diagram: Path | None,
    figure: Path | None,
    overlay: Path | None,
    mirror_left: bool,
    pixel_size: float | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Keep the lasting components of a fundus photograph, an angiogram or a probability map, and rejoin them.

    Each setting that is left out is chosen from the image. With the filter, thresholds are multiples of the noise.
    """
    from treeviewer.formats.files import check_tree_name
    from treeviewer.formats.images.grey import read_grey
    from treeviewer.formats.images.mask_writing import check_mask_name
    from treeviewer.render.overlay import check_overlay_name, write_overlay
    from treeviewer.render.sheets.saving import check_figure
    from treeviewer.study.segmenting import segmented

    settings, tree_file = GreySettings(**given), None if output is None or is_folder(output, to) else output
    if to and not output:
        raise click.UsageError("--to needs a folder: give -o too.")
    checks: tuple[Callable[[Path], None], ...] = (check_tree_name, check_table_name, check_figure, check_overlay_name)
    for target, check in zip((tree_file, diagram, figure, overlay), checks, strict=True):
        if target:
            check(target)
    with progress_bar("Reading") as progress:
        image = read_grey(source, progress)
    check_targets(named_files(), image.files)
    if output and not tree_file:
        claim_series(output, image.name, f".{to or 'vtp'}")
    if mask:
        check_mask_name(image, mask)
    try:
        with progress_bar("Segmenting") as progress:
            result = segmented(image, settings, progress, mirror_left=mirror_left)
        # These show what went wrong if there is no tree.
        if mask:
            result.save_mask(mask)
        if diagram:
            result.save_diagrams(diagram)
        if figure:
            from treeviewer.render.plots.image_diagrams import image_diagram_plot

            plot = image_diagram_plot(result.segmentation.analysis, result.segmentation.thresholds)
            draw_figure(plot, figure)
        if overlay:
            write_overlay(result, overlay, overwrite=may_overwrite())
        trees = result.trees
    except (ClusterError, FileError):
        raise
    except TreeviewerError as error:
        raise FileError(source, f"{str(error)[0].lower()}{str(error)[1:]}") from error
    _finish(result, trees, output, to, pixel_size, as_json)


def _finish(
    result: "Segmented", trees: list["Tree"], output: Path | None, to: str | None, size: float | None, as_json: bool
) -> None:
    import json

    from treeviewer.model.wording import counted
    from treeviewer.study.study import Study
    from treeviewer.study.summary import description, summary
    from treeviewer.study.units import calibrated

    trees = [calibrated(tree, size, None) for tree in trees] if size else trees
    if output:
        saved = trees if is_folder(output, to) else trees[:1]
        save_trees(saved, output, to, Study())
        if len(saved) < len(trees):
            note(f"Saved the chief of {counted(len(trees), 'tree')}; give a folder for all.")
    if as_json:
        record = {"sentence": result.sentence, "method": result.method, "settings": result.settings}
        click.echo(json.dumps(record | {"trees": [summary(tree) for tree in trees]}, indent=2))
        return
    click.echo(result.sentence)
    for tree in trees:
        click.echo("\n  ".join([f"{tree.name}: {description(tree)}", *tree.repairs]))
