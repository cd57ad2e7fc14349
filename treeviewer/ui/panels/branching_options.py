"""What all pages of the Branching tab are asked: which trees, which states, and which tips are censored."""

from collections.abc import Mapping
from typing import Any

from treeviewer.study.cohort import DRAWN, Cohort
from treeviewer.ui.panels.options import Options

ONE_TREE, _ALL, _GROUP = "tree", "all", "group:"
_MOST_GROUPS = 50


def add_options(options: Options) -> None:
    options.add_choice("trees", "Trees", top=True, tip="Click a name in the list to see that tree.")


def offer_options(options: Options, cohort: Cohort | None, *, trees: bool) -> None:
    words = {_ALL: f"All {len(cohort):,} trees", ONE_TREE: "The selected tree"} if cohort and len(cohort) > 1 else {}
    groups = {key: f"{key.removeprefix(_GROUP)} ({len(own):,})" for key, own in _groups(cohort).items()}
    options.offer("trees", words | groups if words and trees else ())


def chosen_part(cohort: Cohort, chosen: Mapping[str, Any]) -> Cohort:
    if chosen["trees"] == ONE_TREE:
        return cohort.part([place for place, entry in enumerate(cohort.entries) if entry.key == chosen["tree"]] or [0])
    group = _groups(cohort).get(chosen["trees"])
    return cohort.part(group) if group else cohort


def state_keywords(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """`state` and `censor`, as `assign_states` and `branching_of` take them."""
    return {"state": None, "censor": None}


def _groups(cohort: Cohort | None) -> dict[str, list[int]]:
    headings = [own for own in (cohort.group_column, DRAWN) if own and own in cohort.columns] if cohort else []
    levels = (
        [(own, level) for own in headings for level in [*cohort.levels(own).items()][:_MOST_GROUPS]] if cohort else []
    )
    return {f"{_GROUP}{heading}: {level}": places for heading, (level, places) in levels}
