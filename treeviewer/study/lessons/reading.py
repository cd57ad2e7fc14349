"""Lesson files. Whatever is wrong with one is found as it opens, and not in the middle of a lecture."""

import math
import os
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from treeviewer.model.errors import FileError, TreeviewerError
from treeviewer.model.tree import Tree
from treeviewer.model.wording import listed
from treeviewer.study.citations import in_full
from treeviewer.study.lessons.kinds import KINDS, LONGEST_STEM, PAIRINGS, Kind
from treeviewer.study.lessons.lesson import BLANK, Lesson, Step
from treeviewer.study.lessons.setup import Motion, Person, Room, Setup, sketched
from treeviewer.study.lessons.shelf import shelf

_MOST_BYTES, _MOST_PEOPLE, _MOST_CONTROLS = 1_000_000, 30, 3
_SHORTEST, _LONGEST = 0.1, 1000
_LETTERS = {"title": 60, "citation": 300, "heading": 70, "text": 400, "reading": 140, "try": 140}
"""The most that fit the screen."""
_STEP_KEYS = ("heading", "text", "reading", "try", "scene", "set", "controls", "play")
Table = Mapping[str, Any]


def lessons() -> list[Lesson]:
    """Those of the Learn menu."""
    return [open_lesson(own.name) for own in shelf()]


def open_lesson(source: str | os.PathLike[str]) -> Lesson:
    """One of `lessons()` by its name, or a lesson file."""
    shelved = {own.name: own.path for own in shelf()}
    name, path = (str(source), shelved[source]) if source in shelved else (Path(source).stem, Path(source))
    try:
        if not path.is_file():
            raise TreeviewerError(f"there is no such file or lesson; the lessons are {listed(list(shelved))}.")
        if path.stat().st_size > _MOST_BYTES:
            raise TreeviewerError("it is over a megabyte, and so no lesson.")
        return _lesson(name, path, _parsed(path))
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror}).") from error
    except TreeviewerError as error:
        raise FileError(path, str(error)) from error


def _parsed(path: Path) -> Table:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, RecursionError) as error:
        raise TreeviewerError("a lesson must be TOML text, saved as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise TreeviewerError(f"it is not TOML: {error}.") from error
    except ValueError as error:
        raise TreeviewerError("it holds a number of thousands of digits.") from error


def _lesson(name: str, path: Path, table: Table) -> Lesson:
    _known(table, ("title", "citation", "trees", "steps"), "a lesson")
    trees = {own: _tree(own, rows) for own, rows in _table(table, "trees").items()}
    given, steps = table.get("steps"), []
    if not (isinstance(given, list) and given and all(isinstance(step, dict) for step in given)):
        raise TreeviewerError("it has no steps; begin each with [[steps]].")
    for number, step in enumerate(given, 1):
        with _within(f"step {number}"):
            steps.append(_step(step, trees))
    return Lesson(name, path, _words(table, "title", needed=True), in_full(_words(table, "citation")), tuple(steps))


def _tree(name: str, rows: Any) -> Tree:
    if not (isinstance(rows, list) and rows):
        raise TreeviewerError(f"the tree {name!r} must be a list of branches, each [parent, x, y].")
    for number, row in enumerate(rows, 1):
        with _within(f"branch {number} of the tree {name!r}"):
            if not (isinstance(row, list) and len(row) == 3 and all(map(_is_number, row))):
                raise TreeviewerError("it must be three numbers, [parent, x, y].")
            if row[0] not in range(number):
                raise TreeviewerError("its parent must be an earlier branch, or 0 for the root.")
            if not _SHORTEST <= math.hypot(*row[1:]) <= _LONGEST:
                raise TreeviewerError(f"it must be from {_SHORTEST} to {_LONGEST:,} mm long.")
    parents, x, y = np.array(rows, float).T
    return sketched(parents.astype(np.int64) - 1, x + 1j * y)


def _step(table: Table, trees: Mapping[str, Tree]) -> Step:
    _known(table, _STEP_KEYS, "a step")
    name = _one_of(table.get("scene"), KINDS, "scene")
    kind, given, play = KINDS[name], _table(table, "set"), _table(table, "play")
    movable = [*kind.trees, *kind.more_trees, *kind.dials, *["people"] * (name == "spider")]
    _known(given, [*movable, *kind.options], f"the set of a {name} scene")
    options = {own: _one_of(given.get(own, choices[0]), choices, own) for own, choices in kind.options.items()}
    usual = Setup(name, {}, {own: dial.usual for own, dial in kind.dials.items()}, options, (), Room(0, 0))
    setup = _changed(usual, given, kind, trees)
    _check_complete(setup, kind)

    _known(play, [*(own for own in movable if own not in kind.more_trees or own in given), "seconds", "back"], "play")
    goal = _changed(setup, play, kind, trees)
    _check_reachable(setup, goal)
    setup = replace(setup, room=Room.around([*setup.trees.values(), *goal.trees.values()]))
    seconds, back = _number(play.get("seconds", 4), 0.5, 120, "seconds"), play.get("back", True)
    motion = Motion(setup, goal, frozenset(play) & set(movable), seconds, _one_of(back, (True, False), "back"))

    controls = table.get("controls", [])
    if not isinstance(controls, list) or len(controls) > _MOST_CONTROLS:
        raise TreeviewerError(f"controls must be a list of up to {_MOST_CONTROLS} dials.")
    text, reading, advice = (_template(table, key, kind) for key in ("text", "reading", "try"))
    dials = tuple(dict.fromkeys(_one_of(own, kind.dials, "a control") for own in controls))
    return Step(
        _words(table, "heading", needed=True), text, reading, advice, setup, dials, motion if motion.moved else None
    )


def _changed(setup: Setup, given: Table, kind: Kind, trees: Mapping[str, Tree]) -> Setup:
    for name, value in sorted(given.items()):
        if dial := kind.dials.get(name):
            setup = setup.with_dial(name, _number(value, dial.least, dial.most, name))
        elif name == "people":
            setup = replace(setup, people=_people(value))
        elif name in (*kind.trees, *kind.more_trees):
            tree = trees[_one_of(value, trees, f"{name}, a name under [trees],")]
            if len(tree) > kind.most_branches:
                raise TreeviewerError(f"{value!r} has {len(tree)} branches; this scene takes {kind.most_branches}.")
            setup = replace(setup, trees={**setup.trees, name: tree})
    return setup


def _people(rows: Any) -> tuple[Person, ...]:
    if not (isinstance(rows, list) and all(isinstance(row, list) and len(row) == 2 for row in rows)):
        raise TreeviewerError(f'people must be a list of pairs such as ["{PAIRINGS[0]}", 6].')
    return tuple(
        Person(PAIRINGS.index(_one_of(pairing, PAIRINGS, "a pairing")), _number(stem, 0, LONGEST_STEM, "a stem"))
        for pairing, stem in rows
    )


def _check_complete(setup: Setup, kind: Kind) -> None:
    if missing := [letter for letter in kind.trees if letter not in setup.trees]:
        raise TreeviewerError(f"a {setup.kind} scene needs a tree for {listed(missing)} in its set.")
    if setup.options.get("shows") == "path" and len(setup.people) != 2:
        raise TreeviewerError("a path needs two people.")
    if setup.kind == "spider" and not 0 < len(setup.people) <= _MOST_PEOPLE:
        raise TreeviewerError(f"a spider scene needs from 1 to {_MOST_PEOPLE} people in its set.")
    if (branch := setup.options.get("branch")) and branch > len(setup.trees["A"]):
        raise TreeviewerError(f"the tree A has no branch {branch}.")


def _check_reachable(setup: Setup, goal: Setup) -> None:
    for letter, tree in setup.trees.items():
        if not np.array_equal(tree.parents, goal.trees[letter].parents):
            raise TreeviewerError(f"{letter} can be played only to a tree whose branches have the same parents.")
    if len(goal.people) != len(setup.people):
        raise TreeviewerError("play must list as many people as the set does.")


def _template(table: Table, key: str, kind: Kind) -> str:
    text = _words(table, key)
    for name in BLANK.findall(text):
        _one_of(name, kind.forms, f"a name in braces in {key}")
    return text


def _words(table: Table, key: str, *, needed: bool = False) -> str:
    if not isinstance(text := table.get(key, ""), str) or (needed and not text.strip()):
        raise TreeviewerError(f"{key} must be given, as words in quotes.")
    if len(text := " ".join(text.split())) > _LETTERS[key]:
        raise TreeviewerError(f"{key} has {len(text):,} letters, and {_LETTERS[key]} fit the screen.")
    return text


def _table(table: Table, key: str) -> Table:
    if not isinstance(inner := table.get(key, {}), dict):
        raise TreeviewerError(f"{key} must be a table of names and values.")
    return inner


def _known(table: Table, keys: Collection[str], owner: str) -> None:
    if unknown := [key for key in table if key not in keys]:
        raise TreeviewerError(f"{owner} has no {unknown[0]!r}; it takes {listed(list(keys))}.")


def _one_of(value: Any, choices: Collection[Any], what: str) -> Any:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        words = [str(choice).lower() if isinstance(choice, bool) else str(choice) for choice in choices]
        wanted = f"must be {listed(words, 'or')}" if words else "has nothing to choose from here"
        raise TreeviewerError(f"{what} {wanted}{'' if value is None else f', not {value!r}'}.")
    return value


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e9


def _number(value: Any, least: float, most: float, what: str) -> float:
    if not (_is_number(value) and least <= value <= most):
        raise TreeviewerError(f"{what} must be a number from {least:g} to {most:g}, not {value!r}.")
    return float(value)


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except TreeviewerError as error:
        raise TreeviewerError(f"in {place}, {error}") from error
