"""What the table of commands gives to each: the guard on its outputs, and help in sections."""

from collections import defaultdict
from typing import Any

import click

from treeviewer.cli.options import GENERAL, section_of
from treeviewer.cli.outputs import OVERWRITE, Output, check_outputs
from treeviewer.cli.paper import check_asked_paper
from treeviewer.cli.scheduler import asked_scheduler, on_cluster


class Guarded(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        check_outputs()
        check_asked_paper()
        with on_cluster(asked_scheduler()):
            return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: defaultdict[str, list[tuple[str, str]]] = defaultdict(list, {GENERAL: []})
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                sections[section_of(option)].append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def guarded(command: click.Command) -> click.Command:
    if isinstance(command, click.Group):
        command.commands = {name: guarded(own) for name, own in command.commands.items()}
        return command
    kept = ("callback", "help", "short_help", "epilog", "context_settings")
    finished = Guarded(command.name, params=list(command.params), **{name: getattr(command, name) for name in kept})
    if any(isinstance(option.type, Output) for option in finished.params):
        OVERWRITE(finished)
    return finished
