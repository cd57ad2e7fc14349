"""The commands that compare trees."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treeviewer.cli.filming import FILM, FRAMES, check_morph, film_morph
from treeviewer.cli.opening import Opener, only_tree, reads
from treeviewer.cli.options import PATH, PATHS
from treeviewer.cli.outputs import OUTPUT
from treeviewer.cli.paper import PAPER
from treeviewer.cli.reporting import note, note_left_out, note_repairs, progress_bar, wait_for_kernels
from treeviewer.cli.saving import check_table_name
from treeviewer.cli.settings import check_asked_metric, check_asked_suits, comparison_options, settings_from
from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.study.file import has_study_ending

if TYPE_CHECKING:
    from treeviewer.model.tree import Tree
    from treeviewer.study.study import Study


@click.command(short_help="Write the matrix of distances between all the trees.")
@PATHS
@click.option("-o", "--output", type=OUTPUT, help="The CSV file to write; standard output if left out.")
@click.option("--kind", help="Where the trees are mixed, only one kind: 2D, 3D, phylograms, arteries or veins.")
@click.option("--all", "everything", is_flag=True, help="Include stray pieces, and excluded and derived trees.")
@comparison_options
@reads
def distances(
    paths: tuple[Path, ...], output: Path | None, kind: str | None, everything: bool, opener: Opener, **options: Any
) -> None:
    """Write the matrix of distances between all the trees, aligned onto the first if the metric sees pose.

    Distances are cached, so another tree costs one row, and an interrupted run goes on where it stopped.
    """
    from treeviewer.formats.matrix import matrix_text, write_matrix
    from treeviewer.study.depth import depth_note
    from treeviewer.study.shared_leaves import dropping_note, on_shared_leaves

    output = None if output == Path("-") else output
    if output:
        check_table_name(output)
    study, failures, _ = opener.open(paths)
    settings = settings_from(study.settings, **options).for_distances
    trees = _compared(study.with_settings(settings), kind, everything, paths)
    if failures and not trees:
        sys.exit(1)
    if not trees:
        raise TreeviewerError("There is no tree in the cohort.")
    check_asked_suits(trees)
    gave_way, settings = settings.suiting_note(trees), settings.for_cohort(trees)
    if settings.align or settings.needs_names or settings.is_held:
        wait_for_kernels()
    wait_for_kernels(settings.row.package or "engine")
    with progress_bar("Preparing") as progress:
        as_read, trees = trees, settings.prepared(trees, progress)
    if cut := depth_note(trees):
        note(cut)
    elif pruned := sum(len(before) > len(after) for before, after in zip(as_read, trees, strict=True)):
        note(f"Dropped spurs from {pruned:,} of {len(trees):,} trees; 'treeviewer info --prepared' gives details.")
    if settings.is_held:
        _note_unnamed(trees, settings.held_column or True)
    if settings.needs_same_leaves and (dropped := dropping_note(trees)):
        trees = on_shared_leaves(trees)
        note(dropped)
    with progress_bar("Distances") as progress:
        matrix = settings.distances(trees, progress)
    note(gave_way or settings.row.credit)
    if remark := settings.remark(trees):
        note(remark)
    names = [tree.name for tree in trees]
    if output:
        write_matrix(names, matrix, settings.metric, output)
    else:
        click.echo(matrix_text(names, matrix, settings.metric), nl=False)
    sys.exit(bool(failures))


def _compared(study: "Study", kind: str | None, everything: bool, paths: tuple[Path, ...]) -> list["Tree"]:
    """Trees that a user may not mean to compare are mentioned, since a matrix does not show it."""
    from treeviewer.model.wording import listed
    from treeviewer.study.eyes import unmirrored_left_eyes
    from treeviewer.study.kinds import of_kind

    names = of_kind(study, study.entries, kind)
    entries = [entry for entry in study.entries if entry.key in names]
    # A derived tree whose own file is named gets a row, since a matrix pools nothing.
    named = {path.resolve() for path in paths}
    asked = {entry.key for entry in entries if everything or (entry.derived and named.intersection(entry.paths))}
    note_left_out(entry for entry in entries if entry.key not in asked)
    chosen = {entry.key: entry.tree for entry in entries if entry.key in asked or entry.in_cohort}
    if len(mixed := list(dict.fromkeys(names[key][0] for key in chosen if names[key]))) > 1:
        note(f"The matrix mixes {listed(mixed)}; --kind chooses one of them.")
    if 0 < (left := sum(entry.key in chosen for entry in unmirrored_left_eyes(study))) < len(chosen):
        note(f"Of {len(chosen):,} trees, {left:,} lie as left eyes do; --mirror-left makes them like the others.")
    return list(chosen.values())


def _note_unnamed(trees: list["Tree"], held: bool | str) -> None:
    from treeviewer.engine.anatomy.own_held import held_names
    from treeviewer.model.wording import some

    if unnamed := [tree.name for tree in trees if (held_names(tree, held) == "").all()]:
        note(f"No names were found in {some(unnamed)}, so their distances are not held.")


def opened_pair(a: Path, b: Path | None, opener: Opener, names: tuple[str, str] | None) -> tuple["Study", list["Tree"]]:
    """A tree from each path; or from one path, two named trees or a study's pair."""
    if b is not None and names:
        raise click.UsageError("--pair chooses two trees of one path, so leave out B.")
    if b is None and not (names or has_study_ending(a)):
        raise click.UsageError("Missing argument 'B'.")
    paths = [a] if b is None else [a, b]
    sides = [opener.open([path], chief_only=not names, strict=True).study for path in paths]
    if b is not None:
        return sides[0], [only_tree(side.cohort, path) for side, path in zip(sides, paths, strict=True)]
    if len(trees := [sides[0][key].tree for key in names or sides[0].pair if key]) < 2:
        raise FileError(a, "the study has no pair; choose one with 'treeviewer study update --pair'.")
    return sides[0], trees


PAIR = click.option("--pair", nargs=2, metavar="NAME NAME", help="Two of the trees in A, where that holds many.")


@click.command()
@click.argument("a", type=PATH)
@click.argument("b", type=PATH, required=False)
@click.option("-o", "--output", type=OUTPUT, required=True, help=".mp4, .gif, or a strip as .png, .tif, .pdf or .svg.")
@click.option("--edit-path", is_flag=True, help="Play the edit path beside the geodesic, as --metric edit does.")
@click.option("--edit-order", type=click.IntRange(1), metavar="N", help="The same, in another order that is as short.")
@PAIR
@FILM
@FRAMES
@PAPER
@comparison_options
@reads
def morph(
    a: Path,
    b: Path | None,
    output: Path,
    edit_path: bool,
    edit_order: int | None,
    pair: tuple[str, str] | None,
    opener: Opener,
    **options: Any,
) -> None:
    """Film tree A turning into tree B along the geodesic. A study alone stands for its pair."""
    from treeviewer.render.opengl import start_trial
    from treeviewer.study.edit_paths import edit_account, edit_path_beside
    from treeviewer.study.pair import account, compare, headline
    from treeviewer.study.settings import StandIn

    check_morph(output)
    if options["metric"] != "edit":
        check_asked_metric("morph")
    start_trial()
    study, trees = opened_pair(a, b, opener, pair)
    check_asked_suits(trees)
    settings = settings_from(study.settings, **options)
    if gave_way := settings.suiting_note(trees):
        note(gave_way)
    wait_for_kernels()
    with progress_bar("Comparing") as progress:
        path = compare(trees[0], trees[1], settings, progress)
        wants_edits = edit_path or edit_order or settings.suited_to(trees).metric == "edit"
        edits = edit_path_beside(path, edit_order or 1, progress) if wants_edits else None
    film_morph(path, output, edits)
    note_repairs([path.a, path.b])
    click.echo(account(path) if isinstance(path, StandIn) else f"{headline(path)}. {account(path)}")
    if edits:
        click.echo(f"{headline(edits)}: {edit_account(edits)}")
