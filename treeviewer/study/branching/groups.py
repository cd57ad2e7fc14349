"""Whether groups of trees branch differently: the call that the window, the command and a script make."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treeviewer.engine.branching.comparing import compare_by_parent, compare_by_person
from treeviewer.engine.branching.process_counts import take_census
from treeviewer.engine.branching.states import assign_states
from treeviewer.model.errors import TreeviewerError
from treeviewer.model.progress import Progress, unwatched
from treeviewer.model.wording import listed
from treeviewer.study.branching.fit import stored_trees
from treeviewer.study.branching.groups_result import TREE, BranchingComparison
from treeviewer.study.cohort import Cohort, Trees
from treeviewer.study.groups.calls import PERMUTATIONS, check_shuffles
from treeviewer.study.groups.given import Values, cohort_with
from treeviewer.study.groups.question import Question, about_groups, reference_first


def compare_branching(
    trees: Trees,
    by: str | Values | None = None,
    *,
    state: str | Sequence[str] | None = None,
    censor: str | float | None = None,
    groups: Sequence[object] = (),
    adjust: str | Sequence[str] = (),
    persons: Values | None = None,
    paired: bool | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
    progress: Progress = unwatched,
) -> BranchingComparison:
    """Which cells of the mean matrix differ between groups. States are assigned over all the trees, as for a fit.

    `by` is a column, by default that of the groups, or a label for each tree. With "tree", or without any groups, two
    single trees are compared, which `groups` names. The other options are those of `compare_groups`.
    Whole people are permuted. Only for one person against one are parents permuted, and the result says so.
    """
    check_shuffles(permutations, seed)
    column, given = (by, {}) if by is None or isinstance(by, str) else ("group", {"group": by})
    whole = cohort_with(trees, given, persons)
    states = assign_states(stored_trees(whole), state, censor)
    column = column or whole.group_column or TREE
    if column == TREE and TREE not in whole.columns:
        if len(groups or whole.names) != 2:
            raise TreeviewerError(
                "Attach a subject table that gives the trees' groups, or choose two trees to compare."
            )
        whole = cohort_with(whole, {TREE: whole.names}, None)
    counting = take_census(stored_trees(whole), states).parents.any(axis=1)
    if not counting.any():
        raise TreeviewerError("No branch can be counted as a parent; censor fewer, or choose other states.")
    whole = whole.part(np.flatnonzero(counting).tolist(), "no branch of it can be counted as a parent")
    question, by_person = _question(
        whole, whole.heading(column), groups, [adjust] if isinstance(adjust, str) else adjust, paired
    )

    counted = stored_trees(question.cohort)
    states = states.applied_to(counted)
    census = take_census(counted, states)
    if by_person:
        test = compare_by_person(census, question.design, permutations=permutations, seed=seed, progress=progress)
    else:
        later = (question.values == question.groups[1]).astype(np.int64)
        test = compare_by_parent(census, later, permutations=permutations, seed=seed, progress=progress)
    if question.circular:
        test = replace(test, p=np.full(test.p.shape, np.nan))
    return BranchingComparison(question.cohort, question, states, test, by_person, permutations, seed)


def _question(
    cohort: Cohort, column: str, groups: Sequence[object], adjust: Sequence[str], paired: bool | None
) -> tuple[Question, bool]:
    """And whether there are people to permute.

    Parents are permuted only for one person against one: real trees vary so much more than the model allows that it
    would find most random groups to differ.
    """
    cohort = cohort.having(column)
    levels, persons = cohort.levels(column), cohort.persons
    chosen = list(dict.fromkeys(cohort.level(column, own) for own in groups)) or reference_first(levels)
    people = sorted(({persons[place] for place in levels[level]} for level in chosen), key=len)
    lone = len(chosen) == 2 and len(people[0]) == 1 and (len(people[1]) == 1 or not people[0] & people[1])
    if adjust or paired or not lone:
        return about_groups(cohort, column, groups, adjust, paired), True
    both = cohort.part((place for level in chosen for place in levels[level]), f"not {listed(chosen, 'or')}")
    return Question(both, column, tuple(chosen), (), False), len(people[1]) > 1
