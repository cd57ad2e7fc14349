"""The report of a panel, with the recipe that makes its result again."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from treeviewer.render.recipes.options import options_of
from treeviewer.render.recipes.table import function_of
from treeviewer.study.figures import Recipe
from treeviewer.study.settings import Settings
from treeviewer.ui.panels.report import Report

if TYPE_CHECKING:
    from treeviewer.render.recipes.made import Made


def report_of(made: "Made", kind: str, settings: Settings | None, name: str, options: Mapping[str, Any]) -> Report:
    """The recipe leaves out the options that are None or at their defaults, so that its script is short."""
    known = options_of(function_of(kind))
    given = {key: _plain(value) for key, value in options.items() if value is not None}
    recipe = Recipe(kind, {key: own for key, own in given.items() if own != _plain(known[key].default)}, (), settings)
    return Report(made.sentence, made.account, made.cited_method, table=made.rows, name=name, recipe=recipe)


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
