"""Starts the window or a command."""

import argparse
import os
import signal
import sys
import warnings
from pathlib import Path
from types import ModuleType

from treeviewer.model.errors import DroppedLeavesWarning, TreeviewerError
from treeviewer.render.opengl import start_trial


def main() -> int:
    # We fill the cores with threads of our own, against which those of BLAS only spin. It reads this as numpy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.simplefilter("ignore", DroppedLeavesWarning)  # each result says so itself
    arguments = sys.argv[1:]
    address, words = _take_scheduler(arguments)
    if words:
        from treeviewer.cli.commands import commands, run

        if words[0] in commands.commands or words[0].startswith("-"):
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are tidied away
            return run(arguments, _show_lesson)
    try:
        return _open_window([Path(word) for word in words], address)
    except TreeviewerError as error:
        print(error, file=sys.stderr)
        return 1


def _take_scheduler(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The address, and the other arguments. It is the window's only option."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--scheduler")
    try:
        given, others = parser.parse_known_args(arguments)
    except argparse.ArgumentError:
        return None, ["--scheduler"]  # the commands say what is missing
    return given.scheduler, others


def _open_window(paths: list[Path], address: str | None) -> int:
    if paths and not paths[0].exists() and not (paths[0].suffix and any(path.exists() for path in paths)):
        raise TreeviewerError(f"{paths[0]}: there is no such file, folder or command. See 'treeviewer --help'.")
    start_trial()
    if address is None:
        return int(_application().run_window(paths))
    from treeviewer.cli.scheduler import on_cluster

    with on_cluster(address):
        return int(_application().run_window(paths))


def _show_lesson(*arguments: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Qt would swallow the interruption
    sys.exit(_application().run_lesson(*arguments))


def _application() -> ModuleType:
    try:
        from treeviewer.ui import application
    except ImportError as error:
        raise TreeviewerError(f"The window needs a system library ({error}); the README lists them.") from error
    return application


if __name__ == "__main__":
    sys.exit(main())
