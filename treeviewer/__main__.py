"""Starts the window or a command."""

import sys
from pathlib import Path

from treeviewer.cli.commands import commands, run
from treeviewer.cli.reporting import note
from treeviewer.model.errors import TreeviewerError
from treeviewer.render.opengl import start_trial


def main() -> int:
    arguments = sys.argv[1:]
    if arguments and (arguments[0] in commands.commands or arguments[0].startswith("-")):
        return run(arguments)
    paths = [Path(argument) for argument in arguments]
    if paths and not paths[0].exists() and (not paths[0].suffix or not any(path.exists() for path in paths)):
        note(f"{paths[0]}: there is no such file, folder or command. See 'treeviewer --help'.")
        return 2
    start_trial()
    try:
        from treeviewer.ui.application import run_window
    except ImportError as error:
        note(f"The window needs a system library that is missing ({error}); the README lists them.")
        return 1
    try:
        return run_window(paths)
    except TreeviewerError as error:
        note(error)
        return 1


if __name__ == "__main__":
    sys.exit(main())
