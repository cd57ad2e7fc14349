"""How a command of cohort statistics gets its cohort."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import click

from treeviewer.cli.opening import Opener, reads
from treeviewer.cli.options import PATHS, Command, together
from treeviewer.cli.reporting import note_left_out, note_subjects, progress_bar, wait_for_kernels
from treeviewer.cli.saving import check_table_name
from treeviewer.cli.settings import check_asked_suits, comparison_options, settings_from

if TYPE_CHECKING:
    from treeviewer.study.cohort import Cohort

AS_JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
ADJUST = click.option("--adjust", multiple=True, metavar="COLUMN", help="A covariate to adjust for; may be repeated.")
SEED = click.option("--seed", type=click.IntRange(0), default=0, help="Of the random numbers.")
QUESTION = together(
    click.option("--by", metavar="COLUMN", help="Of the subject table: groups, or a number.  [default: its groups]"),
    click.option("--group", "groups", multiple=True, metavar="NAME", help="Only these groups, the reference first."),
    click.option("--classes", is_flag=True, default=None, help="Take a column of numbers as groups."),
    ADJUST,
    click.option("--person", metavar="COLUMN", help="Whose each tree is, if the table's heading does not show it."),
    click.option(
        "--paired/--unpaired", default=None, help="Compare within persons, or between.  [default: by the design]"
    ),
    click.option("--permutations", type=int, help="[default: 4999]"),
    SEED,
)
"""What a permutation test asks."""


class Reportable(Protocol):
    def record(self) -> Mapping[str, object]: ...

    def rows(self) -> Iterable[Iterable[object]]: ...


class OpenCohort(Protocol):
    def __call__(self, tables: Sequence[Path | None], figure: Path | None, tree: Path | None = None) -> "Cohort":
        """Read the cohort, given the files that the command will write. A wrong name is refused before any work."""


def on_stored_trees(command: Command) -> Command:
    """As `on_a_cohort`, for a command that no metric or preparation bears on."""
    return on_a_cohort(command, comparing=False)


def on_a_cohort(command: Command, comparing: bool = True) -> Command:
    """Give a command the paths and the options of reading and comparing, which reach it as one `open_cohort`."""
    kind_option = click.option(
        "--kind", help="Where the trees are mixed: 2D, 3D, phylograms, arteries or veins.  [default: most]"
    )

    @wraps(command)
    def with_cohort(paths: tuple[Path, ...], kind: str | None, opener: Opener, **given: Any) -> None:
        options = {name: given.pop(name) for name in COMPARISON_NAMES if comparing}
        failures: list[object] = []

        def open_cohort(tables: Sequence[Path | None], figure: Path | None, tree: Path | None = None) -> "Cohort":
            from treeviewer.study.cohort import Cohort
            from treeviewer.study.overwriting import check_no_subject

            check_names(tables, figure, tree)
            study, failed, _ = opener.open(paths)
            if tree:
                check_no_subject(study, tree)
            failures.extend(failed)
            if failed and not study.cohort:
                sys.exit(1)
            note_left_out(entry for entry in study.entries if entry.derived)
            note_subjects(study)
            if not comparing:
                return Cohort.of(study, kind)
            cohort = Cohort.of(study.with_settings(settings_from(study.settings, **options)), kind)
            check_asked_suits(cohort.trees)
            return cohort

        command(open_cohort=open_cohort, **given)
        sys.exit(bool(failures))

    return together(PATHS, kind_option, *[comparison_options] * comparing, reads)(with_cohort)


def check_names(tables: Sequence[Path | None], figure: Path | None = None, tree: Path | None = None) -> None:
    """Each output has a name that suits what it will hold."""
    from treeviewer.formats.files import check_tree_name
    from treeviewer.render.sheets.saving import check_figure

    checks: list[tuple[Callable[[Path], object], Path | None]] = [(check_table_name, table) for table in tables]
    checks += [(check_figure, figure), (check_tree_name, tree)]
    for check, target in checks:
        if target == Path("-"):
            raise click.UsageError("Give a file's name in place of '-'; --json prints the result.")
        if target:
            check(target)


def report(result: Reportable, lines: Iterable[str], as_json: bool, table: Path | None) -> None:
    """Print the result, in these lines or as JSON, and save its table."""
    import json

    from treeviewer.formats.tables.writing import write_rows

    click.echo(json.dumps(result.record(), indent=2) if as_json else "\n".join(lines))
    if table:
        write_rows(result.rows(), table)


def prepare_shown(cohort: "Cohort") -> None:
    """Call it once the options have been checked. The cohort remembers the result."""
    if not cohort.trees[0].frame.phylogram:
        wait_for_kernels()
    with progress_bar("Preparing") as progress:
        cohort.compared(progress)


COMPARISON_NAMES = [option.name for option in click.command()(comparison_options(lambda: None)).params if option.name]
