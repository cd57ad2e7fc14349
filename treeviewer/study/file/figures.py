"""The saved figures in a study's document. One that makes no sense costs only itself."""

import json
import math
from dataclasses import asdict, astuple, replace
from typing import Any

from treeviewer.study.figures import DEEPEST, LONGEST_NAME, UNREADABLE, Paper, Recipe, SavedFigure
from treeviewer.study.file.records import MISFITS, built, checked, settings_from
from treeviewer.study.loading import unique_name


def figure_record(saved: SavedFigure) -> Any:
    """An unreadable one is written as it was found, since a later Treeviewer may have made it."""
    if saved.recipe.kind != UNREADABLE or not isinstance(found := saved.recipe.options.get("found"), dict):
        return asdict(saved)
    return found | {"name": saved.name}


def figures_from(records: Any) -> tuple[SavedFigure, ...]:
    figures: dict[str, SavedFigure] = {}
    for record in records if isinstance(records, list) else [records]:
        saved = _figure(record)
        name = unique_name(saved.name, set(figures))
        figures[name] = replace(saved, name=name)
    return tuple(figures.values())


def _figure(record: Any) -> SavedFigure:
    name = record.get("name") if isinstance(record, dict) else None
    name = (" ".join(name.split())[: 2 * LONGEST_NAME] if isinstance(name, str) else "") or "Figure"
    try:
        json.dumps(record, allow_nan=False)  # or the study could not be saved again
        return SavedFigure(name, _recipe(record["recipe"], 1), _paper(record["paper"]), checked(record["ending"], str))
    except MISFITS:
        found = json.loads(json.dumps(record), parse_constant=lambda _: "not a number")
        return SavedFigure(name, Recipe(UNREADABLE, {"found": found}))


def _paper(record: dict[str, Any]) -> Paper:
    paper = built(Paper, record)
    math.fsum(filter(None, astuple(paper)))  # it raises if a whole number is too long for any arithmetic
    return paper


def _recipe(record: dict[str, Any], depth: int) -> Recipe:
    if depth > DEEPEST:
        raise ValueError("its parts lie too deep")
    return Recipe(
        checked(record["kind"], str),
        checked(record["options"], dict),
        tuple(_recipe(part, depth + 1) for part in checked(record["parts"], list)),
        None if record["settings"] is None else settings_from(record["settings"]),
    )
