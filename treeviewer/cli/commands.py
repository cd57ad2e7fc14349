"""The commands. Each imports what it needs when it runs, which keeps --help instant."""

import atexit
import gc
import io
import sys
from collections.abc import Callable

import click

from treeviewer.cli.barcode import barcode
from treeviewer.cli.branching import branching
from treeviewer.cli.check import check
from treeviewer.cli.cluster import cluster
from treeviewer.cli.comparing import distances, morph
from treeviewer.cli.consensus import consensus
from treeviewer.cli.convert import convert
from treeviewer.cli.describing import formats, info
from treeviewer.cli.discrete_modes import modes
from treeviewer.cli.edit import edit
from treeviewer.cli.edit_distance import edit_distance
from treeviewer.cli.figure import figure
from treeviewer.cli.follow_up import follow_up, profile
from treeviewer.cli.groups import compare
from treeviewer.cli.guarded import guarded
from treeviewer.cli.learn import learn
from treeviewer.cli.maps import embed
from treeviewer.cli.mean import mean
from treeviewer.cli.measure import measure
from treeviewer.cli.namings import namings
from treeviewer.cli.network import network
from treeviewer.cli.persistence_images import persistence_images
from treeviewer.cli.report import report
from treeviewer.cli.reporting import note
from treeviewer.cli.route import route
from treeviewer.cli.scheduler import SCHEDULER
from treeviewer.cli.segment import segment
from treeviewer.cli.studies import study
from treeviewer.cli.tree_lines import tree_lines
from treeviewer.cli.turntable import turntable
from treeviewer.cli.variants import variants
from treeviewer.cli.variation import variation
from treeviewer.cli.zones import zones
from treeviewer.model.errors import TakenError, TreeviewerError

_TABLE = [
    barcode,
    branching,
    check,
    cluster,
    compare,
    consensus,
    convert,
    distances,
    edit,
    edit_distance,
    embed,
    figure,
    follow_up,
    formats,
    info,
    learn,
    mean,
    measure,
    modes,
    morph,
    namings,
    network,
    persistence_images,
    profile,
    report,
    route,
    segment,
    study,
    variants,
    tree_lines,
    turntable,
    variation,
    zones,
]


@click.group(
    commands=[guarded(command) for command in _TABLE],
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[PATH... | COMMAND ...]",
)
@SCHEDULER
@click.version_option(package_name="treeviewer")
def commands() -> None:
    """Compare the shapes of airway and vessel trees.

    With tree files, folders or a study, and no command, the window opens on them. With nothing, it plays a demo.
    """


def run(arguments: list[str], show_lesson: Callable[..., object] | None = None) -> int:
    """Run a command, and return its exit status. `show_lesson` opens the window that `learn` may ask for."""
    # A short command would spend a fifth of its time in searching its modules for garbage, as they load and at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name or a sign may be outside its encoding
    try:
        commands.main(arguments, "treeviewer", standalone_mode=False, obj=show_lesson)
    except click.ClickException as error:
        note(f"{error.format_message()} See 'treeviewer --help'.")
        return error.exit_code
    except TakenError as error:
        note(TakenError(error.path, "give --overwrite"))
        return 1
    except TreeviewerError as error:
        note(error)
        return 1
    except OSError as error:
        note(f"{error.filename or 'The output'}: {error.strerror}.")
        return 1
    except click.Abort:
        return 130
    except SystemExit as end:
        return int(end.code or 0)
    return 0
