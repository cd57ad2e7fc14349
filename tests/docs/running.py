"""Runs one block of the manual in the current folder. `furnish` puts a file there, if it knows the name."""

import ast
import re
import shlex
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from tests.docs.pages import PROJECT, statements_of
from treeviewer.cli.commands import commands, run
from treeviewer.cli.outputs import Output

# These install, build, measure or serve, and take minutes.
TOOLS = {
    "dask",
    "pip",
    "tar",
    "uv",
    "xvfb-run",
    "build/environment/bin/python",
    "treeviewer/install",
    "treeviewer/treeviewer",
}
SCRIPTS = ("./", "packaging/", ".ci/")
STAND_INS = {"WxH": "640x480", "S": "2", "N": "2", "OPTION=VALUE": "frames=3", "KIND": "strip"}


def run_python(block, furnish):
    names = {}
    for statement, comment in statements_of(block):
        for name in _names_read(statement):
            furnish(name)
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), block.page, "exec"), names)
            continue
        value = eval(compile(ast.Expression(statement.value), block.page, "eval"), names)
        for shown in shown_in(comment):
            np.testing.assert_equal(value, shown, f"{block.page.name}:{statement.lineno} shows another result.")


def shown_in(comment):
    """The value, in a list, if the comment is a Python literal and nothing else."""
    try:
        return [ast.literal_eval(comment)]
    except (ValueError, SyntaxError):
        return []


def _names_read(statement):
    calls = [own for own in ast.walk(statement) if isinstance(own, ast.Call)]
    written = [
        own for call in calls if getattr(call.func, "attr", "").startswith(("save", "write")) for own in call.args
    ]
    return [own.value for own in ast.walk(statement) if isinstance(own, ast.Constant) and own not in written]


def lines_of(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def kind_of(words):
    program, *arguments = [word for word in words if not re.match(r"[A-Z_]+=", word)]
    if program in TOOLS or program.startswith(SCRIPTS):
        return "other program"
    assert program == "treeviewer", f"There is no rule for {program}."
    if not arguments or not (arguments[0] in commands.commands or arguments[0].startswith("-")):
        return "window"
    if any(re.fullmatch(r"\[.*|[A-Z]+", word) and before != "--to" for before, word in pairwise(words)):
        return "synopsis"
    return "window" if arguments[0] == "learn" and not {"--list", "--figure"} & {*arguments} else "command"


def run_shell(block, furnish):
    for words in lines_of(block):
        try:
            _RUNNERS[kind_of(words)](words, furnish)
        except Exception as error:
            error.add_note(f"In {block}: {shlex.join(words)}")
            raise


def _run_command(words, furnish):
    arguments = ["scans/" if word == "PATH..." else word for word in words[1:]]
    outputs = _outputs_of(arguments)
    for word in arguments:
        if word not in outputs:
            furnish(word)
    assert run(arguments) == 0
    for output in outputs:
        assert Path(output).is_dir() or Path(output).stat().st_size


def _parse_synopsis(words, furnish):
    """With every optional part at once, and the first of each choice of values."""
    words = [word.strip("[]").partition("|")[0] for word in words[1:] if word != "|"]
    command, arguments = _command_of([STAND_INS.get(word, word) for word in words])
    command.make_context(command.name, arguments)


def _check_window(words, furnish):
    """The window is not opened, but what it is given is."""
    if words[1:2] == ["learn"]:
        shown = []
        assert run(words[1:], lambda *lesson: shown.append(lesson)) == 0 and shown
    elif words[1:]:
        _run_command(["treeviewer", "info", *words[1:]], furnish)


def _check_script(words, furnish):
    assert not words[0].startswith(SCRIPTS) or (PROJECT / words[0]).is_file()


_RUNNERS = {
    "command": _run_command,
    "synopsis": _parse_synopsis,
    "window": _check_window,
    "other program": _check_script,
}


def _command_of(arguments):
    command = commands
    while isinstance(command, click.Group) and not arguments[0].startswith("-"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    return command, arguments


def _outputs_of(arguments):
    command, arguments = _command_of(arguments)
    given = command.make_parser(click.Context(command)).parse_args(arguments)[0]
    values = [given.get(own.name) for own in command.params if isinstance(own.type, Output)]
    return [own for value in values for own in (value if isinstance(value, list) else [value]) if isinstance(own, str)]
